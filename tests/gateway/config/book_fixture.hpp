// The demo configuration with files of reference data in a scratch folder, read at a fixed time.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "gateway/config/config.hpp"
#include "tests/support/files.hpp"

namespace ordergate::gateway {

// One contract in P08 and P11. Its prices are scaled by its decimals.
struct Listed {
  std::string symbol;
  int reference = 23'000;
  int lower = 20'700;
  int upper = 25'300;
  int decimals = 0;
  int last_day = 2027'01'20;
  int strike = 0;
  char put_or_call = ' ';

  std::string p08() const {
    return fmt::format("{:10}{}{:09}{}20261001{}{:09}IY{}0000001{}0010{:87}", symbol, last_day / 100, strike * 10'000,
                       put_or_call, last_day, reference, decimals, last_day, "");
  }
  std::string p11() const { return fmt::format("{:10}0101{:09}0101{:09}", symbol, upper, lower); }
};

inline std::string p09_record(std::string_view code, std::int64_t multiplier_e4, char state = 'N') {
  return fmt::format("{:4}{:36}I{:011}{}100Y20000101YSS010{:29}", code, "", multiplier_e4, state, "");
}

inline Price price(std::string_view text) { return Price::parse(text).value(); }

// In January 2027. The 4th is a Monday.
constexpr WallTime in_taipei(int day, std::chrono::minutes time) {
  return std::chrono::sys_days(std::chrono::January / day / 2027) + time - std::chrono::hours(8);
}

class BookFixture : public testing::Test {
 protected:
  using Sets = std::vector<std::string>;

  // `system` is the files' suffix, such as 20. From now on only the files list instruments, unless a test types some.
  void list(int system, const std::vector<Listed>& contracts, const std::string& p09 = {}) {
    std::string p08;
    std::string p11;
    for (const Listed& contract : contracts) {
      p08 += contract.p08();
      p11 += contract.p11();
    }
    test::write_file(dir / fmt::format("P08.{}", system), p08);
    test::write_file(dir / fmt::format("P11.{}", system), p11);
    if (!p09.empty()) test::write_file(dir / fmt::format("P09.{}", system), p09);
    common = {"product_files=" + dir.path().string(), "instruments=[]"};
  }

  // The override that names a new CSV file, for "instruments" or "accounts".
  std::string csv(const std::string& list_name, std::string_view content) const {
    test::write_file(dir / (list_name + ".csv"), content);
    return fmt::format("{}_file={}", list_name, (dir / (list_name + ".csv")).string());
  }

  ConfigSource source(const Sets& sets) const {
    ConfigSource result{test::source_dir() / "config/gateway.yaml", common};
    result.overrides.insert(result.overrides.end(), sets.begin(), sets.end());
    return result;
  }

  // Throws a stored fault too.
  void read(const Sets& sets = {}) {
    trading = read_config(source(sets), now).trading;
    if (trading.reference == nullptr) throw std::runtime_error(trading.fault);
  }

  std::string refusal(const Sets& sets = {}) try {
    read(sets);
    return "accepted";
  } catch (const std::runtime_error& error) {
    return error.what();
  }

  const ReferenceData& reference() const { return *trading.reference; }
  oms::InstrumentIndex index(std::string_view symbol) const {
    return reference().directory.find_instrument(symbol).value();
  }
  const oms::Instrument& instrument(std::string_view symbol) const { return reference().directory[index(symbol)]; }
  const oms::InstrumentRules& rules(std::string_view symbol) const {
    return reference().limits.instruments[raw(index(symbol))];
  }
  std::vector<std::string> symbols() const {
    std::vector<std::string> names;
    for (const oms::Instrument& each : reference().directory.instruments()) names.emplace_back(each.symbol.view());
    return names;
  }

  test::TempDir dir;
  Sets common;
  WallTime now = in_taipei(4, std::chrono::hours(9));
  TradingConfig trading;
};

}  // namespace ordergate::gateway
