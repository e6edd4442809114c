// The limits on logons, with a real gateway and a clock that the test moves.
#include "client/web/logons.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <future>

#include "core/platform/clock.hpp"
#include "tests/e2e/rig/rig.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;
using web::Logons;
using web::Status;

class WebLogons : public testing::Test {
 protected:
  void SetUp() override {
    Sets users;
    for (int i = 1; i <= 4; ++i)
      users.push_back(add_user(i, "u" + std::to_string(i), "roles: [trader], accounts: [11]"));
    rig.start(users);
  }

  std::future<web::Response> attempt(const std::string& user, const std::string& peer = "127.0.0.1") {
    const auto promise = std::make_shared<std::promise<web::Response>>();
    logons.log_on({user, user == "demo" ? "demo" : "secret"}, peer, now += 1ms,
                  [promise](web::Response response) { promise->set_value(std::move(response)); });
    return promise->get_future();
  }
  std::string log_on(const std::string& user) { return nlohmann::json::parse(attempt(user).get().body).at("token"); }
  bool is_on(const std::string& token) {
    logons.tidy(now += 1ms);
    return logons.find(token, now) != nullptr;
  }

  Rig rig;
  Logons logons{{.address = rig.address()}};
  Stamp now = monotonic_now();
};

TEST_F(WebLogons, SilentOne_EndsAfterTenMinutes_AndOneInUseDoesNot) {
  const std::string silent = log_on("demo");
  const std::string used = log_on("demo");
  now += 9min;
  EXPECT_TRUE(is_on(used));
  now += 2min;
  EXPECT_TRUE(is_on(used));
  EXPECT_FALSE(is_on(silent));
}

TEST_F(WebLogons, UsersNinth_EndsTheLeastRecentlyUsed_EvenWhenAllPlacesAreTaken) {
  std::vector<std::string> tokens;
  tokens.reserve(Logons::kMaxLogons);
  for (std::size_t i = 0; i < Logons::kMaxLogons; ++i) tokens.push_back(log_on("u" + std::to_string(1 + i / 8)));
  EXPECT_THAT(attempt("demo").get().body, testing::HasSubstr("32 pages are logged on"));
  EXPECT_TRUE(is_on(tokens[0]));
  EXPECT_TRUE(is_on(log_on("u1")));
  EXPECT_FALSE(is_on(tokens[1]));
  EXPECT_EQ(std::ranges::count_if(tokens, [&](const std::string& token) { return is_on(token); }), 31);
}

TEST_F(WebLogons, HostWithTooManyAttempts_IsRefusedAtOnce_AndOthersAreNot) {
  rig.gateway->signal(SIGSTOP);
  std::vector<std::future<web::Response>> waiting;
  while (waiting.size() < Logons::kMaxAttemptsOfAHost) waiting.push_back(attempt("u1", "192.0.2.1"));
  EXPECT_EQ(attempt("u1", "192.0.2.1").get().status, Status::TooManyRequests);
  waiting.push_back(attempt("u2", "192.0.2.2"));
  rig.gateway->signal(SIGCONT);
  for (auto& each : waiting) EXPECT_EQ(each.get().status, Status::Ok);
}

TEST_F(WebLogons, ShippedPassword_IsRefusedFromAnotherHost) {
  EXPECT_EQ(attempt("demo", "192.0.2.1").get().status, Status::Forbidden);
  EXPECT_EQ(attempt("demo", "::1").get().status, Status::Ok);
}

}  // namespace
}  // namespace ordergate::test
