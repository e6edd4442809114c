#include "analyser/books/cursor.hpp"

#include <stdexcept>

namespace ordergate::analyser {
namespace {

// The digits are zeros to begin with.
template <std::uint32_t Base>
void put_digits(std::span<char> digits, std::uint32_t value) {
  for (std::size_t i = digits.size(); value != 0 && i-- > 0; value /= Base)
    digits[i] = "0123456789abcdef"[value % Base];
}

}  // namespace

Cursor Cursor::of(TradeDate log_day, const journal::Record& event, std::uint8_t leg) {
  return {log_day, event.as<journal::Event>().number, leg, journal::crc32c(event.fields)};
}

Cursor::Text Cursor::text() const {
  Text text;
  std::string_view("00000000-0000000000-0-00000000").copy(text.data(), text.size());
  put_digits<10>({text.data(), 8}, raw(log_day));
  put_digits<10>({&text[9], 10}, raw(report));
  put_digits<10>({&text[20], 1}, leg);
  put_digits<16>({&text[22], 8}, checksum);
  return text;
}

Cursor Cursor::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '-');
  const auto number = [&](std::size_t part, int base) {
    std::uint32_t value = 0;
    if (part < parts.size()) std::from_chars(parts[part].begin(), parts[part].end(), value, base);
    return value;
  };
  const Cursor cursor{TradeDate{number(0, 10)}, ReportNumber{number(1, 10)}, static_cast<std::uint8_t>(number(2, 10)),
                      number(3, 16)};
  if (std::ranges::equal(cursor.text(), text)) return cursor;
  throw std::runtime_error("'" + escaped(text) + "' is not a cursor; give the last cell of a row of fills, such as " +
                           "20270104-0000000017-0-9f3a0c11");
}

}  // namespace ordergate::analyser
