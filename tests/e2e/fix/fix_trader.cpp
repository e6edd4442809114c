#include "tests/e2e/fix/fix_trader.hpp"

#include <thread>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;

// The fenced block that has a [SESSION].
std::string documented_settings() {
  const std::string page = read_file(source_dir() / "docs/fix.md");
  const std::size_t session = page.find("\n[SESSION]");
  if (session == std::string::npos) throw std::runtime_error("docs/fix.md has no QuickFIX settings");
  const std::size_t begin = page.find('\n', page.rfind("```", session));
  return page.substr(begin, page.find("```", session) - begin);
}

std::string transact_time() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d-%H:%M:%S", ::gmtime_r(&now, &utc))};
}

std::vector<FixMessage> of_type(const std::vector<std::string>& messages, const std::string& type) {
  std::vector<FixMessage> found;
  for (const std::string& message : messages) {
    if (fix_field(message, 35) == type) found.push_back({message});
  }
  return found;
}

MATCHER_P(HasFields, fields, "has " + fields) {
  return std::ranges::all_of(split(fields, '|'), [&](std::string_view field) {
    const std::size_t sign = field.find_first_of("=~");
    const std::string value = arg[parse_integer<int>(field.substr(0, sign)).value()];
    const std::string_view wanted = field.substr(sign + 1);
    const bool matches = field[sign] == '=' ? value == wanted : value.find(wanted) != std::string::npos;
    if (!matches) *result_listener << "which lacks " << field;
    return matches;
  });
}

}  // namespace

FixRig::FixRig(Sets gateway_sets, const Sets& exchange_sets) : sets_(std::move(gateway_sets)) {
  sets_.push_back("fix.listen=127.0.0.1:" + std::to_string(fix_port));
  start(sets_, exchange_sets);
}

Sets add_fix_user(int index, const std::string& name, const std::string& more) {
  return {add_user(index, name, more),
          "fix.sessions." + std::to_string(index) + "={comp_id: " + name + ", user: " + name + "}"};
}

std::string buy(const std::string& id, int lots, const std::string& price) {
  return "11=" + id + "|55=XJFL9|54=1|40=2|38=" + std::to_string(lots) + "|44=" + price;
}

std::string sell(const std::string& id, int lots, const std::string& price) {
  return "11=" + id + "|55=XJFL9|54=2|40=2|38=" + std::to_string(lots) + "|44=" + price;
}

std::ostream& operator<<(std::ostream& out, const FixMessage& message) {
  std::string shown = message.text;
  std::ranges::replace(shown, '\x01', '|');
  return out << shown;
}

testing::Matcher<const FixMessage&> has(const std::string& fields) { return HasFields(fields); }

FixTrader::FixTrader(const FixRig& rig, const std::string& user, Settings settings) {
  settings.insert({{"SocketConnectPort", std::to_string(rig.fix_port)},
                   {"FileStorePath", rig.dir / "quickfix"},
                   {"ReconnectInterval", "0"}});
  if (user != "demo") settings.emplace("SenderCompID", user);
  if (const auto dictionary = reference_data("FIX44.xml")) {
    settings.insert({{"UseDataDictionary", "Y"}, {"DataDictionary", *dictionary}});
  } else {
    std::cout << "There is no FIX44.xml among the reference data, so the gateway's messages are not validated.\n";
  }
  engine_ = std::make_unique<quickfix::Initiator>(
      documented_settings(), settings, quickfix::Fields{{553, user}, {554, user == "demo" ? "demo" : "secret"}});
  await_next_logon();
}

void FixTrader::send(const std::string& type, const std::string& fields) {
  quickfix::Fields all;
  if (type == "D" || type == "F" || type == "G" || type == "q") all.emplace_back(60, transact_time());
  for (const std::string_view field : split(fields, '|')) {
    const std::size_t sign = field.find('=');
    all.emplace_back(parse_integer<int>(field.substr(0, sign)).value(), field.substr(sign + 1));
  }
  engine_->send(type, all);
}

bool FixTrader::has_next() {
  const auto& delivered = engine_->transcript().delivered;
  for (; read_ < delivered.size(); ++read_) {
    const std::string_view exec_type = fix_field(delivered[read_], 150);
    if (exec_type != "A" && exec_type != "6" && exec_type != "E") return true;
  }
  return false;
}

FixMessage FixTrader::next() {
  poll_until([&] { return has_next(); });
  return {engine_->transcript().delivered[read_++]};
}

FixMessage FixTrader::ask(const std::string& type, const std::string& fields) {
  send(type, fields);
  return next();
}

// A TestRequest is not sent again, so one that falls into a gap or a lost connection is followed by another.
void FixTrader::sync() {
  const auto& received = engine_->transcript().received;
  const std::string id = "sync" + std::to_string(++syncs_);
  std::size_t seen = received.size();
  Stamp due;
  poll_until([&] {
    for (; seen < received.size(); ++seen) {
      if (fix_field(received[seen], 112) == id) return true;
    }
    if (engine_->logged_on() && monotonic_now() >= due) {
      send("1", "112=" + id);
      due = monotonic_now() + 100ms;
    }
    return false;
  });
}

void FixTrader::await_next_logon() {
  const int before = engine_->transcript().logons;
  poll_until([&] { return engine_->transcript().logons > before; });
}

void FixTrader::log_out() {
  engine_->log_out();
  poll_until([&] { return !engine_->logged_on(); });
}

void FixTrader::poll_until(const std::function<bool()>& done) {
  const quickfix::Transcript& transcript = engine_->transcript();
  for (const Stamp deadline = monotonic_now() + Process::kPatience; !done();) {
    const std::size_t before = transcript.received.size();
    engine_->poll();
    throw_if_faulted();
    if (transcript.received.size() == before) std::this_thread::sleep_for(100us);
    if (monotonic_now() > deadline) {
      throw std::runtime_error("waited in vain; QuickFIX's last event: " + transcript.events.back() +
                               "; its last message: " + (before == 0 ? "none" : escaped(transcript.received.back())));
    }
  }
}

std::vector<FixMessage> FixTrader::unread() {
  sync();
  std::vector<FixMessage> rest;
  while (has_next()) rest.push_back(next());
  return rest;
}

std::vector<FixMessage> FixTrader::received(const std::string& type) const {
  return of_type(engine_->transcript().received, type);
}

std::vector<FixMessage> FixTrader::sent(const std::string& type) const {
  return of_type(engine_->transcript().sent, type);
}

void FixTrader::throw_if_faulted() {
  const quickfix::Transcript& transcript = engine_->transcript();
  while (sent_checked_ < transcript.sent.size()) {
    const FixMessage message{transcript.sent[sent_checked_++]};
    // Its Logout has a Text only when it ends the session in protest.
    if (message[35] == "3" || message[35] == "j" || (message[35] == "5" && !message[58].empty())) {
      throw std::runtime_error("QuickFIX found fault with the gateway: " + testing::PrintToString(message));
    }
  }
  while (events_checked_ < transcript.events.size()) {
    const std::string& event = transcript.events[events_checked_++];
    if (event.starts_with("Invalid message")) throw std::runtime_error("QuickFIX got a garbled message: " + event);
  }
}

}  // namespace ordergate::test
