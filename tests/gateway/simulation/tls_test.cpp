// TLS on the whole gateway, with the test deciding how its bytes are split and which thread gets a turn.
#include "core/platform/tls_stream.hpp"
#include "tests/gateway/simulation/scenario.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/process.hpp"

namespace ordergate::simulation {
namespace {

using Progress = TlsStream::Progress;

class FixClientOverTls : public Scenario {
 protected:
  FixClientOverTls() {
    skip_audit();  // it knows only the world's own traders
    simulation::Setup setup{authority_.issue("gateway").sets()};
    setup.gateway.emplace_back("fix.tls_listen=127.0.0.1:6605");  // never bound
    begin(setup);
    world().gateway().receiver().admit({wire_.open(), {"127.0.0.1", 1}}, gateway::Access::FixTls);
  }

  void deliver(std::string_view bytes) {
    while (!bytes.empty()) {
      bytes.remove_prefix(wire_.write(bytes.substr(0, piece_bytes)));
      turn();
    }
  }
  void fetch() {
    const std::span<char> space = stream_.space_for_received();
    stream_.on_received(wire_.read(space.size()).copy(space.data(), space.size()));
  }

  // The client's last bytes of it are left unsent.
  Progress shake_hands() {
    for (int flight = 0; flight < 3; ++flight) {
      if (const Progress progress = stream_.shake_hands(); progress != Progress::NeedsMore) return progress;
      deliver(stream_.unsent());
      stream_.on_sent(stream_.unsent().size());
      fetch();
    }
    return Progress::NeedsMore;
  }

  // Sends a Logon and the orders as one run of bytes, behind the end of the handshake. Returns how many were accepted.
  std::size_t accepted_of(std::uint32_t orders) {
    std::string plain = test::client_message("DEMO", 1, world().wall(), kFixLogon);
    for (std::uint32_t i = 0; i < orders; ++i) {
      plain += test::client_message("DEMO", i + 2, world().wall(), fix_order(std::to_string(i)));
    }
    Wire tap;
    const Descriptor into_tap = tap.open();
    std::string encrypted;
    for (std::string_view rest = plain; !rest.empty() || !stream_.unsent().empty();) {
      rest.remove_prefix(stream_.send_some(into_tap.get(), rest).value());
      for (std::string more; !(more = tap.read(kAll)).empty();) encrypted += more;
    }
    deliver(encrypted);

    std::string heard;
    for (std::size_t count = 1; count != 0 || stream_.has_input();) {
      turn();
      for (int piece = 0; piece < 2; ++piece) fetch();  // a record may take two
      std::array<char, 65536> space{};
      count = stream_.decrypt(space).value();
      heard.append(space.data(), count);
    }
    return test::count_of("\001150=0\001", heard);
  }

  std::size_t piece_bytes = kAll;
  std::function<void()> turn = [this] { world().settle(); };

 private:
  const test::Authority authority_;
  const TlsContext context_{TlsContext::Side::Client, {.authorities = authority_.certificate()}};
  TlsStream stream_{context_, "127.0.0.1"};
  Wire wire_;
};

TEST_F(FixClientOverTls, ByteByByte_GivesTheSameResult) {
  piece_bytes = 1;
  ASSERT_EQ(shake_hands(), Progress::Done);
  EXPECT_EQ(accepted_of(3), 3U);
}

TEST_F(FixClientOverTls, OrderInOnePieceWithTheEndOfTheHandshake_IsTaken) {
  ASSERT_EQ(shake_hands(), Progress::Done);
  EXPECT_EQ(accepted_of(1), 1U);
}

TEST_F(FixClientOverTls, MoreThanOneReadHolds_IsTakenWhole) {
  ASSERT_EQ(shake_hands(), Progress::Done);
  EXPECT_EQ(accepted_of(1500), 1500U);
  EXPECT_EQ(at_exchange(), 1500U);
}

TEST_F(FixClientOverTls, RecordThatIsNotItsOwn_EndsTheConnection) {
  ASSERT_EQ(shake_hands(), Progress::Done);
  ASSERT_EQ(accepted_of(1), 1U);
  deliver(std::string("\x17\x03\x03\x00\x20", 5) + std::string(100, 'x'));
  world().pass(100ms);
  EXPECT_THAT(world().operator_log(), testing::HasSubstr("TLS failed: decryption failed or bad record mac"));
}

TEST_F(FixClientOverTls, BytesThatAreNoRecord_EndTheConnection) {
  ASSERT_EQ(shake_hands(), Progress::Done);
  ASSERT_EQ(accepted_of(1), 1U);
  deliver(test::client_message("DEMO", 3, world().wall(), fix_order("in the clear")));
  world().pass(100ms);
  EXPECT_THAT(world().operator_log(), testing::HasSubstr("TLS failed: it doesn't speak TLS"));
  EXPECT_EQ(at_exchange(), 1U);
}

TEST_F(FixClientOverTls, Handshake_GetsNowhereWithoutTheServiceThread) {
  turn = [this] {
    while (world().step_receiver() + world().step_core() != 0) continue;
  };
  EXPECT_EQ(shake_hands(), Progress::NeedsMore);
  world().settle();
  fetch();
  EXPECT_EQ(shake_hands(), Progress::Done);
}

}  // namespace
}  // namespace ordergate::simulation
