#include "client/console/command.hpp"

#include <fmt/core.h>

#include <cctype>

namespace ordergate::console {
namespace {

using namespace std::chrono_literals;
using Text = std::string_view;

constexpr Text kBlanks = " \t";
constexpr Nanos kMaxSpan = 24h;

constexpr auto kCommands = std::to_array<CommandHelp>({
    {"buy", "QTY SYMBOL PRICE|market [account=N] [OPTION...]", "send an order, as in: buy 2 TXFA7 23000"},
    {"sell", "QTY SYMBOL PRICE|market [account=N] [OPTION...]", "likewise; OPTION: ioc fok close daytrade clordid=ID"},
    {"reprice", "ORDNO PRICE|market [ioc|fok]", "change an order's price"},
    {"reduce", "ORDNO by LOTS | ORDNO to LOTS", "by: take lots off; to: set the total, fills included"},
    {"cancel", "ORDNO | all [account= symbol= product=]", "one order, or all of yours; with filters: anyone's", true},
    {"account", "[N | none]", "choose the account for buy and sell; alone, show it"},
    {"set", "FORM [F=v|G=w]", "change a template and show it; F= clears a field"},
    {"send", "FORM [N[/ms]] [GROUP] [+] [|F=a,b]", "send N requests, one every ms; + steps OrdNo; |F= cycles"},
    {"batch", "N", "let N requests of a burst share a write"},
    {"wait", "[SECONDS]", "wait for every answer and mass cancel; show the totals"},
    {"lf", "[HEX [FILE]]", "log 1 requests, 2 reports, 4 configuration, 8 link"},
    {"cfg", "", "show the connection, and the forms with their fields"},
    {"orders", "[state= account= symbol= user= last= before=]", "list the day's orders", true},
    {"order", "ORDNO | inisno=N", "show an order's terms, history and stamps", true},
    {"fills", "[account= symbol= user= last= before=]", "list the day's fills", true},
    {"positions", "[account= symbol=]", "show positions", true},
    {"instruments", "[symbol= product= group= market= state= last=]", "list the instruments", true},
    {"products", "", "show each product's hours and open session", true},
    {"accounts", "[account= first=]", "show the use of each account's limits, fullest first", true},
    {"limits", "[account= symbol=]", "show risk limits", true},
    {"limit", "[account= symbol= user=] [KEY=VALUE|clear]", "override a limit; alone, list the overrides", true},
    {"status", "", "show lines, sessions, queues and latency", true},
    {"health", "", "say whether orders can be sent, and if not, why", true},
    {"latency", "[history]", "show the last five minutes, and the slowest requests", true},
    {"whoami", "", "show your user and roles", true},
    {"halt", "[user U | account A | symbol S | firm]", "refuse new orders and cancel the open ones", true},
    {"close-only", "account A", "refuse orders that could open a position", true},
    {"resume", "[user U | account A | symbol S | firm]", "lift a halt, or close-only", true},
    {"reload", "", "read instruments, accounts, users and limits again", true},
    {"line", "stop|start NAME", "take a line down, or let it be dialled again", true},
    {"position", "ACCOUNT SYMBOL LOTS", "set a position, after reconciling", true},
    {"expire", "ORDNO", "end an order that the exchange no longer has", true},
    {"handover", "", "let the standby take over", true},
    {"help", "", "show this list; so does ?"},
    {"quit", "", "leave; so does Ctrl-D"},
});

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_quote(char c) { return c == '"' || c == '\''; }

std::string lower_case(Text text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

// Walks along a line. A # where a word could start begins a comment.
class Scanner {
 public:
  explicit Scanner(Text line) : rest_(line) {}

  // Zero at the end.
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    return rest_.empty() || rest_[0] == '#' ? '\0' : rest_[0];
  }

  bool at_end() { return peek() == '\0'; }

  bool take(char mark) {
    if (peek() != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Up to a blank or one of `stops`.
  Text word(Text stops = {}) {
    if (at_end()) return {};
    const Text word = rest_.substr(0, std::min(rest_.find_first_of(kBlanks), rest_.find_first_of(stops)));
    rest_.remove_prefix(word.size());
    return word;
  }

  // All that are left.
  std::vector<Text> words() {
    std::vector<Text> all;
    while (!at_end()) all.push_back(word());
    return all;
  }

  // A word, or what is between quotes.
  Text value(Text stops = {}) {
    if (rest_.starts_with('#')) throw InputError("a value that starts with # needs quotes");
    if (!is_quote(peek())) return word(stops);
    const std::size_t close = rest_.find(rest_[0], 1);
    if (close == Text::npos) throw InputError(fmt::format("the quote in {} is never closed", escaped(rest_)));
    const Text value = rest_.substr(1, close - 1);
    rest_.remove_prefix(close + 1);
    return value;
  }

  void expect_end(Text remedy) {
    if (!at_end()) throw InputError(fmt::format("unexpected '{}'; {}", escaped(rest_), remedy));
  }

 private:
  Text rest_;
};

Nanos parse_span(Text text, Nanos unit, Text what) {
  const auto millionths = Price::parse(text).value_or(Price{}).millionths;
  const Nanos step = unit / Price::kOne;
  if (millionths <= 0 || millionths > kMaxSpan / step) {
    throw InputError(fmt::format("{} is '{}', but takes a number above 0 and within a day", what, escaped(text)));
  }
  return millionths * step;
}

std::uint32_t parse_count(Text text, std::uint32_t most, Text what) {
  const std::uint32_t count = parse_integer<std::uint32_t>(text).value_or(0);
  if (count == 0 || count > most) {
    throw InputError(fmt::format("{} is '{}', but takes a whole number from 1 to {}", what, escaped(text), most));
  }
  return count;
}

Form parse_form(Scanner& line) {
  const Text name = line.word("|");
  const auto form = form_named(name);
  if (!form) throw InputError(fmt::format("the form is '{}', but must be TwfNew or TwfChg", escaped(name)));
  return *form;
}

// F=v|G=w, where `stops` is "|"; with "|," each field takes a list.
std::vector<Cycle> parse_fields(Scanner& line, Text stops) {
  std::vector<Cycle> fields;
  while (!line.at_end()) {
    if (line.take('|')) continue;
    Cycle field{std::string(line.word("=|"))};
    const std::string name = escaped(field.field);
    if (!line.take('=')) throw InputError(fmt::format("'{}' has no value; write FIELD=VALUE", name));
    do {
      const bool quoted = is_quote(Scanner(line).peek());
      const Text value = line.value(stops);
      if (!quoted && value.find('=') != Text::npos) {
        throw InputError(fmt::format("{} is '{}'; put | between fields, or quote the value", name, escaped(value)));
      }
      field.values.emplace_back(value);
    } while (stops.ends_with(',') && line.take(','));
    if (line.peek() != '|') line.expect_end(fmt::format("put | between fields, or quote the value of {}", name));
    fields.push_back(std::move(field));
  }
  return fields;
}

Set parse_set(Scanner& line) {
  Set set{parse_form(line)};
  for (const Cycle& field : parse_fields(line, "|")) set.assignments.push_back({field.field, field.values[0]});
  return set;
}

std::string parse_group(Text word) {
  const auto plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.'; };
  if (!std::ranges::all_of(word, plain) || word.starts_with('-') || word.starts_with('.')) {
    throw InputError(
        fmt::format("the group is '{}', but takes a name of letters and digits; fields follow a |", escaped(word)));
  }
  return std::string(word);
}

Send parse_send(Scanner& line) {
  Send send{parse_form(line)};
  if (!line.at_end() && !is_letter(line.peek()) && line.peek() != '|' && line.peek() != '+') {
    const Text word = line.word("|+");
    const std::size_t slash = word.find('/');
    send.count = parse_count(word.substr(0, slash), Send::kMaxCount, "the count");
    if (slash != Text::npos) send.interval = parse_span(word.substr(slash + 1), 1ms, "the interval in ms");
    if (send.interval > 365 * kMaxSpan / send.count) throw InputError("that send would take over a year");
  }
  send.group = parse_group(line.word("|+"));
  send.step_order_number = line.take('+');
  if (line.peek() != '|') line.expect_end("write send FORM [N[/ms]] [GROUP] [+] [|F=a,b]");
  send.cycles = parse_fields(line, "|,");
  return send;
}

LogFlags parse_log_flags(Scanner& line) {
  if (line.at_end()) return {};
  const Text word = line.word();
  const std::string hex = lower_case(word);
  const Text digits = Text(hex).substr(hex.starts_with("0x") ? 2 : 0);
  unsigned flags = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), flags, 16);
  if (error != std::errc{} || end != digits.data() + digits.size()) {
    throw InputError(fmt::format("the flags are '{}', but take a hexadecimal sum of 1, 2, 4 and 8", escaped(word)));
  }
  return {flags, std::string(line.value())};
}

// A word that is not understood is refused, because a cancel that ignored it would take more orders than were meant.
Command parse_cancel(Scanner& line) {
  constexpr Text kRemedy = "write cancel ORDNO, or cancel all [account=N] [symbol=S | product=P]";
  const Text first = line.word();
  if (first.empty()) throw InputError(fmt::format("the order number is missing; {}", kRemedy));
  if (const auto number = OrderNumber::parse(first)) return CancelOne{*number};
  if (!equal_ignoring_case(first, "all")) {
    throw InputError(fmt::format("'{}' is neither 'all' nor five letters or digits; {}", escaped(first), kRemedy));
  }
  Remote remote{"cancel all"};
  while (!line.at_end()) {
    const Text word = line.word();
    const auto [typed_key, value] = cut(word, '=');
    const std::string key = lower_case(typed_key);
    if (value.empty() || (key != "account" && key != "symbol" && key != "product")) {
      throw InputError(fmt::format("unexpected '{}'; {}", escaped(word), kRemedy));
    }
    remote.line += fmt::format(" {}={}", key, value);
  }
  return remote;
}

// Keywords go in lower case; names, symbols and order numbers go as typed.
Remote parse_remote(const std::string& verb, Scanner& line) {
  Remote remote{verb};
  bool keyword = verb == "halt" || verb == "resume" || verb == "close-only" || verb == "line";
  while (!line.at_end()) {
    const Text word = line.word();
    const std::size_t equals = word.find('=');
    const std::string key = lower_case(word.substr(0, equals));
    // A limit's value is a number or a keyword, and so is any word of that command without a key.
    const bool is_limit = verb == "limit" && key != "symbol" && key != "user";
    const std::size_t key_size = std::exchange(keyword, false) || is_limit ? word.size()
                                 : equals == Text::npos                    ? 0
                                                                           : equals;
    remote.line += ' ' + lower_case(word.substr(0, key_size)) + std::string(word.substr(key_size));
  }
  return remote;
}

ChooseAccount parse_choice_of_account(Scanner& line) {
  ChooseAccount choice;
  for (const Text word : line.words()) choice.typed.append(choice.typed.empty() ? "" : " ").append(word);
  return choice;
}

Command parse_arguments(const CommandHelp& command, Scanner& line) {
  if (command.name == "buy") return parse_order(Side::Buy, line.words());
  if (command.name == "sell") return parse_order(Side::Sell, line.words());
  if (command.name == "reprice") return parse_reprice(line.words());
  if (command.name == "reduce") return parse_reduce(line.words());
  if (command.name == "account") return parse_choice_of_account(line);
  if (command.name == "cancel") return parse_cancel(line);
  if (command.remote) return parse_remote(std::string(command.name), line);
  if (command.name == "set") return parse_set(line);
  if (command.name == "send") return parse_send(line);
  if (command.name == "batch") return Batch{parse_count(line.word(), Batch::kMaxSize, "the batch size")};
  if (command.name == "wait") return line.at_end() ? Wait{} : Wait{parse_span(line.word(), 1s, "the time-out in s")};
  if (command.name == "lf") return parse_log_flags(line);
  if (command.name == "cfg") return ShowConfig{};
  if (command.name == "help") return Help{};
  return Quit{};
}

}  // namespace

std::span<const CommandHelp> commands() { return kCommands; }

Command parse_command(std::string_view text) {
  if (text.size() > kMaxLineBytes) throw InputError(fmt::format("the line is over {} bytes long", kMaxLineBytes));
  text = without_byte_order_mark(text);
  text = trimmed(text);
  if (text.find('\0') != Text::npos) throw InputError("the line holds zero bytes; save the script as UTF-8");
  if (text.find('\r') != Text::npos) throw InputError("the line holds a lone CR; end lines with LF or CRLF");

  Scanner line(text);
  if (line.at_end()) return Nothing{};
  // An order's line spells it account=N. Refusing that here would leave the next order with the earlier account.
  const bool is_account = equal_ignoring_case(Scanner(line).word("="), "account");
  const Text word = line.word(is_account ? "=" : "");
  if (is_account) line.take('=');
  const std::string name = word == "?" ? "help" : lower_case(word);
  const auto* found = std::ranges::find(kCommands, name, &CommandHelp::name);
  if (found == kCommands.end()) throw InputError(fmt::format("unknown command '{}'; help lists them", escaped(word)));
  Command command = parse_arguments(*found, line);
  line.expect_end(trimmed(fmt::format("write {} {}", found->name, found->arguments)));
  return command;
}

client::Options parse_address(std::string_view text) {
  client::Options options;
  for (const Text part : split(text, '|')) {
    const std::size_t equals = part.find('=');
    const Text key = equals == Text::npos ? "dn" : trimmed(part.substr(0, equals));
    const Text value = trimmed(equals == Text::npos ? part : part.substr(equals + 1));
    if (trimmed(part).empty()) continue;
    if (equal_ignoring_case(key, "dn") && options.address.empty()) {
      options.address = value;
    } else if (equal_ignoring_case(key, "ClosedReopen")) {
      options.reconnect_delay = parse_span(value, 1s, "ClosedReopen");
    } else {
      throw InputError(
          fmt::format("unexpected '{}' in -a; write HOST:PORT, or dn=HOST:PORT|ClosedReopen=SECONDS", escaped(part)));
    }
  }
  return options;
}

}  // namespace ordergate::console
