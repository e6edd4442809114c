// QuickFIX on fix.tls_listen.
#include "tests/e2e/fix/fix_trader.hpp"
#include "tests/support/certificates.hpp"

namespace ordergate::test {
namespace {

TEST(FixOverTls, QuickFix_TradesAndGetsItsFill) {
  const Authority authority;
  const std::string port = std::to_string(free_port());
  Sets sets = authority.issue("gateway").sets();
  sets.push_back("fix.tls_listen=127.0.0.1:" + port);
  const FixRig rig(sets);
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

}  // namespace
}  // namespace ordergate::test
