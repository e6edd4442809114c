// oms-web before a real gateway, called as the page calls it. tests/web has the page itself, in a browser.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <sys/wait.h>

#include <csignal>

#include "client/web/http_server.hpp"
#include "core/base/text.hpp"
#include "core/platform/socket.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/support/certificates.hpp"

namespace ordergate::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Reply {
  int status = 0;  // 0 if the connection ended without one
  std::string head;
  std::string body;

  json operator[](const char* key) const { return json::parse(body).at(key); }
};

Reply read_reply(const Descriptor& socket) {
  std::string text;
  std::array<char, 16384> bytes;
  for (pollfd watched{socket.get(), POLLIN}; ::poll(&watched, 1, 60'000) > 0;) {
    const auto count = receive_some(socket.get(), bytes);
    if (!count) break;
    text.append(bytes.data(), *count);
  }
  const std::size_t head_end = text.find("\r\n\r\n");
  if (head_end == std::string::npos) return {};
  return {std::stoi(text.substr(9)), text.substr(0, head_end), text.substr(head_end + 4)};
}

// Returns once all of its threads have stopped.
void freeze(const Process& process) {
  process.signal(SIGSTOP);
  ASSERT_EQ(::waitpid(process.pid(), nullptr, WUNTRACED), process.pid());
}

class Web : public testing::Test {
 protected:
  void begin(const Sets& gateway_sets = {}) {
    rig.start(gateway_sets);
    start_web({"--gateway", rig.address()});
  }
  void start_web(Sets flags) {
    flags.insert(flags.begin(), {program("oms-web"), "--listen", host});
    web.emplace(Launch{flags});
    web->await("ready");
  }
  void TearDown() override {
    if (web) {
      EXPECT_EQ(web->stop(), 0) << web->errors();
    }
  }

  Descriptor send(const std::string& bytes) const {
    Descriptor socket = connect_to(Address::parse(host).value(), Process::kPatience);
    EXPECT_EQ(send_some(socket.get(), bytes), bytes.size());
    return socket;
  }
  Reply get(const std::string& path, const std::string& as_host) const {
    return read_reply(send("GET " + path + " HTTP/1.1\r\nConnection: close\r\nHost: " + as_host + "\r\n\r\n"));
  }
  Descriptor begin_post(const std::string& call, const std::string& body, const std::string& headers) const {
    return send("POST /api/" + call + " HTTP/1.1\r\nConnection: close\r\nHost: " + host +
                "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n" + headers + "\r\n" + body);
  }
  static std::string as(const std::string& token) {
    return "Content-Type: application/json\r\nAuthorization: Bearer " + token + "\r\n";
  }
  Reply post(const std::string& call, const json& body, const std::string& token = "") const {
    return read_reply(begin_post(call, body.dump(), as(token)));
  }
  std::string log_on(const std::string& user = "demo") const {
    return post("logon", {{"user", user}, {"password", user == "demo" ? "demo" : "secret"}})["token"];
  }
  Reply command(const std::string& token, const Sets& words) const {
    return post("command", {{"words", words}}, token);
  }

  Rig rig;
  std::string host = "127.0.0.1:" + std::to_string(free_port());
  std::optional<Process> web;
};

TEST_F(Web, BeforeALogon_GivesThePageButNoData) {
  begin();
  const Reply page = get("/?from=bookmark", host);
  EXPECT_THAT(page.body, HasSubstr("<title>Ordergate"));
  EXPECT_THAT(page.head, AllOf(HasSubstr("Content-Security-Policy: default-src 'none'; script-src 'self';"),
                               HasSubstr("frame-ancestors 'none'"), HasSubstr("nosniff"), HasSubstr("no-store")));
  for (const char* path : {"/../../config/gateway.yaml", "/screens", "/api", "/%2e%2e/main.cpp"})
    EXPECT_EQ(get(path, host).status, 404) << path;
  EXPECT_EQ(get("/api/command", host).status, 405);

  const std::string token = log_on();
  for (const std::string& wrong : {std::string(), token.substr(1), token + 'A'})
    EXPECT_EQ(command(wrong, {"status"}).status, 401) << wrong;
  EXPECT_EQ(command(token, {"status"}).status, 200);
  EXPECT_EQ(post("logoff", json::object(), token).status, 200);
  EXPECT_EQ(command(token, {"status"}).status, 401);
  EXPECT_EQ(command("", {"status"}).status, 401);
}

TEST_F(Web, FailedLogon_SaysWhichKind_ButNamesNeitherTheGatewayNorTheUser) {
  begin();
  EXPECT_EQ(post("logon", {{"user", "hunter2"}, {"password", "demo"}})["error"], "wrong user or password");
  EXPECT_EQ(post("logon", {{"user", "demo"}, {"password", "d\xc3\xa9mo"}}).status, 400);
  EXPECT_THAT(web->errors(), AllOf(HasSubstr("a logon from 127.0.0.1 has failed"), Not(HasSubstr("hunter2"))));
  rig.gateway->stop();
  const Reply lost = post("logon", {{"user", "demo"}, {"password", "demo"}});
  EXPECT_EQ(lost.status, 503);
  EXPECT_THAT(lost.body, AllOf(HasSubstr("can't be reached"), Not(HasSubstr("127.0.0.1"))));
  EXPECT_THAT(web->errors(), HasSubstr(rig.address()));
}

TEST_F(Web, AnotherSite_CanNeitherActNorRead_EvenWithAToken) {
  begin();
  const std::string token = log_on();
  const auto halt_with = [&](const std::string& headers) {
    return read_reply(begin_post("command", R"({"words":["halt"]})", headers)).status;
  };
  for (const std::string& origin : Sets{"http://example.test", "null", "https://" + host, "http://127.0.0.1:1"})
    EXPECT_EQ(halt_with(as(token) + "Origin: " + origin + "\r\n"), 403) << origin;
  EXPECT_EQ(halt_with("Content-Type: text/plain\r\nAuthorization: Bearer " + token + "\r\n"), 415);
  for (const char* name : {"example.test", "127.0.0.1.example.test:80", "localhost.example.test", ""})
    EXPECT_EQ(get("/", name).status, 403) << name;
  for (const char* name : {"localhost:1", "LOCALHOST", "[::1]:1", "[::1]"})
    EXPECT_EQ(get("/", name).status, 200) << name;
  EXPECT_THAT(command(token, {"status"}).body, HasSubstr("not halted"));
  EXPECT_EQ(halt_with(as(token) + "Origin: http://" + host + "\r\n"), 200);
  EXPECT_THAT(command(token, {"status"}).body, HasSubstr("halted: everything"));
}

TEST_F(Web, User_HasTheGatewaysRightsAndAccounts_AndNoMore) {
  begin(
      {add_user(1, "bob", "roles: [trader], accounts: [11]"), add_user(2, "eve", "roles: [drop_copy], accounts: all")});
  Trader(rig).ask(limit_order(Side::Buy, 1));
  Trader bob(rig, "bob");
  bob.ask(limit_order(Side::Buy, 2, 8000, 11));
  const std::string token = log_on("bob");
  EXPECT_THAT(command(token, {"orders"}).body, AllOf(HasSubstr("A0001"), Not(HasSubstr("A0000"))));
  EXPECT_EQ(command(token, {"halt"})["text"], "halt needs the risk_admin role");
  EXPECT_EQ(post("cancel", {{"ordno", "A0000"}}, token)["failed"], true);
  EXPECT_EQ(post("cancel", {{"ordno", "A0001"}}, log_on("eve"))["failed"], true);
  EXPECT_EQ(post("cancel", {{"ordno", "A0001"}}, token)["text"], "order A0001 is cancelled");
  bob.poll_until([&] { return bob.heard.back().state == OrderState::Cancelled; });
  EXPECT_THAT(command(log_on(), {"orders", "state=open"}).body, AllOf(HasSubstr("A0000"), HasSubstr("1 order")));
}

TEST_F(Web, LoggingOff_CancelsNothingOfAUserWithCancelOnDisconnect) {
  begin({"users.0.cancel_on_disconnect=true"});
  Trader trader(rig);
  trader.ask(limit_order(Side::Buy, 1));
  post("logoff", json::object(), log_on());
  await_true("the page's session to end", [&] { return count_of("\tdemo\t", trader.command("status").rows) == 1; });
  EXPECT_THAT(trader.command("orders state=working").rows, HasSubstr("A0000"));
}

TEST_F(Web, TypedText_CannotAddOrDropAWord) {
  begin();
  const std::string token = log_on();
  for (const Sets& words : std::vector<Sets>{{"halt", ""}, {"halt", " "}, {"halt", "account 10"}, {"halt\n"}, {}})
    EXPECT_EQ(command(token, words).status, 400) << json(words);
  for (const char* body : {"", "[]", "{\"words\":\"halt\"}", "{\"words\":[1]}", "{\"words\":[\"halt\"],\"skip\":-1}",
                           "{\"words\":[\"halt\"],\"take\":1001}", "{\"words\":[\"halt\xff\"]}"})
    EXPECT_EQ(read_reply(begin_post("command", body, as(token))).status, 400) << body;
  EXPECT_EQ(command(token, {"halt", std::string(2000, 'x')})["error"], "the command is too long");
  EXPECT_EQ(post("cancel", {{"ordno", "all"}}, token).status, 400);
  EXPECT_THAT(command(token, {"status"}).body, HasSubstr("not halted"));
}

TEST_F(Web, LongListing_GivesTheRowsAskedFor_AndCountsTheRest) {
  begin();
  rig.console(kSetOrder + "send TwfNew 1500\n");
  const std::string token = log_on();
  const json all = command(token, {"orders"})["tables"].at(0);
  EXPECT_EQ(all["rows"].size(), 1000);
  EXPECT_EQ(all["count"], 1500);
  const json two = post("command", {{"words", {"orders"}}, {"skip", 1200}, {"take", 2}}, token)["tables"].at(0);
  EXPECT_EQ(two["columns"][1], "inisno");
  ASSERT_EQ(two["rows"].size(), 2);
  EXPECT_EQ(two["rows"][0][1], "1201");
}

TEST_F(Web, RequestsPastTheLimits_AreRefused_AndIdleConnectionsCrowdNobodyOut) {
  begin();
  EXPECT_EQ(read_reply(send("POST /api/logon HTTP/1.1\r\nContent-Length: 4097\r\n\r\n")).status, 413);
  EXPECT_EQ(read_reply(send("GET / HTTP/1.1\r\nCookie: " + std::string(8200, 'x'))).status, 431);
  EXPECT_EQ(read_reply(send("\x16\x03\x01 hello\r\n\r\n")).status, 400);
  std::vector<Descriptor> idle;
  idle.reserve(web::HttpServer::kMaxConnections);
  while (idle.size() < web::HttpServer::kMaxConnections) idle.push_back(send("GET / HT"));
  EXPECT_EQ(command(log_on(), {"health"}).status, 200);
  EXPECT_TRUE(std::ranges::any_of(idle, [](const Descriptor& each) {
    std::array<char, 1> byte;
    return !receive_some(each.get(), byte);
  }));
}

TEST_F(Web, LostGateway_GetsNoActionLater_AndTheLogonOutlastsIt) {
  begin();
  const std::string token = log_on();
  rig.gateway->signal(SIGKILL);
  await_true("the loss", [&] { return command(token, {"health"}).status == 503; });
  EXPECT_THAT(command(token, {"halt"})["error"].get<std::string>(), HasSubstr("the gateway is lost"));
  rig.start_gateway();
  await_true("the gateway", [&] { return command(token, {"health"}).status == 200; });
  EXPECT_THAT(command(token, {"status"}).body, HasSubstr("not halted"));
}

TEST_F(Web, GatewayThatHangs_LeavesAnActionsOutcomeUnknown) {
  begin({"clients.heartbeat_ms=1500"});
  const std::string token = log_on();
  freeze(*rig.gateway);
  const Reply reply = command(token, {"halt"});
  EXPECT_EQ(reply.status, 502);
  EXPECT_THAT(reply.body, HasSubstr("may or may not have taken effect"));
  rig.gateway->signal(SIGCONT);
}

TEST_F(Web, Halt_OvertakesACommandThatTakesLong) {
  begin();
  Trader(rig).ask(limit_order(Side::Buy, 1));
  const std::string token = log_on();
  freeze(*rig.exchange);  // so that the cancel waits for its answer
  const Descriptor slow = begin_post("command", R"({"words":["cancel","all","account=10"]})", as(token));
  rig.gateway->await("demo: cancel all account=10");
  EXPECT_EQ(command(token, {"HALT"})["failed"], false);
  rig.exchange->signal(SIGCONT);
  EXPECT_EQ(read_reply(slow)["text"], "cancelled 1 order");
}

TEST_F(Web, ResumeThatStillWaits_DoesNotUndoALaterHalt) {
  begin();
  Trader(rig).ask(limit_order(Side::Buy, 1));
  const std::string token = log_on();
  freeze(*rig.exchange);
  const Descriptor slow = begin_post("command", R"({"words":["cancel","all","account=10"]})", as(token));
  rig.gateway->await("demo: cancel all account=10");
  const Descriptor resume = begin_post("command", R"({"words":["resume","account","11"]})", as(token));
  get("/", host);  // by now the server has read the resume
  command(token, {"halt", "account", "11"});
  rig.exchange->signal(SIGCONT);
  EXPECT_EQ(read_reply(resume)["error"], "a halt was given after it");
  EXPECT_THAT(command(token, {"status"}).body, HasSubstr("halted: account 11"));
}

TEST_F(Web, UserWhoseGatewayNoLongerKnowsThem_IsLoggedOff) {
  begin({add_user(1, "bob", "roles: [trader], accounts: [11]")});
  const std::string token = log_on("bob");
  rig.start_gateway();
  await_true("the end of the logon", [&] { return command(token, {"health"}).status == 401; });
}

TEST_F(Web, Tls_ServesThePage_AndReachesTheGateway) {
  const Authority authority;
  const Authority::Issued issued = authority.issue("both");
  const std::string gateway = "127.0.0.1:" + std::to_string(free_port());
  Sets sets = issued.sets();
  sets.push_back("tls.listen=" + gateway);
  rig.start(sets);
  start_web({"--gateway", "tls:" + gateway, "--gateway-ca", authority.certificate(), "--certificate",
             issued.certificate, "--key", issued.key});
  EXPECT_THAT(web->output(), HasSubstr("https://" + host + '/'));
  const std::string body = R"({"user":"demo","password":"demo"})";
  const Finished called = run(
      {{"openssl", "s_client", "-quiet", "-verify_return_error", "-CAfile", authority.certificate(), "-connect", host},
       "POST /api/logon HTTP/1.1\r\nHost: desk.example\r\nOrigin: https://desk.example\r\nConnection: close\r\n" +
           as("") + "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body});
  EXPECT_THAT(called.output, AllOf(HasSubstr("200 OK"), HasSubstr("\"token\"")));
  EXPECT_EQ(get("/", host).status, 0);
}

TEST(WebFlags, ThatAreWrong_AreNamedInOneLine) {
  const std::vector<std::pair<Sets, std::string>> cases{
      {{"--listen", "0.0.0.0:0"}, "not loopback, and passwords would cross the network; give --certificate and --key"},
      {{"--listen", "6680"}, "--listen is '6680', but must be HOST:PORT"},
      {{"--gateway", "gateway"}, "'gateway' is not HOST:PORT"},
      {{"--key", "key.pem"}, "a certificate and its key must be given together"},
      {{"--certificate", "missing.pem", "--key", "missing.key"}, "cannot read the key missing.key"}};
  for (auto [flags, complaint] : cases) {
    flags.insert(flags.begin(), program("oms-web"));
    const Finished ended = run({flags});
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.errors, HasSubstr(complaint));
    EXPECT_EQ(count_of("\n", ended.errors), 1);
  }
}

}  // namespace
}  // namespace ordergate::test
