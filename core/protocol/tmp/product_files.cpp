#include "core/protocol/tmp/product_files.hpp"

#include <algorithm>
#include <bitset>
#include <stdexcept>
#include <unordered_map>

#include "core/base/text.hpp"

namespace ordergate::tmp {
namespace {

constexpr std::size_t kSymbolBytes = 10;
constexpr std::size_t kProductCodeBytes = 3;
constexpr int kFirstYear = 1990;  // before the exchange opened
constexpr std::string_view kProductKinds = "IRBCSE";

// Reads a file's fields in order, and knows which record and field it is in when one is wrong.
class FieldReader {
 public:
  FieldReader(std::string_view bytes, std::string_view file_name) : rest_(bytes), file_name_(file_name) {
    if (bytes.empty()) throw std::runtime_error(std::string(file_name) + " is empty");
  }

  bool next_record() {
    if (record_ != 0 && rest_.starts_with("\r\n")) rest_.remove_prefix(1);
    if (record_ != 0 && rest_.starts_with('\n')) rest_.remove_prefix(1);
    ++record_;
    return !rest_.empty();
  }

  // Any bytes but a line end, which would mean that the record is too short.
  std::string_view bytes(std::string_view field, std::size_t size) {
    field_ = field;
    value_ = rest_.substr(0, size);
    if (value_.size() < size) fail("the file is cut off in the " + std::string(field));
    if (value_.find('\n') != std::string_view::npos || value_.find('\r') != std::string_view::npos) {
      fail("the line ends early, in the " + std::string(field));
    }
    rest_.remove_prefix(size);
    return value_;
  }

  // What a record is about, without its padding. No two records of a file may have the same.
  std::string_view key(std::string_view field, std::size_t size) {
    const std::string_view padded = bytes(field, size);
    const std::string_view name = padded.substr(0, padded.find_last_not_of(' ') + 1);
    if (name.size() < kProductCodeBytes || !is_printable(name) || name.find(' ') != std::string_view::npos) {
      refuse("at least three printable characters, padded with spaces on the right");
    }
    const auto [first, is_new] = record_of_key_.emplace(name, record_);
    if (!is_new) fail(std::string(name) + " is listed twice; the first is record " + std::to_string(first->second));
    return name;
  }

  std::int64_t number(std::string_view field, std::size_t digits) {
    std::int64_t value = 0;
    for (const char c : bytes(field, digits)) {
      if (c < '0' || c > '9') refuse(digits == 1 ? "a digit" : std::to_string(digits) + " digits");
      value = value * 10 + (c - '0');
    }
    return value;
  }

  int small_number(std::string_view field, std::size_t digits) { return static_cast<int>(number(field, digits)); }

  char one_of(std::string_view field, std::string_view allowed) {
    const char value = bytes(field, 1)[0];
    if (allowed.find(value) == std::string_view::npos) refuse("one of the characters '" + std::string(allowed) + "'");
    return value;
  }

  // For a field whose values are not all known.
  char character(std::string_view field) {
    if (!is_printable(bytes(field, 1))) refuse("a printable character");
    return value_[0];
  }

  std::chrono::sys_days date(std::string_view field) {
    using namespace std::chrono;
    const auto digits = static_cast<unsigned>(number(field, 8));
    const year_month_day date(year(static_cast<int>(digits / 10'000)), month(digits / 100 % 100), day(digits % 100));
    if (!date.ok() || date.year() < year(kFirstYear)) refuse("a date, as yyyymmdd");
    return date;
  }

  // Refuses the field that was read last.
  [[noreturn]] void refuse(const std::string& wanted) const {
    fail("the " + std::string(field_) + " is '" + escaped(value_) + "', but must be " + wanted);
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw std::runtime_error(std::string(file_name_) + ": record " + std::to_string(record_) + ": " + problem);
  }

 private:
  std::string_view rest_;
  std::string_view file_name_;
  std::size_t record_ = 0;
  std::string_view field_;
  std::string_view value_;
  std::unordered_map<std::string_view, std::size_t> record_of_key_;
};

ListedContract read_contract(FieldReader& in, std::vector<bool>& taken_pseqs) {
  ListedContract contract;
  contract.symbol = in.key("symbol", kSymbolBytes);
  contract.kind = contract.symbol.substr(0, kProductCodeBytes);
  const int yyyymm = in.small_number("delivery month", 6);
  if (yyyymm / 100 < kFirstYear || yyyymm % 100 < 1 || yyyymm % 100 > 12) in.refuse("a month, as yyyymm");
  contract.strike = in.number("strike", 9);
  contract.put_or_call = in.one_of("call or put flag", "CP ");
  if ((contract.put_or_call == ' ') != (contract.strike == 0)) {
    in.refuse(contract.strike == 0 ? "blank, because there is no strike" : "C or P, because there is a strike");
  }
  contract.first_day = in.date("first day");
  contract.last_day = in.date("last day");
  if (contract.last_day < contract.first_day) in.refuse("on or after the first day");
  contract.reference_price = in.number("reference price", 9);
  in.one_of("kind", kProductKinds);
  in.one_of("quote flag", "YN");
  contract.decimals = in.small_number("decimal locator", 1);
  contract.pseq = in.small_number("Pseq", 5);
  const auto pseq = static_cast<std::size_t>(contract.pseq);
  if (pseq != 0 && taken_pseqs[pseq]) in.refuse("different from every other record's");
  taken_pseqs[pseq] = true;
  contract.flow_group = in.small_number("flow group", 2);
  in.date("final settlement day");
  in.number("strike's decimal locator", 1);
  contract.largest_market_order = in.small_number("largest market order", 3);
  in.bytes("filler", 87);
  return contract;
}

ListedProduct read_product(FieldReader& in) {
  ListedProduct product;
  product.code = in.key("product code", 4);
  in.bytes("name", 30);
  in.bytes("stock code", 6);
  in.one_of("kind", kProductKinds);
  product.multiplier_e4 = in.number("multiplier", 11);
  product.state = in.one_of("state", "NPU");
  product.currency = in.character("currency");
  in.number("strike's decimal locator", 1);
  product.decimals = in.small_number("decimal locator", 1);
  in.one_of("quote flag", "YN");
  in.date("first day");
  in.character("block trade flag");
  in.one_of("expiry type", "SW");
  in.character("underlying");
  in.number("closing group", 2);
  in.one_of("session", "01");
  in.bytes("filler", 29);
  return product;
}

struct LimitFields {
  std::string_view count;
  std::string_view level;
  std::string_view price;
};

// The lowest and the highest price among one side's levels, or zeros if it has none.
std::pair<std::int64_t, std::int64_t> read_levels(FieldReader& in, const LimitFields& fields) {
  std::pair<std::int64_t, std::int64_t> range;
  std::bitset<100> seen;
  for (int left = in.small_number(fields.count, 2); left > 0; --left) {
    const auto level = static_cast<std::size_t>(in.number(fields.level, 2));
    if (seen[level]) in.refuse("different from the levels before it");
    const std::int64_t price = in.number(fields.price, 9);
    range = {seen.none() ? price : std::min(range.first, price), std::max(range.second, price)};
    seen[level] = true;
  }
  return range;
}

ListedLimits read_limits(FieldReader& in) {
  ListedLimits limits;
  limits.symbol = in.key("symbol", kSymbolBytes);
  limits.upper = read_levels(in, {"count of upper limits", "level of an upper limit", "upper limit"}).second;
  limits.lower = read_levels(in, {"count of lower limits", "level of a lower limit", "lower limit"}).first;
  if (limits.upper != 0 && limits.lower > limits.upper) in.fail("the lower limit is above the upper limit");
  return limits;
}

}  // namespace

std::vector<ListedContract> parse_p08(std::string_view bytes, const std::string& file_name) {
  constexpr std::size_t kRecordBytes = 160;
  std::vector<ListedContract> contracts;
  contracts.reserve(bytes.size() / kRecordBytes);
  std::vector<bool> taken_pseqs(100'000);
  for (FieldReader in(bytes, file_name); in.next_record();) contracts.push_back(read_contract(in, taken_pseqs));
  return contracts;
}

std::vector<ListedProduct> parse_p09(std::string_view bytes, const std::string& file_name) {
  std::vector<ListedProduct> products;
  for (FieldReader in(bytes, file_name); in.next_record();) products.push_back(read_product(in));
  return products;
}

std::vector<ListedLimits> parse_p11(std::string_view bytes, const std::string& file_name) {
  std::vector<ListedLimits> limits;
  for (FieldReader in(bytes, file_name); in.next_record();) limits.push_back(read_limits(in));
  return limits;
}

}  // namespace ordergate::tmp
