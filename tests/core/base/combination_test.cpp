// The spelling of combinations: each form that TAIFEX trades, and the usual mistakes.
#include "core/base/combination.hpp"

#include <gtest/gtest.h>

#include "core/base/reject_symbol.hpp"

namespace ordergate {
namespace {

// What a buy trades, as in "-TXFA7 +TXFB7".
std::string bought(std::string_view symbol, Side side = Side::Buy) {
  const auto combination = parse_combination(symbol);
  if (!combination) return "nothing";
  const auto leg = [&](std::size_t place) {
    return (leg_sides(combination->kind, side)[place] == Side::Buy ? "+" : "-") +
           std::string(combination->legs[place].view());
  };
  return leg(0) + ' ' + leg(1);
}

std::string corrected(std::string_view text) {
  auto guess = guess_combination(text);
  if (!guess) return "nothing";
  if (has_legs_reversed(*guess)) std::swap(guess->legs[0], guess->legs[1]);
  return std::string(spelling_of(guess->kind, guess->legs[0].view(), guess->legs[1].view()).view());
}

TEST(Combination, EachKind_HasItsLegsAndSides) {
  EXPECT_EQ(bought("TXFA7/B7"), "-TXFA7 +TXFB7");
  EXPECT_EQ(bought("MX1A7/MXFA7"), "-MX1A7 +MXFA7");
  EXPECT_EQ(bought("TXO23100/23000A7"), "-TXO23100A7 +TXO23000A7");
  EXPECT_EQ(bought("TXO23000/23100M7"), "-TXO23000M7 +TXO23100M7");
  EXPECT_EQ(bought("TXO23000M7/N7"), "-TXO23000M7 +TXO23000N7");
  EXPECT_EQ(bought("TX123000A7/TXOA7"), "-TX123000A7 +TXO23000A7");
  EXPECT_EQ(bought("TXO23000A7:M7"), "+TXO23000A7 +TXO23000M7");
  EXPECT_EQ(bought("TXO23100A7:22900M7"), "+TXO23100A7 +TXO22900M7");
  EXPECT_EQ(bought("TXO23000A7-M7"), "-TXO23000A7 +TXO23000M7");
  EXPECT_EQ(bought("TXO23000A7-M7", Side::Sell), "+TXO23000A7 -TXO23000M7");
  EXPECT_EQ(bought("TXO23000A7:M7", Side::Sell), "-TXO23000A7 -TXO23000M7");
}

TEST(Combination, Calendar_CrossesTheYearAndTheDecade) {
  EXPECT_EQ(bought("TXFL6/A7") + ' ' + bought("TXFL9/C0"), "-TXFL6 +TXFA7 -TXFL9 +TXFC0");
  EXPECT_EQ(corrected("TXFA7/L6") + ' ' + corrected("TXFC0/L9"), "TXFL6/A7 TXFL9/C0");
}

TEST(Combination, OtherSpelling_IsNotParsed_ButLeadsToTheRightOne) {
  for (const auto& [typed, right] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"TXFA7/TXFB7", "TXFA7/B7"},
           {"txfa7 / b7", "TXFA7/B7"},
           {"TXFA7-B7", "TXFA7/B7"},
           {"TXFB7/A7", "TXFA7/B7"},
           {"TXO23000/23100A7", "TXO23100/23000A7"},
           {"TXO23100/23000M7", "TXO23000/23100M7"},
           {"TXO23100A7/TXO23000A7", "TXO23100/23000A7"},
           {"TXO23100A7/23000", "TXO23100/23000A7"},
           {"TXO23000B7/A7", "TXO23000A7/B7"},
           {"TX123000A7/TXO23000A7", "TX123000A7/TXOA7"},
           {"TXO23000A7:23000M7", "TXO23000A7:M7"},
           {"TXO23000M7:A7", "TXO23000A7:M7"},
           {"TXO22900M7:23100A7", "TXO23100A7:22900M7"},
           {"TXO23000M7-TXO23000A7", "TXO23000A7-M7"}}) {
    EXPECT_EQ(bought(typed), "nothing") << typed;
    EXPECT_EQ(corrected(typed), right);
    EXPECT_NE(bought(right), "nothing") << right;
  }
}

TEST(Combination, WhatTheExchangeDoesNotTrade_HasNoGuess) {
  for (const char* typed : {"TXFA7/", "TXFA7/B", "TXFA7/A7", "TXFA7:B7", "TXFA7/N7", "TXFA7/B7/C7", "TXFA7/23000B7",
                            "TXO23000A7/23100B7", "TXO23000A7/M7", "TXO23000A7:N7", "TXO23000A7:B7", "TXO23000/23100",
                            "TXO23000A7-23100M7", "TXO23000/23000A7", "TX123000A7:TXOM7", "TXO23000A7/Y7"}) {
    EXPECT_EQ(corrected(typed), "nothing") << typed;
    EXPECT_TRUE(looks_like_combination(typed)) << typed;
  }
  for (const char* typed : {"", "/", "TXFA7", "TXO23000A7", "NO-SUCH", "A7/B7", "TXF/A7", "2330  SFA7/B7"}) {
    EXPECT_FALSE(looks_like_combination(typed) || guess_combination(typed)) << typed;
  }
}

TEST(Combination, Price_IsTheSecondLegLessTheFirst_OrTheirSum) {
  const LegPrices legs{Price::from_scaled(2305, 1), Price::from_scaled(218, 0)};
  EXPECT_EQ(to_string(combined_price(CombinationKind::Conversion, legs)), "-12.5");
  EXPECT_EQ(to_string(combined_price(CombinationKind::Strangle, legs)), "448.5");
}

TEST(RejectNamingASymbol, ShowsTheLongestWhole) {
  EXPECT_EQ(describe(reject_naming(RejectCode::CombinationSpelling, "TXO23100A7:22900M7")),
            "the exchange spells this combination TXO23100A7:22900M7");
  EXPECT_EQ(describe(reject_naming(RejectCode::UnknownLeg, "TXO23000M7")),
            "the leg TXO23000M7 is not among the gateway's instruments");
}

}  // namespace
}  // namespace ordergate
