// The cells of a clearing file, as brokers' systems and spreadsheets spell them. Each function throws
// std::invalid_argument with the end of a sentence, such as "is not a side", rather than guess.
#pragma once

#include "core/base/order_number.hpp"
#include "core/base/order_terms.hpp"

namespace ordergate::analyser {

AccountId account_in(std::string_view cell);
Symbol symbol_in(std::string_view cell);
Side side_in(std::string_view cell);
OrderNumber order_number_in(std::string_view cell);
// `decimal_mark` is '.', ',' or zero if the user hasn't said.
Price price_in(std::string_view cell, char decimal_mark);
std::int64_t lots_in(std::string_view cell, char decimal_mark);
// `format` is strptime's, or empty.
TradeDate date_in(std::string_view cell, const std::string& format);

}  // namespace ordergate::analyser
