// TAIFEX's product files: P08 lists the contracts, P09 the products and P11 the price limits. A record may be
// followed by LF or CRLF. A file is taken whole or not at all: an empty, cut-off or misaligned one, or one that lists
// something twice, throws std::runtime_error with the file's name, the record's number and the field.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ordergate::tmp {

// A record of P08.
struct ListedContract {
  std::string symbol;
  int decimals = 0;         // the decimal locator
  std::int64_t strike = 0;  // scaled by 10^strike_decimals; 0 for a future
  int strike_decimals = 4;  // P08 writes every strike with four, however many the symbol shows
  char put_or_call = ' ';   // 'C', 'P', or ' ' for a future
  std::chrono::sys_days first_day;
  std::chrono::sys_days last_day;
  std::int64_t reference_price = 0;  // scaled by 10^decimals; 0 if there is none
  std::string kind;                  // the product's code, which is the symbol's first three characters
  int largest_market_order = 0;      // in lots; 0 if there is none
  int flow_group = 0;
  int pseq = 0;  // the contract's number in messages with numeric symbols
};

// A record of P09.
struct ListedProduct {
  std::string code;
  std::int64_t multiplier_e4 = 0;  // the contract's size times 10,000
  char state = 'N';                // 'N' normal, 'P' suspended, 'U' upcoming
  char currency = '1';             // '1' TWD, '2' USD, '4' JPY, '8' CNY, and others
  int decimals = 0;
};

// A record of P11. The limits are those of the widest level, scaled as the contract's prices in P08 are.
struct ListedLimits {
  std::string symbol;
  std::int64_t upper = 0;  // 0 if the record has no level
  std::int64_t lower = 0;  // likewise
};

std::vector<ListedContract> parse_p08(std::string_view bytes, const std::string& file_name);
std::vector<ListedProduct> parse_p09(std::string_view bytes, const std::string& file_name);
std::vector<ListedLimits> parse_p11(std::string_view bytes, const std::string& file_name);

}  // namespace ordergate::tmp
