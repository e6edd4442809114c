// The console, the library and `openssl s_client` against a gateway that listens with TLS.
#include "client/tls.hpp"

#include <gmock/gmock.h>

#include "core/platform/clock.hpp"
#include "tests/core/protocol/fix/text.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/support/certificates.hpp"

namespace ordergate::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

class Tls : public testing::Test {
 protected:
  Sets with_tls(Sets sets = {}) const {
    sets.insert(sets.begin(), {"tls.listen=" + address, own.sets()[0], own.sets()[1]});
    return sets;
  }

  Finished console(const Words& flags, const std::string& script = "send TwfNew 1\nwait\n") const {
    Launch launch{{program("oms-client"), "-u", "demo"}, kSetOrder + script, {"OMS_PASSWORD=demo"}};
    launch.arguments.insert(launch.arguments.end(), flags.begin(), flags.end());
    return run(launch);
  }
  Words trusting(const Authority& signer, Words more = {}) const {
    more.insert(more.end(), {"-a", "tls:" + address, "--ca", signer.certificate()});
    return more;
  }
  client::Options options(const std::string& user = "demo") const {
    return {.address = "tls:" + address,
            .user = user,
            .password = "demo",
            .tls = client::load_tls({.ca = authority.certificate()})};
  }

  Finished s_client(Words flags) const {
    flags.insert(flags.begin(), {"openssl", "s_client", "-connect", address, "-CAfile", authority.certificate(),
                                 "-verify_return_error", "-brief"});
    return run({flags});
  }

  std::string refusal_at_start(const Sets& sets) const {
    const Finished gateway = run(rig.gateway_launch(with_tls(sets)));
    EXPECT_NE(gateway.status, 0);
    EXPECT_EQ(count_of("\n", gateway.errors), 1U) << gateway.errors;
    return gateway.errors;
  }

  Rig rig;
  const Authority authority;
  const Authority::Issued own = authority.issue("gateway");
  const std::string address = "127.0.0.1:" + std::to_string(free_port());
};

TEST_F(Tls, Console_SendsABurst_ThreadedAndInline) {
  rig.start_exchange();
  for (const std::string mode : {"threaded", "inline"}) {
    rig.start_gateway(with_tls({"core.mode=" + mode, "stamps.kernel=true"}));
    const Finished finished = console(trusting(authority), "lf 0\nbatch 64\nsend TwfNew 5000\nwait\nstatus\n");
    EXPECT_THAT(finished.output, HasSubstr("sent=5000 accepted=5000")) << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr("tls:127.0.0.1:"));
  }
}

TEST_F(Tls, OpenSsl_GetsVersions12And13_ButNothingOlder) {
  rig.start(with_tls());
  EXPECT_THAT(s_client({"-tls1_2"}).errors, HasSubstr("Protocol version: TLSv1.2"));
  EXPECT_THAT(s_client({"-tls1_3"}).errors, HasSubstr("Protocol version: TLSv1.3"));
  EXPECT_THAT(s_client({"-tls1_1", "-cipher", "ALL:@SECLEVEL=0"}).errors, HasSubstr("alert protocol version"));
  rig.gateway->await("no TLS: unsupported protocol");
}

TEST_F(Tls, GatewayThatCannotBeTrusted_IsRefusedInOneLine) {
  rig.start(with_tls());
  const std::string refused = "oms-client: no TLS with " + address + ": its certificate is not accepted: ";
  EXPECT_EQ(console(trusting(Authority())).errors, refused + "unable to get local issuer certificate\n");
  EXPECT_EQ(console({"-a", "tls:" + address}).errors, refused + "unable to get local issuer certificate\n");
  rig.start_gateway(with_tls(authority.issue("other", "DNS:elsewhere.example").sets()));
  EXPECT_EQ(console(trusting(authority)).errors, refused + "IP address mismatch\n");
  EXPECT_EQ(rig.ledger().size(), 0U);
}

TEST_F(Tls, WrongKindOfPort_IsNamed) {
  rig.start(with_tls());
  EXPECT_THAT(console({"-a", "tls:" + rig.address(), "--ca", authority.certificate()}).errors,
              HasSubstr("it doesn't speak TLS"));
  EXPECT_THAT(console({"-a", rig.address(), "--ca", authority.certificate()}).errors,
              HasSubstr("must be tls:HOST:PORT"));
  EXPECT_NE(console({"-a", address}).status, 0);
  rig.gateway->await("no TLS: it doesn't speak TLS");
}

TEST_F(Tls, ClientCertificate_IsRequiredOnceItsAuthorityIsSet) {
  const Authority firm;
  rig.start(with_tls({"tls.client_ca=" + firm.certificate()}));
  const auto showing = [&](const Authority::Issued& files) {
    return console(trusting(authority, {"--certificate", files.certificate, "--key", files.key}));
  };
  EXPECT_THAT(console(trusting(authority)).errors, HasSubstr("certificate required"));
  EXPECT_THAT(showing(authority.issue("stranger")).errors, HasSubstr("unknown ca"));
  EXPECT_THAT(showing(firm.issue("old", "DNS:old", -1)).errors, HasSubstr("old.pem expired on"));
  EXPECT_THAT(showing(firm.issue("ann")).output, HasSubstr("accepted=1"));
  EXPECT_EQ(rig.ledger().size(), 1U);
}

TEST_F(Tls, BadFiles_StopTheStartWithOneLine) {
  const Authority::Issued other = authority.issue("other");
  EXPECT_THAT(refusal_at_start({"tls.key=" + other.key}), HasSubstr("other.key is not that of the certificate"));
  EXPECT_THAT(refusal_at_start(authority.issue("old", "DNS:old", -1).sets()), HasSubstr("old.pem expired on 20"));
  EXPECT_THAT(refusal_at_start({"tls.key=absent.key"}), HasSubstr("absent.key: No such file"));
  EXPECT_THAT(refusal_at_start({"tls.key=" + own.certificate}), HasSubstr("must be a private key in PEM form"));
  EXPECT_THAT(refusal_at_start({"tls.certificate=" + own.key}), HasSubstr("must be a certificate in PEM form"));
  EXPECT_THAT(refusal_at_start({"tls.client_ca=" + own.key}), HasSubstr("cannot read the CA file"));
  const std::string locked = rig.dir / "locked.key";
  ASSERT_EQ(run({{"openssl", "pkey", "-in", own.key, "-aes128", "-passout", "pass:word", "-out", locked}}).status, 0);
  EXPECT_THAT(refusal_at_start({"tls.key=" + locked}), HasSubstr("without a passphrase"));
}

TEST_F(Tls, Reload_TakesNewCertificates_OrNothing_AndEndsNoConnection) {
  rig.start(with_tls());
  Trader admin(options());
  const Authority next;
  const Authority::Issued renewed = next.issue("gateway", "IP:127.0.0.1", 3);
  write_file(own.certificate, read_file(renewed.certificate));
  EXPECT_THAT(admin.command("reload").text, HasSubstr("is not that of the certificate"));
  EXPECT_EQ(console(trusting(authority)).status, 0);

  write_file(own.key, read_file(renewed.key));
  EXPECT_THAT(admin.command("reload").text, HasSubstr("tls.certificate expires in 71 hours"));
  EXPECT_EQ(console(trusting(next)).status, 0);
  EXPECT_NE(console(trusting(authority)).status, 0);
  EXPECT_EQ(admin.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  EXPECT_EQ(admin.link_news.size(), 1U);
}

TEST_F(Tls, ClientThatStopsReading_IsCutOff_AndThenGetsAllByReplay) {
  constexpr std::size_t kOrders = 60'000;
  rig.start(with_tls({"clients.buffer_mb=1", "capacity.orders=100000", "clients.heartbeat_ms=600000"}));
  client::Options following = options();
  following.follow = true;
  Trader slow(following);
  ASSERT_EQ(rig.console(kSetOrder + "lf 0\nbatch 64\nsend TwfNew " + std::to_string(kOrders) + "\nwait\n").status, 0);
  rig.gateway->await("too slow");
  slow.poll_until([&] { return slow.heard.size() == kOrders; });
  EXPECT_EQ(raw(slow.heard.back().number), kOrders);
  EXPECT_THAT(slow.link_news, testing::Contains(HasSubstr("too slow")));
}

TEST_F(Tls, Client_ResumesAfterAKill) {
  rig.start(with_tls());
  Trader trader(options());
  const client::Report order = trader.ask(limit_order(Side::Buy, 2));
  rig.start_gateway(with_tls());
  trader.poll_until([&] { return trader.link_news.size() > 1 && trader.client().link() == client::Link::Up; });
  EXPECT_EQ(trader.ask(change_of(order, RequestKind::Cancel)).state, OrderState::Cancelled);
}

TEST_F(Tls, FixWithoutAPlainListener_FailedLogonWithAReset_ChangesNothing) {
  rig.start({"fix.tls_listen=" + address, own.sets()[0], own.sets()[1]});
  const auto answer_to = [&](const std::string& messages) {
    return with_bars(run({{"openssl", "s_client", "-quiet", "-connect", address}, messages}).output);
  };
  const auto message = [](std::uint32_t seq, const std::string& fields) {
    return client_message("DEMO", seq, wall_now(), fields);
  };
  const std::string logon = "A|98=0|108=30|554=";
  EXPECT_THAT(answer_to(message(1, logon + "demo") + message(2, "5")), testing::ContainsRegex("35=A.*[|]34=1[|]"));
  EXPECT_THAT(answer_to(message(1, logon + "wrong|141=Y")), HasSubstr("|58=Wrong"));
  EXPECT_THAT(answer_to(message(3, logon + "demo") + message(4, "5")), testing::ContainsRegex("35=A.*[|]34=3[|]"));
}

TEST_F(Tls, Check_WarnsOfAPlainListenerBeyondLoopback_ButNotOfAnEncryptedOne) {
  Launch check = rig.gateway_launch(with_tls({add_user(0, "ann", "roles: trader, accounts: 10"), "listen=0.0.0.0:1",
                                              "tls.listen=0.0.0.0:2", "rc.listen=0.0.0.0:3"}));
  check.arguments.emplace_back("--check");
  const std::string warnings = run(check).errors;
  EXPECT_THAT(warnings, HasSubstr(" listen is beyond loopback and not encrypted"));
  EXPECT_THAT(warnings, HasSubstr("rc.listen is beyond loopback and not encrypted"));
  EXPECT_THAT(warnings, Not(HasSubstr("tls.listen")));
  EXPECT_THAT(refusal_at_start({"tls.listen=0.0.0.0:2"}),
              HasSubstr("tls.listen is beyond loopback, while user demo has the demo password"));
}

}  // namespace
}  // namespace ordergate::test
