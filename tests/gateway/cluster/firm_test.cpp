#include "gateway/cluster/etcd/firm.hpp"

#include <future>

#include "tests/gateway/cluster/etcd_fixture.hpp"

namespace ordergate::gateway {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Config owning(const std::vector<std::uint32_t>& accounts, std::uint16_t session_id, const std::string& prefix) {
  Config config = read_config({test::source_dir() / "config/gateway.yaml"});
  auto reference = std::make_shared<ReferenceData>();
  for (const std::uint32_t account : accounts) reference->directory.add(oms::Account{AccountId{account}});
  reference->directory.add(oms::Account{.id = AccountId{kMaxAccount}, .listed = false});
  config.trading.reference = reference;
  config.lines.at(0).credentials.session_id = session_id;
  config.order_number_prefix = prefix;
  return config;
}

std::vector<std::uint32_t> scattered(std::uint32_t count) {
  std::vector<std::uint32_t> accounts(count);
  for (std::uint32_t place = 0; place < count; ++place) accounts[place] = 1'000'000 + 2 * place;
  return accounts;
}

class FirmClaims : public EtcdFixture {
 protected:
  std::string claim(const std::string& pair, const Config& config) const try {
    Firm(node(pair)).claim(config);
    return "accepted";
  } catch (const EtcdUnreachable& error) {
    return std::string("unreachable: ") + error.what();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
};

TEST_F(FirmClaims, Overlap_NamesTheThingTheOwnerAndTheRemedy) {
  ASSERT_EQ(claim("p", owning({20, 10, 11, 12}, 50, "AB")), "accepted");
  EXPECT_EQ(get("/ordergate/claims/p"), R"({"accounts":"10-12,20","lines":["279/50/futures-day"],"prefixes":["AB"]})");
  EXPECT_EQ(claim("q", owning({9, 11}, 51, "B")),
            "account 11 belongs to pair p; remove it there, and restart that pair or wait for its roll; if that pair "
            "is retired, run `etcdctl del /ordergate/claims/p --endpoints=" +
                server->url() + "`");
  EXPECT_THAT(claim("q", owning({9}, 50, "B")), StartsWith("line 279/50/futures-day belongs to pair p"));
  for (const std::string prefix : {"A", "AB", "ABC"}) {
    EXPECT_THAT(claim("q", owning({9}, 51, prefix)), StartsWith("order-number prefix AB"));
  }
  EXPECT_EQ(get("/ordergate/claims/q"), "(absent)");
  Config other_system = owning({9}, 50, "AC");
  other_system.lines[0].system.market = Market::Options;
  EXPECT_EQ(claim("q", other_system), "accepted");
}

TEST_F(FirmClaims, Claim_FreesWhatIsDropped_AndWritesOnlyAChange) {
  ASSERT_EQ(claim("p", owning({10, 11}, 50, "A")), "accepted");
  ASSERT_EQ(claim("p", owning({10}, 50, "A")), "accepted");
  EXPECT_EQ(claim("q", owning({11}, 51, "B")), "accepted");
  const std::int64_t revision = store_revision();
  Config without_reference = owning({}, 50, "A");
  without_reference.trading.reference = nullptr;
  EXPECT_EQ(claim("p", owning({10}, 50, "A")), "accepted");
  EXPECT_EQ(claim("p", without_reference), "accepted");
  EXPECT_EQ(store_revision(), revision);
}

TEST_F(FirmClaims, TwoPairsRacing_OnlyOneGetsTheAccount) {
  for (std::uint32_t account = 1; account <= 20; ++account) {
    const Config for_p = owning({account}, 50, "A");
    const Config for_q = owning({account}, 51, "B");
    auto p = std::async(std::launch::async, [&] { return claim("p", for_p); });
    const std::array results{claim("q", for_q), p.get()};
    EXPECT_THAT(results, testing::UnorderedElementsAre("accepted", HasSubstr("belongs to pair")));
  }
}

TEST_F(FirmClaims, ClaimAlso_NeedsEtcdOnlyForWhatIsNew) {
  Firm firm(node("p"));
  firm.claim(owning({10}, 50, "A"));
  firm.claim_also(owning({11}, 50, "A"));
  EXPECT_THAT(get("/ordergate/claims/p"), HasSubstr(R"("10-11")"));
  server->stop();
  EXPECT_NO_THROW(firm.claim_also(owning({10, 11}, 50, "A")));
  EXPECT_THROW(firm.claim_also(owning({12}, 50, "A")), EtcdUnreachable);
  EXPECT_THROW(firm.claim(owning({10, 11}, 50, "A")), EtcdUnreachable);
  EXPECT_THROW(firm.set_halt("bob"), EtcdUnreachable);
}

TEST_F(FirmClaims, ManyAccounts_FitOrAreRefused) {
  EXPECT_EQ(claim("p", owning(scattered(170'000), 50, "A")), "accepted");
  EXPECT_THAT(claim("q", owning({1'339'998}, 51, "B")), StartsWith("account 1339998 belongs to pair p"));
  EXPECT_THAT(claim("p", owning(scattered(180'000), 50, "A")), StartsWith("the claim of 180000 accounts takes"));
}

TEST_F(FirmClaims, UnreadableClaim_IsNotTakenForAnEmptyOne) {
  for (const std::string value : {"", "[]", R"({"accounts":"1-4294967295","lines":[],"prefixes":[]})"}) {
    put("/ordergate/claims/q", value);
    EXPECT_THAT(claim("p", owning({10}, 50, "A")), HasSubstr("/ordergate/claims/q does not hold a pair's claim"));
  }
}

TEST_F(FirmClaims, Halt_IsSetAndLifted_PastAMemberThatIsSilent) {
  const Descriptor silent = listen_on({"127.0.0.1", 0});
  ClusterConfig config = node("p");
  config.etcd.insert(config.etcd.begin(), "http://" + to_string(local_address(silent)));
  Firm firm(config);
  firm.set_halt("bob");
  EXPECT_EQ(get("/ordergate/live/halt"), "bob");
  firm.set_halt(std::nullopt);
  EXPECT_EQ(get("/ordergate/live/halt"), "(absent)");
}

}  // namespace
}  // namespace ordergate::gateway
