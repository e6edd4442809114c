#include "tests/gateway/config/book_fixture.hpp"
#include "tests/support/certificates.hpp"

namespace ordergate::gateway {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class PairConfig : public testing::Test {
 protected:
  using Sets = std::vector<std::string>;

  PairConfig() {
    test::write_file(dir / "g.yaml", test::read_file(test::source_dir() / "config/gateway.yaml"));
    test::write_file(dir / "secret", "\xEF\xBB\xBF 0123456789abcdef\r\n");
  }

  ConfigSource source(Sets sets = {}) const {
    sets.insert(sets.begin(), "cluster={name: p, node: a, listen: '127.0.0.1:0', etcd: 'http://127.0.0.1:2379/'}");
    return {dir / "g.yaml", sets};
  }
  Config read(const Sets& sets = {}) const { return read_config(source(sets)); }
  std::string refusal(const Sets& sets) const try {
    read(sets);
    return "accepted";
  } catch (const std::runtime_error& error) {
    return error.what();
  }

  static std::string files_of(const test::Authority& authority) {
    const test::Authority::Issued issued = authority.issue("a");
    return fmt::format("{{certificate: {}, key: {}, ca: {}}}", issued.certificate, issued.key, authority.certificate());
  }

  test::TempDir dir;
};

TEST_F(PairConfig, FewestKeys_GiveAPlainLinkThatWaits) {
  const ClusterConfig cluster = read().cluster.value();
  EXPECT_EQ(cluster.name, "p");
  EXPECT_EQ(cluster.node, "a");
  EXPECT_THAT(cluster.etcd, ElementsAre("http://127.0.0.1:2379"));
  EXPECT_FALSE(cluster.is_async);
  EXPECT_EQ(cluster.tls, nullptr);
  EXPECT_THAT(effective_config(source()), HasSubstr("mode: sync"));
}

TEST_F(PairConfig, WithoutTheSection_NothingOfItIsShownOrAllowed) {
  EXPECT_FALSE(read_config({dir / "g.yaml"}).cluster);
  EXPECT_THAT(effective_config({dir / "g.yaml"}), AllOf(Not(HasSubstr("cluster")), Not(HasSubstr("node"))));
  const ConfigSource with_node{dir / "g.yaml", {"exchange.lines.0.node=a"}};
  EXPECT_THAT([&] { read_config(with_node); }, ThrowsMessage<std::runtime_error>(HasSubstr("no `cluster` section")));
}

TEST_F(PairConfig, Paths_StartFromTheConfigurationsFolder) {
  const Config config = read({"cluster.secret_file=secret", "cluster.on_promotion=[bin/move, a b, c/d]"});
  EXPECT_EQ(config.cluster->secret, "0123456789abcdef");
  EXPECT_THAT(config.cluster->on_promotion, ElementsAre((dir / "bin/move").string(), "a b", "c/d"));
  EXPECT_THAT(read({"cluster.on_promotion=move it"}).cluster->on_promotion, ElementsAre("move it"));
}

TEST_F(PairConfig, WrongValue_NamesTheKeyAndTheRemedy) {
  test::write_file(dir / "short", "0123456789abcde\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cluster.name=a/b", "cluster.name must be 1 to 32"},
      {"cluster.node=", "cluster.node must be 1 to 32"},
      {"exchange.lines.0.node=a b", "lines.0.node must be 1 to 32"},
      {"cluster.listen=0.0.0.0:1", "is a wildcard"},
      {"cluster.listen=[::]:1", "is a wildcard"},
      {"cluster.listen=192.0.2.1:1", "cluster.secret_file is missing"},
      {"cluster.etcd=[]", "at least one URL"},
      {"cluster.etcd=127.0.0.1:2379", "must be http://HOST:PORT"},
      {"cluster.etcd=http://127.0.0.1:2379/v3", "must be http://HOST:PORT"},
      {"cluster.mode=fast", "one of: sync, async"},
      {"cluster.on_promotion=[]", "must name a program"},
      {"cluster.secret_file=short", "must hold 16 to 4096 bytes"},
      {"cluster.secret_file=/dev/zero", "must hold 16 to 4096 bytes"},
      {"cluster.secret_file=/", "cannot be read: Is a directory"},
      {"cluster.tls={certificate: a, key: b}", "cluster.tls.ca is missing"},
      {"cluster.tls={certificate: a, key: b, ca: c}", "cluster.tls is not usable: cannot read the key"},
      {"cluster.etcd_tls={ca: c}", "needs https URLs"},
      {"cluster.etcd_tls={key: b}", "both certificate and key"},
  };
  for (const auto& [set, text] : cases) EXPECT_THAT(refusal({set}), HasSubstr(text)) << set;
  EXPECT_THAT(refusal({"cluster.etcd=https://127.0.0.1:2379", "cluster.etcd_tls.ca=c"}),
              HasSubstr("cluster.etcd_tls is not usable: cannot read the CA file"));
}

TEST_F(PairConfig, SecretInTheWrongPlace_IsNotRepeated) {
  for (const std::string set : {"cluster.secret_file=hunter2", "cluster.etcd=http://bob:hunter2@127.0.0.1:2379"}) {
    EXPECT_THAT(refusal({set}), AllOf(HasSubstr("cluster."), Not(HasSubstr("hunter2"))));
  }
}

TEST_F(PairConfig, LinkBeyondLoopback_IsWarnedOfUnlessItHasTls) {
  const test::Authority authority;
  Sets sets{"cluster.listen=192.0.2.1:1", "cluster.secret_file=secret"};
  EXPECT_THAT(read(sets).warnings, Contains(HasSubstr("cluster.listen is beyond loopback")));
  sets.push_back("cluster.tls=" + files_of(authority));
  const Config config = read(sets);
  EXPECT_THAT(config.warnings, Not(Contains(HasSubstr("cluster"))));
  EXPECT_EQ(config.cluster->tls->as_primary.side(), TlsContext::Side::Server);
  EXPECT_EQ(config.cluster->tls->as_standby.side(), TlsContext::Side::Client);
}

TEST_F(PairConfig, ReloadAndRoll_NeedNoneOfItsFiles) {
  std::optional<test::Authority> authority(std::in_place);
  const std::string files = files_of(*authority);
  const Config in_force = read({"cluster.secret_file=secret", "cluster.tls=" + files,
                                "cluster.etcd=https://127.0.0.1:2379", "cluster.etcd_tls=" + files});
  authority.reset();
  std::filesystem::remove(dir / "secret");
  EXPECT_EQ(read_config_beside(in_force, in_force.source, wall_now(), Certificates::Read).cluster->secret, "");
  const Config next = config_for_new_day(in_force);
  EXPECT_EQ(next.cluster->secret, "0123456789abcdef");
  EXPECT_EQ(next.cluster->tls, in_force.cluster->tls);
}

TEST_F(PairConfig, Roll_RefusesAChangeOfWhatTheNodesShare) {
  const auto roll_with = [&](const std::string& set) {
    Config in_force = read();
    in_force.source = source({set});
    return config_for_new_day(in_force);
  };
  EXPECT_EQ(roll_with("cluster.node=b").cluster->node, "a");
  EXPECT_EQ(roll_with("exchange.lines.0.password=1").lines[0].credentials.password, 1U);
  EXPECT_THAT([&] { roll_with("capacity.orders=5"); },
              ThrowsMessage<std::runtime_error>("capacity.orders has changed, which takes a restart of both nodes"));
  EXPECT_THAT([&] { roll_with("exchange.lines.1={address: '127.0.0.1:1', fcm_id: 1, session_id: 1, password: 1}"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("exchange.lines.1 has changed")));
}

TEST_F(PairConfig, SharedSettings_LeaveOutANodesOwn) {
  Config config = read({"exchange.lines.0.node=b", "capacity.orders=5", "cluster.mode=async"});
  config.journal.ring_bytes = 65'536;
  EXPECT_EQ(shared_settings(config),
            "cluster.name=p\ncluster.mode=async\ncapacity.orders=5\norder_numbers.prefix=A\njournal.ring_mb=0.0625\n"
            "fix=off\nrc=off\nfix.comp_id=ORDERGATE\ntrading_day.roll=07:00:00\ntrading_day.zone=UTC+08:00\n"
            "exchange.lines.0=279/50/futures-day on b\n");
  EXPECT_THAT(shared_settings(read({"trading_day.zone=America/Chicago"})), HasSubstr("zone=UTC-06:00/UTC-05:00\n"));
}

}  // namespace
}  // namespace ordergate::gateway
