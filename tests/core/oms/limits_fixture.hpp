// A Desk for tests of the limits, which gives each verdict in the words of its reject.
#pragma once

#include <gtest/gtest.h>

#include "tests/core/oms/desk.hpp"

namespace ordergate::oms {

inline Price price_of(std::string_view text) { return Price::parse(text).value(); }

class LimitsFixture : public testing::Test, public Desk {
 protected:
  using Desk::Desk;

  void set(Limit limit, std::int64_t value) {
    limits.defaults[limit] = value;
    reload();
  }

  // Each is empty if the request passes.
  std::string verdict(Side side, std::uint16_t lots, Price price = at(100)) {
    return describe(check(terms_of(side, lots, price)));
  }
  std::string verdict(Side side, std::uint16_t lots, InstrumentIndex instrument) {
    return describe(check(terms_of(side, lots), kFirst, instrument));
  }
  std::string verdict(const Order& order, Price price) {
    return describe(risk.check_reprice(order, PriceType::Limit, price));
  }

  void hold(std::int64_t lots, InstrumentIndex instrument = kBig) {
    exposure.add_to_position(*exposure.find_or_add(kFirst, instrument), lots);
  }
};

}  // namespace ordergate::oms
