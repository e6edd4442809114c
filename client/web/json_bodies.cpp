#include "client/web/json_bodies.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace ordergate::web {
namespace {

using nlohmann::json;

json object_in(std::string_view body) {
  json object = json::parse(body, nullptr, false);
  if (!object.is_object()) throw std::invalid_argument("the body must be a JSON object");
  return object;
}

std::string text_at(const json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) throw std::invalid_argument(fmt::format("{} must be text", key));
  return found->get<std::string>();
}

std::size_t count_at(const json& object, const char* key, std::size_t otherwise) {
  const auto found = object.find(key);
  if (found == object.end()) return otherwise;
  if (!found->is_number_unsigned()) throw std::invalid_argument(fmt::format("{} must be a count", key));
  return found->get<std::size_t>();
}

// A file's text in the gateway's complaint about it need not be UTF-8.
std::string to_text(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

}  // namespace

Credentials credentials_in(std::string_view body) {
  const json object = object_in(body);
  Credentials credentials{text_at(object, "user"), text_at(object, "password")};
  if (credentials.user.empty() || credentials.user.size() > 255 ||
      !is_printable(credentials.user + credentials.password)) {
    throw std::invalid_argument("a user and a password are printable ASCII, and a user has 1 to 255 characters");
  }
  return credentials;
}

// The words come one by one, so that what was typed into one field can't add a word or drop one: `halt account` with
// nothing after it must not become `halt`.
CommandLine command_in(std::string_view body) {
  const json object = object_in(body);
  const auto words = object.find("words");
  if (words == object.end() || !words->is_array() || words->empty() || !std::ranges::all_of(*words, &json::is_string))
    throw std::invalid_argument("words must be a list of texts");
  CommandLine command{.window = {count_at(object, "skip", 0), count_at(object, "take", RowWindow::kMaxRows)}};
  if (command.window.take > RowWindow::kMaxRows)
    throw std::invalid_argument(fmt::format("take may be {} at most", RowWindow::kMaxRows));
  for (const std::string& word : words->get<std::vector<std::string>>()) {
    if (word.empty() || !is_printable(word) || word.find(' ') != std::string::npos)
      throw std::invalid_argument(fmt::format("'{}' must be one word of printable ASCII", word));
    command.text += (command.text.empty() ? "" : " ") + word;
  }
  return command;
}

OrderNumber order_number_in(std::string_view body) {
  if (const auto number = OrderNumber::parse(text_at(object_in(body), "ordno"))) return *number;
  throw std::invalid_argument("ordno must be five letters or digits");
}

std::optional<WallTime> time_asked_in(std::string_view body) {
  constexpr auto kLatestMs = static_cast<std::size_t>(Nanos::max() / std::chrono::milliseconds(1));
  const std::size_t ms = count_at(object_in(body), "asked_ms", kLatestMs);
  if (ms >= kLatestMs) return std::nullopt;
  return WallTime(std::chrono::milliseconds(static_cast<std::int64_t>(ms)));
}

Response refusal(Status status, std::string_view why) { return {status, to_text({{"error", why}})}; }

Response token_response(std::string_view token) { return {Status::Ok, to_text({{"token", token}})}; }

void AnswerTables::add(std::string_view lines) {
  while (!lines.empty()) {
    const auto [line, rest] = cut(lines, '\n');
    lines = rest;
    const bool was_open = std::exchange(table_is_open_, !line.empty());
    if (line.empty()) continue;
    if (!was_open) {
      tables_.push_back({std::string(line)});
    } else if (Table& table = tables_.back(); table.count++ >= window_.skip && table.rows.size() < window_.take) {
      table.rows.emplace_back(line);
    }
  }
}

Response AnswerTables::response(bool failed, std::string_view closing) const {
  json tables = json::array();
  for (const Table& table : tables_) {
    json rows = json::array();
    for (const std::string& row : table.rows) rows.push_back(split(row, '\t'));
    tables.push_back({{"columns", split(table.columns, '\t')}, {"rows", std::move(rows)}, {"count", table.count}});
  }
  return {Status::Ok, to_text({{"failed", failed}, {"text", closing}, {"tables", std::move(tables)}})};
}

}  // namespace ordergate::web
