#include "core/protocol/fix/instrument.hpp"

#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

constexpr std::size_t kProductLetters = 3;
constexpr std::size_t kStrikeDigits = 5;
constexpr unsigned kMonths = 12;

// What a symbol such as TXFA7 or TXO23000M7 says. Futures and calls have the months A to L, and puts M to X.
struct Contract {
  std::array<char, kProductLetters> product{};
  unsigned month = 0;
  unsigned year_digit = 0;
  std::uint32_t strike = 0;  // zero for a future
  bool is_put = false;

  static std::optional<Contract> of(std::string_view symbol) noexcept {
    const bool is_option = symbol.size() == kProductLetters + kStrikeDigits + 2;
    if (!is_option && symbol.size() != kProductLetters + 2) return std::nullopt;
    const auto letter = static_cast<unsigned>(symbol[symbol.size() - 2] - 'A');
    const std::uint32_t strike = is_option ? to_number(symbol.substr(kProductLetters, kStrikeDigits)).value_or(0) : 0;
    if (letter >= (is_option ? 2 * kMonths : kMonths) || !is_digit(symbol.back()) || (is_option && strike == 0)) {
      return std::nullopt;
    }
    return Contract{{symbol[0], symbol[1], symbol[2]},
                    letter % kMonths + 1,
                    static_cast<unsigned>(symbol.back() - '0'),
                    strike,
                    letter >= kMonths};
  }

  Symbol symbol() const noexcept {
    Symbol symbol;
    char* at = std::ranges::copy(product, symbol.bytes.data()).out;
    for (std::uint32_t unit = 10'000; strike != 0 && unit != 0; unit /= 10)
      *at++ = static_cast<char>('0' + strike / unit % 10);
    *at++ = static_cast<char>('A' + month - 1 + (is_put ? kMonths : 0));
    *at = static_cast<char>('0' + year_digit);
    return symbol;
  }
};

// Zero unless it is a whole number from 1 to `most`.
std::uint32_t whole_number(std::string_view text, std::int64_t most) noexcept {
  const std::int64_t millionths = Price::parse(text).value_or(Price{}).millionths;
  const bool fits = millionths > 0 && millionths % Price::kOne == 0 && millionths / Price::kOne <= most;
  return fits ? static_cast<std::uint32_t>(millionths / Price::kOne) : 0;
}

class InstrumentReader {
 public:
  InstrumentReader(const Message& message, Request& request) noexcept
      : message_(message), request_(request), maturity_(to_month_year(message[Tag::MaturityMonthYear])) {}

  Tag run() noexcept {
    const std::string_view given = message_[Tag::Symbol];
    const std::string_view id = message_[Tag::SecurityId];
    // SecurityID may say which contract of a product it is.
    const bool is_product = given.size() == kProductLetters;
    if (!id.empty() && (given.empty() || given == "[N/A]" || (is_product && id.starts_with(given)))) {
      need(Tag::SecurityId, request_.symbol.assign(id));
    }
    read_kind();
    if (maturity_ && request_.symbol.view().size() == kProductLetters) spell(*maturity_);
    need(Tag::SecurityId, id.empty() || id == given || id == request_.symbol.view());
    compare(Contract::of(request_.symbol.view()));
    read_claims();
    return misfit_;
  }

 private:
  void read_kind() noexcept {
    Market& market = request_.claims.market;
    if (const std::string_view type = message_[Tag::SecurityType]; type == "FUT" || type == "OPT") {
      market = type == "FUT" ? Market::Futures : Market::Options;
    } else if (!type.empty()) {
      need(Tag::SecurityType, type == "MLEG" && parse_combination(request_.symbol.view()));
    }
    if (message_.has(Tag::PutOrCall)) is_put_ = to_number(message_[Tag::PutOrCall]).value_or(0) == 0;

    // A CFI code begins with F for a future, and with OC or OP for a call or a put.
    const std::string_view code = message_[Tag::CfiCode];
    if (code.empty()) return;
    const Market by_code = code[0] == 'F' ? Market::Futures : Market::Options;
    need(Tag::CfiCode, (code[0] == 'F' || code[0] == 'O') && (market == Market::Unstated || market == by_code));
    market = by_code;
    if (!code.starts_with("OC") && !code.starts_with("OP")) return;
    need(Tag::CfiCode, !is_put_ || *is_put_ == (code[1] == 'P'));
    is_put_ = code[1] == 'P';
  }

  void spell(const MonthYear& maturity) noexcept {
    const std::string_view product = request_.symbol.view();
    Contract contract{
        {product[0], product[1], product[2]}, maturity.month, maturity.year % 10, strike(), is_put_.value_or(false)};
    // These two have a product for each week, such as TX1 and MX1. The third week's contract is the monthly one.
    if (maturity.week != 0 && maturity.week != '3' && (product == "TXO" || product == "MXF"))
      contract.product.back() = maturity.week;
    const Market market = request_.claims.market;
    if (market == Market::Options || (market == Market::Unstated && (is_put_ || has_strike()))) {
      need(Tag::PutOrCall, is_put_.has_value());
      need(Tag::StrikePrice, contract.strike != 0);
    } else {
      contract.strike = 0;
      contract.is_put = false;
    }
    if (misfit_ == Tag{}) request_.symbol = contract.symbol();
  }

  void compare(const std::optional<Contract>& contract) noexcept {
    if (maturity_) need(Tag::MaturityMonthYear, contract && is_of(*contract, *maturity_));
    if (is_put_) {
      need(message_.has(Tag::PutOrCall) ? Tag::PutOrCall : Tag::CfiCode,
           contract && contract->strike != 0 && contract->is_put == *is_put_);
    }
    if (has_strike()) need(Tag::StrikePrice, contract && has_strike_of(*contract));
  }

  // The five digits imply up to two decimals, as for stock options. Those of the index options imply none.
  bool has_strike_of(const Contract& contract) const noexcept {
    const std::int64_t strike = Price::parse(message_[Tag::StrikePrice]).value_or(Price{}).millionths;
    const std::int64_t digits = contract.strike * Price::kOne;
    const bool is_index = contract.product[0] == 'T' && contract.product[1] == 'X';
    return digits != 0 && (strike == digits || (!is_index && (strike == digits / 10 || strike == digits / 100)));
  }

  // A symbol has one digit of its year. That stands for a year from last year on.
  bool is_of(const Contract& contract, const MonthYear& maturity) const noexcept {
    using namespace std::chrono;
    const int years_ahead =
        static_cast<int>(maturity.year) - int{year_month_day(floor<days>(request_.first_sent)).year()};
    const char last_letter = contract.product.back();
    const bool in_week = maturity.week == 0 || maturity.week == (is_digit(last_letter) ? last_letter : '3');
    return contract.month == maturity.month && contract.year_digit == maturity.year % 10 && in_week &&
           years_ahead >= -1 && years_ahead < 9;
  }

  void read_claims() noexcept {
    const std::uint32_t by_month = maturity_ ? maturity_->date : 0;
    const std::uint32_t last_day = to_date(message_[Tag::MaturityDate]).value_or(by_month);
    need(Tag::MaturityDate, by_month == 0 || by_month == last_day);
    request_.claims.last_day = TradeDate{last_day};
    if (!is_set(Tag::ContractMultiplier)) return;
    request_.claims.multiplier = whole_number(message_[Tag::ContractMultiplier], kMaxNumber);
    need(Tag::ContractMultiplier, request_.claims.multiplier != 0);
  }

  // Some engines write a zero for none.
  bool is_set(Tag tag) const noexcept { return message_.has(tag) && Price::parse(message_[tag]) != Price{}; }
  bool has_strike() const noexcept { return is_set(Tag::StrikePrice); }
  std::uint32_t strike() const noexcept { return whole_number(message_[Tag::StrikePrice], 99'999); }

  void need(Tag tag, bool fits) noexcept {
    if (!fits && misfit_ == Tag{}) misfit_ = tag;
  }

  const Message& message_;
  Request& request_;
  std::optional<MonthYear> maturity_;
  std::optional<bool> is_put_;
  Tag misfit_{};
};

}  // namespace

Tag read_instrument(const Message& message, Request& request) noexcept {
  return InstrumentReader(message, request).run();
}

}  // namespace ordergate::fix
