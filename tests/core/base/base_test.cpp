#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "core/base/byte_queue.hpp"
#include "core/base/fields.hpp"
#include "core/base/fixed_queue.hpp"
#include "core/base/histogram.hpp"
#include "core/base/keyed_pool.hpp"
#include "core/base/order_number.hpp"
#include "core/base/order_terms.hpp"
#include "core/base/reject.hpp"

namespace ordergate {
namespace {

static_assert(!std::is_aggregate_v<Price> && !std::is_constructible_v<Price, int>, "a bare number has no unit");

TEST(Price, PlainDecimals_AreExactAndPrintWithoutTrailingZeros) {
  struct Case {
    std::string_view typed;
    std::int64_t millionths;
    std::string_view printed;
  };
  for (const Case& each : {Case{"8000", 8'000'000'000, "8000"},
                           {"109.250", 109'250'000, "109.25"},
                           {"-0.000001", -1, "-0.000001"},
                           {"+.5", 500'000, "0.5"},
                           {"007.", 7'000'000, "7"},
                           {"-0", 0, "0"},
                           {"1.1000000000", 1'100'000, "1.1"},
                           {"2147483647.999999", 2'147'483'647'999'999, "2147483647.999999"}}) {
    EXPECT_EQ(Price::parse(each.typed), Price::from_millionths(each.millionths)) << each.typed;
    EXPECT_EQ(to_string(Price::from_millionths(each.millionths)), each.printed);
  }
  EXPECT_EQ(to_string(Price::from_millionths(INT64_MIN)), "-9223372036854.775808");
}

TEST(Price, AnythingElse_IsRefused) {
  for (const char* text : {"", ".", "-", "abc", "8,000", "1e3", "1.2.3", " 1", "1 ", "--1", "+-1", "1.-5", "0x10",
                           ".nan", "0.0000001", "2147483648", "4294975296"}) {
    EXPECT_FALSE(Price::parse(text)) << text;
  }
}

TEST(Price, Scaling_NeverRoundsOrWraps) {
  EXPECT_EQ(Price::parse("-109.25")->scaled(2), -10925);
  EXPECT_EQ(Price::parse("21474836.47")->scaled(2), INT32_MAX);
  EXPECT_FALSE(Price::parse("21474836.48")->scaled(2));
  EXPECT_FALSE(Price::parse("109.25")->scaled(1));
  EXPECT_EQ(Price::from_scaled(INT32_MIN, 0).millionths, -2'147'483'648'000'000);
}

TEST(OrderNumber, CountsThroughDigitsCapitalsAndSmallLetters) {
  const std::map<std::string_view, std::string_view> next{
      {"A0009", "A000A"}, {"A000Z", "A000a"}, {"A000z", "A0010"}, {"Azzzz", "B0000"}};
  for (const auto& [number, following] : next) {
    EXPECT_EQ(OrderNumber::from_rank(OrderNumber::parse(number)->rank() + 1).view(), following);
  }
  EXPECT_EQ(OrderNumber::from_rank(0).view(), "00000");
  EXPECT_EQ(OrderNumber::parse("zzzzz")->rank(), OrderNumber::kCount - 1);
}

TEST(OrderNumber, OnlyFiveLettersOrDigits_Parse) {
  for (const char* text : {"", "A000", "A00000", "A00 0", "A000/", "A000:", "A000@", "A000[", "A000`", "A000{"}) {
    EXPECT_FALSE(OrderNumber::parse(text)) << text;
  }
  EXPECT_EQ(OrderNumber{}.view(), "");
  EXPECT_FALSE(OrderNumber{}.valid());
}

TEST(Text, Integers_AreWholeDecimalAndInRange) {
  EXPECT_EQ(parse_integer<int>("0050"), 50);
  EXPECT_EQ(parse_integer<int>("+7"), 7);
  EXPECT_EQ(parse_integer<int>("-7"), -7);
  EXPECT_EQ(parse_integer<std::uint16_t>("65535"), 65535);
  for (const char* text : {"", "+", "65536", "-1", "1O0", "1.0", " 1", "1 ", "0x10", "++1"}) {
    EXPECT_FALSE(parse_integer<std::uint16_t>(text)) << text;
  }
  EXPECT_FALSE(parse_integer<int>("+-1"));
}

TEST(Text, Escaping_LeavesOnlyPrintableAscii) {
  EXPECT_EQ(escaped(std::string_view("a ~\n\x1b[2J\x7f\xff\0", 11)), R"(a ~\x0a\x1b[2J\x7f\xff\x00)");
}

TEST(Text, TrimSplitAndCompare) {
  EXPECT_EQ(trimmed(" \ta b\r\n"), "a b");
  EXPECT_EQ(trimmed(" \r\n"), "");
  EXPECT_EQ(split("a,,b,", ','), (std::vector<std::string_view>{"a", "", "b", ""}));
  EXPECT_TRUE(equal_ignoring_case("Busy", "bUSY"));
  EXPECT_FALSE(equal_ignoring_case("busy", "bus"));
}

TEST(FixedText, IsNeverCut_AndStrayBytesAreInvalid) {
  EXPECT_EQ(FixedText<3>::from("abc")->view(), "abc");
  EXPECT_FALSE(FixedText<3>::from("abcd"));
  EXPECT_FALSE(FixedText<3>::from("a\n"));
  EXPECT_TRUE(FixedText<3>::from("a")->valid());
  EXPECT_FALSE((FixedText<3>{{'a', '\0', 'b'}}.valid()));
  EXPECT_FALSE((FixedText<3>{{'\0', '\0', 'b'}}.valid()));
  EXPECT_FALSE((FixedText<3>{{'a', 'b', '\x7f'}}.valid()));
  EXPECT_FALSE((FixedText<3>{{'\x80'}}.valid()));
  EXPECT_TRUE((FixedText<3>{{' ', '~', 'z'}}.valid()));
  EXPECT_TRUE(FixedText<3>{}.valid());
  EXPECT_FALSE((FixedText<3>{{'\x1b'}}.valid()));
}

// With each byte in each place after each length of text, against the plain definitions.
template <std::size_t N>
void expect_words_agree_with_bytes() {
  for (std::size_t size = 0; size <= N; ++size) {
    const auto plain = FixedText<N>::from(std::string(size, 'x')).value();
    for (std::size_t place = 0; place < N; ++place) {
      for (const char c : {'\0', '\x01', '\x1f', ' ', 'x', '~', '\x7f', '\x80', '\x81', '\xff'}) {
        FixedText<N> text = plain;
        text.bytes[place] = c;
        const std::string_view all(text.bytes.data(), N);
        const std::string_view before_zero = all.substr(0, all.find('\0'));
        ASSERT_EQ(text.view(), before_zero);
        ASSERT_EQ(text.valid(),
                  is_printable(before_zero) && all.find_first_not_of('\0', before_zero.size()) == all.npos);
        ASSERT_EQ(text == plain, text.bytes == plain.bytes);
      }
    }
  }
}

TEST(FixedText, TakenByTheWord_GivesWhatItsBytesSay) {
  static_assert(FixedText<10>::from("123456789")->view() == "123456789" && FixedText<10>::from("123456789")->valid());
  expect_words_agree_with_bytes<3>();
  expect_words_agree_with_bytes<10>();
  expect_words_agree_with_bytes<16>();
  expect_words_agree_with_bytes<40>();
}

TEST(Fields, MissingBytesReadAsZero_AndExtraOnesAreIgnored) {
  EXPECT_EQ(fields_from<std::uint32_t>("\x01\x02"), 0x0201U);
  EXPECT_EQ(fields_from<std::uint16_t>("\x01\x02\x03"), 0x0201U);
  EXPECT_EQ(fields_from<OrderTerms>("").position_effect, '\0');
}

TEST(ByteQueue, ReusesConsumedRoom_AndAppendsAllOrNothing) {
  ByteQueue queue(8);
  ASSERT_TRUE(queue.append("abcdef"));
  EXPECT_FALSE(queue.append("ghi"));
  EXPECT_EQ(queue.view(), "abcdef");
  queue.consume(4);
  ASSERT_TRUE(queue.append("ghijkl"));
  EXPECT_EQ(queue.view(), "efghijkl");
  EXPECT_TRUE(queue.prepare(1).empty());
}

TEST(FixedQueue, KeepsOrderAcrossTheWrap) {
  FixedQueue<int> queue(3);
  queue.push(0);
  queue.push(1);
  for (int item = 2; item < 10; ++item, queue.pop()) {
    queue.push(item);
    ASSERT_TRUE(queue.full());
    EXPECT_EQ((std::array{queue[0], queue[1], queue[2]}), (std::array{item - 2, item - 1, item}));
  }
}

TEST(KeyedPool, AgreesWithAMap_WhenHashesCollide) {
  struct Item {
    std::uint32_t key = 0;
    std::uint32_t next_in_pool = 0;
  };
  KeyedPool<Item> pool(20);
  std::map<std::uint32_t, Item*> expected;
  std::mt19937 random(1);
  int refused = 0;
  for (int turn = 0; turn < 5000; ++turn) {
    const auto key = static_cast<std::uint32_t>(random() % 40);
    Item* const found = pool.find(key % 3, [&](const Item& item) { return item.key == key; });
    ASSERT_EQ(found, expected.contains(key) ? expected[key] : nullptr);
    if (found != nullptr) {
      pool.erase(key % 3, *found);
      expected.erase(key);
    } else if (Item* const added = pool.insert(key % 3, {key})) {
      expected[key] = added;
    } else {
      ASSERT_EQ(expected.size(), 20U);
      ++refused;
    }
    ASSERT_EQ(pool.size(), expected.size());
  }
  EXPECT_GT(refused, 0);
}

TEST(Percentile, IsTheFloorOfCountTimesP) {
  EXPECT_EQ(kP50.index(1), 0U);
  EXPECT_EQ(kP99.index(60), 59U);
  EXPECT_EQ(kP999.index(1000), 999U);
  EXPECT_EQ(kP9999.index(100'000'000), 99'990'000U);
}

TEST(Histogram, IsAtMostAThirtySecondAboveTheTruth_AtEveryScale) {
  std::mt19937_64 random(1);
  for (unsigned bits = 1; bits <= 62; ++bits) {
    Histogram histogram;
    std::vector<std::int64_t> spans(500);
    for (std::int64_t& span : spans) histogram.add(Nanos(span = static_cast<std::int64_t>(random() >> (64 - bits))));
    std::ranges::sort(spans);
    for (const Percentile& percentile : kPercentiles) {
      const std::int64_t truth = spans[percentile.index(spans.size())];
      EXPECT_GE(histogram.at(percentile).count(), truth);
      EXPECT_LE(histogram.at(percentile).count(), std::min(truth + truth / 32, spans.back()));
    }
  }
}

TEST(Histogram, TakesNothingNegativeAndTheLargestSpan) {
  Histogram histogram;
  EXPECT_EQ(histogram.at(kP50), Nanos{});
  histogram.add(Nanos(-5));
  EXPECT_EQ(histogram.at(kP99), Nanos{});
  histogram.add(Nanos::max());
  EXPECT_EQ(histogram.at(kP99), Nanos::max());
  EXPECT_EQ(histogram.count(), 2U);
}

TEST(Reject, EveryCode_HasItsOwnLabelAndAFilledInSentence) {
  using enum RejectCode;
  std::set<std::string_view> labels{"unknown", ""};
  for (const auto& [first, last] : {std::pair{BadKind, PriceAndQty},
                                    {TooLate, CancelledInQueue},
                                    {Halted, MaxMessageRate},
                                    {NoLine, DayEnded},
                                    {NotReceived, OutcomeUnknown}}) {
    for (std::uint16_t number = raw(first); number <= raw(last); ++number) {
      const std::string sentence = describe({RejectCode{number}, 1, 2});
      EXPECT_TRUE(labels.insert(name_of(RejectCode{number})).second) << number;
      EXPECT_TRUE(!sentence.empty() && is_printable(sentence)) << number;
      for (const char* mark : {"%l", "%a", "%L", "%A"}) EXPECT_EQ(sentence.find(mark), std::string::npos) << sentence;
    }
  }
}

TEST(Reject, Wording_GivesTheNumbers) {
  EXPECT_EQ(describe({RejectCode::BadQty, 0, 70000}), "Qty 70000 is not possible for this request");
  EXPECT_TRUE(describe({RejectCode::BadPrice, 0, 109'255'000}).starts_with("Pri 109.255 "));
  const std::string over = describe({RejectCode::MaxOrderQty, 123, 456});
  EXPECT_TRUE(over.find("123") != std::string::npos && over.find("456") != std::string::npos) << over;
  EXPECT_EQ(describe({RejectCode::Exchange, 0, 240}), "exchange status 240: flow limit exceeded");
  EXPECT_EQ(describe({RejectCode{9999}}), "reject code 9999");
}

TEST(ExchangeStatus, EveryCodeOfAnOrderLine_HasItsOwnWords) {
  std::set<std::string_view> texts{exchange_status_text(0)};
  for (const int status :
       {1,  2,  3,  4,  5,   6,   7,   10,  11,  12,  14,  15,  16,  17,  18,  19,  20,  21,  22,  23,  24,  25, 26, 27,
        28, 29, 31, 32, 33,  34,  35,  36,  37,  38,  40,  43,  44,  45,  46,  47,  48,  51,  52,  53,  61,  62, 63, 65,
        89, 92, 93, 99, 121, 155, 200, 201, 202, 203, 204, 205, 206, 207, 209, 210, 240, 241, 242, 248, 249, 250}) {
    EXPECT_TRUE(texts.insert(exchange_status_text(status)).second) << status;
  }
}

TEST(Reject, MarketClosed_GivesTheOpeningInItsZone) {
  EXPECT_EQ(describe({RejectCode::MarketClosed, -18'000, 1'799'022'600}),
            "the product is closed; it next takes orders at 2027-01-03 19:30:00 -0500");
  EXPECT_EQ(describe({RejectCode::MarketClosed, INT64_MAX, INT64_MAX}), describe({RejectCode::MarketClosed}));
}

}  // namespace
}  // namespace ordergate
