// QuickFIX and `openssl s_client` on fix.tls_listen.
#include "core/platform/clock.hpp"
#include "tests/e2e/fix/fix_trader.hpp"
#include "tests/support/certificates.hpp"

namespace ordergate::test {
namespace {

class FixOverTls : public testing::Test {
 protected:
  Sets sets() const {
    Sets all = authority.issue("gateway").sets();
    all.push_back("fix.tls_listen=127.0.0.1:" + port);
    return all;
  }

  const Authority authority;
  const std::string port = std::to_string(free_port());
};

TEST_F(FixOverTls, QuickFix_TradesAndGetsItsFill) {
  const FixRig rig(sets());
  FixTrader firm(rig, "demo",
                 {{"SocketConnectPort", port},
                  {"SSLProtocol", "all"},
                  {"CertificationAuthoritiesFile", authority.certificate()},
                  {"CertificateVerifyLevel", "1"}});
  EXPECT_THAT(firm.ask("D", buy("a", 3)), has("150=0|11=a"));
  Trader(rig).ask(limit_order(Side::Sell, 3, 8000, 11));
  EXPECT_THAT(firm.next(), has("150=F|39=2|32=3"));
  EXPECT_THAT(Trader(rig).command("status").rows, testing::HasSubstr("FIX:DEMO@tls:127.0.0.1:"));
  firm.log_out();
}

TEST_F(FixOverTls, WithoutAPlainListener_AFailedLogonWithAResetChangesNothing) {
  Rig rig;
  rig.start(sets());
  const auto exchange = [&](const std::string& messages) {
    return run({{"openssl", "s_client", "-quiet", "-connect", "127.0.0.1:" + port}, messages}).output;
  };
  const auto message = [](std::uint32_t seq, const std::string& fields) {
    return client_message("DEMO", seq, wall_now(), fields);
  };
  const std::string logon = "A|98=0|108=30|554=";
  EXPECT_THAT(FixMessage{exchange(message(1, logon + "demo") + message(2, "5"))}, has("35=A|34=1"));
  EXPECT_THAT(FixMessage{exchange(message(1, logon + "wrong|141=Y"))}, has("35=5|58~Wrong"));
  EXPECT_THAT(FixMessage{exchange(message(3, logon + "demo") + message(4, "5"))}, has("35=A|34=3"));
}

}  // namespace
}  // namespace ordergate::test
