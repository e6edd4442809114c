#include "core/protocol/fix/field_rules.hpp"

#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

using namespace dictionary;

// In these tables a list is a text with a space between its items.
struct OfFormat {
  Format format;
  std::string_view tags;
};

struct OfTag {
  unsigned tag;
  std::string_view list;
};

// Every tag of the messages that the gateway takes.
constexpr auto kFormats = std::to_array<OfFormat>({
    {Format::Text,
     "1 8 11 22 23 35 37 41 48 49 50 55 56 57 58 65 66 70 79 89 91 96 100 106 107 112 115 116 117 128 129 142 "
     "143 144 145 167 207 213 221 222 233 234 235 239 243 250 255 256 257 305 306 307 308 309 310 311 312 336 "
     "347 349 351 355 363 365 372 376 448 455 456 458 459 461 463 467 471 472 494 513 523 524 526 543 545 553 "
     "554 583 584 593 594 595 597 598 599 600 601 602 603 605 606 608 609 616 617 619 620 622 625 628 635 691 "
     "699 710 716 717 726 740 761 762 763 764 790 848 868 876 877 878 888 889 913 914"},
    {Format::Count,
     "7 9 16 34 36 45 78 90 93 95 212 232 348 350 354 362 364 369 383 384 386 453 454 457 539 555 604 618 621 "
     "627 630 711 789 802 804 864 887"},
    {Format::Decimal,
     "12 38 44 80 99 110 111 140 152 192 202 210 211 218 223 227 228 231 236 245 246 252 253 316 389 435 436 "
     "469 516 612 614 615 623 640 662 697 810 849 867 879 882 883 884 885 886 898"},
    {Format::Letter,
     "13 21 40 54 59 63 77 81 206 263 317 385 388 447 468 480 481 497 525 528 530 544 573 589 590 591 613 624"},
    {Format::Currency, "15 120 220 318 479 556 736 918 941 942 947"},
    {Format::Letters, "18 529"},
    {Format::Flag, "43 97 114 121 123 141 377 464"},
    {Format::Timestamp, "52 60 122 126 168 586 629"},
    {Format::Date,
     "64 75 193 224 225 229 240 241 242 247 248 249 254 432 541 542 611 696 701 715 739 866 873 874 915 916 "
     "917 956"},
    {Format::Integer,
     "98 108 201 203 226 244 251 315 371 373 423 427 452 460 462 538 581 582 585 607 660 661 663 698 724 725 "
     "775 788 803 805 835 836 837 838 840 841 842 843 844 846 847 854 865 875 919"},
    {Format::MonthYear, "200 313 610 667 955"},
    {Format::Country, "470 592 596"},
    // FIX 4.2's Rule80A, ExecBroker, ClientID and CustomerOrFirm, and SecondaryOrderID. Engines still send them.
    {Format::Text, "47 76 109 204 198"},
});

constexpr auto kDefinedValues = std::to_array<OfTag>({
    {13, "1 2 3 4 5 6"},
    {18, "1 2 3 4 5 6 7 8 9 0 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z a b c d e"},
    {21, "1 2 3"},
    {22, "1 2 3 4 5 6 7 8 9 A B C D E F G H I J"},
    {40, "1 2 3 4 6 7 8 9 D E G I J K L M P"},
    {54, "1 2 3 4 5 6 7 8 9 A B C D E F G"},
    {59, "0 1 2 3 4 5 6 7"},
    {63, "0 1 2 3 4 5 6 7 8 9"},
    {77, "O C R F"},
    {81, "0 1 2 3 4 5 6"},
    {167,
     "FUT MLEG OPT ABS AMENDED AN BA BN BOX BRADY BRIDGE BUYSELL CB CD CL CMBS CMO COFO COFP CORP CP CPP CS "
     "DEFLTED DINP DN DUAL EUCD EUCORP EUCP EUSOV EUSUPRA FAC FADN FOR FORWARD GO IET LOFC LQN MATURED MBS MF "
     "MIO MPO MPP MPT MT MTN NONE ONITE PEF PFAND PN PS PZFJ RAN REPLACD REPO RETIRED REV RVLV RVLVTRM SECLOAN "
     "SECPLEDGE SPCLA SPCLO SPCLT STN STRUCT SUPRA SWING TAN TAXA TBA TBILL TBOND TCAL TD TECP TERM TINT TIPS "
     "TNOTE TPRN TRAN UST USTB VRDN WAR WITHDRN XCN XLINKD YANK YCD"},
    {201, "0 1"},
    {203, "0 1"},
    {235,
     "AFTERTAX ANNUAL ATISSUE AVGMATURITY BOOK CALL CHANGE CLOSE COMPOUND CURRENT GROSS GOVTEQUIV INFLATION "
     "INVERSEFLOATER LASTCLOSE LASTMONTH LASTQUARTER LASTYEAR LONGAVGLIFE MARK MATURITY NEXTREFUND OPENAVG PUT "
     "PREVCLOSE PROCEEDS SEMIANNUAL SHORTAVGLIFE SIMPLE TAXEQUIV TENDER TRUE VALUE1/32 WORST"},
    {263, "0 1 2"},
    {347, "ISO-2022-JP EUC-JP Shift_JIS UTF-8"},
    {385, "S R"},
    {388, "0 1 2 3 4 5 6"},
    {423, "1 2 3 4 5 6 7 8 9 10 11"},
    {427, "0 1 2"},
    {447, "B C D E F G H 1 2 3 4 5 6 7 8 9 A I"},
    {452, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38"},
    {460, "1 2 3 4 5 6 7 8 9 10 11 12 13"},
    {468, "0 1 2"},
    {480, "Y N M O"},
    {481, "Y N 1 2 3"},
    {497, "Y N"},
    {528, "A G I P R W"},
    {529, "1 2 3 4 5 6 7 8 9 A"},
    {530, "1 2 3 4 5 6 7"},
    {544, "1 2 3"},
    {573, "0 1 2"},
    {581, "1 2 3 4 6 7 8"},
    {582, "1 2 3 4"},
    {585, "1 2 3 4 5 6 7 8"},
    {589, "0 1 2"},
    {590, "0 1 2"},
    {591, "0 1"},
    {635, "B C E F H I L M 1 2 3 4 5 9"},
    {660, "1 2 3 4 5 99"},
    {716, "ITD RTH ETH"},
    {724, "0 1 2 3"},
    {725, "0 1"},
    {775, "0 1 2"},
    {788, "1 2 3 4"},
    {803, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26"},
    {835, "0 1"},
    {836, "0 1 2 3"},
    {837, "0 1 2"},
    {838, "1 2"},
    {840, "1 2 3 4"},
    {841, "0 1"},
    {842, "0 1 2 3"},
    {843, "0 1 2"},
    {844, "1 2"},
    {846, "1 2 3 4"},
    {847, "1 2 3"},
    {854, "0 1"},
    {865, "1 2 3 4 99"},
    {875, "1 2 99"},
    {919, "0 1 2 3"},
});

// Numbers from these on are left to the two parties.
constexpr auto kOwnValuesFrom =
    std::to_array<std::pair<unsigned, std::uint32_t>>({{22, 100}, {803, 4000}, {847, 1000}});

// By the tag that counts the entries. An entry begins with the first of its tags.
constexpr auto kGroups = std::to_array<OfTag>({
    {78, "79 661 736 467 539 80"},
    {232, "233 234"},
    {384, "372 385"},
    {386, "336 625"},
    {453, "448 447 452 802"},
    {454, "455 456"},
    {457, "458 459"},
    {539, "524 525 538 804"},
    {555,
     "600 601 602 603 604 607 608 609 764 610 611 248 249 250 251 252 253 257 599 596 597 598 254 612 942 613 "
     "614 615 616 617 618 619 620 621 622 623 624 556 740 739 955 956"},
    {604, "605 606"},
    {627, "628 629 630"},
    {711,
     "311 312 309 305 457 462 463 310 763 313 542 315 241 242 243 244 245 246 256 595 592 593 594 247 316 941 "
     "317 436 435 308 306 362 363 307 364 365 877 878 318 879 810 882 883 884 885 886 887"},
    {802, "523 803"},
    {804, "545 805"},
    {864, "865 866 867 868"},
    {887, "888 889"},
});
constexpr std::string_view kGroupsWhoseTagsStandAlone = "384 386 711";

constexpr std::string_view kHeaderTags =
    "8 9 34 35 43 49 50 52 56 57 90 91 97 115 116 122 128 129 142 143 144 145 212 213 347 369 627 628 629 630";
constexpr std::string_view kTrailerTags = "89 93";
constexpr std::string_view kLengthTags = "90 93 95 212 348 350 352 354 356 358 360 362 364 445 618 621";

// The tags of the body that are neither kept nor listed here belong to requests.
constexpr auto kTypesOfTags = std::to_array<OfTag>({{95, "A"},
                                                    {96, "A"},
                                                    {354, kTypes},
                                                    {355, kTypes},
                                                    {371, "3"},
                                                    {372, "3A"},
                                                    {373, "3"},
                                                    {383, "A"},
                                                    {384, "A"},
                                                    {385, "A"},
                                                    {464, "A"}});

constexpr auto kHarmless = std::to_array<std::string_view>({
    "89 93 95 96 347 369 371 372 373 383 384 385 627 628 629 630",  // the session's own business
    "66 70 198 229 354 355 376 526 583 586",                        // labels and notes
    "447 448 452 523 802 803 47 76 109 204",           // who is behind the order; the decoder reads Parties
    "21 203 377 528 529 582 660",                      // how the order and its account are classed
    "12 13 479 590 591 635",                           // fees and booking, which are settled elsewhere
    "22 106 107 140 348 349 350 351 460 470 471 472",  // about the instrument, without choosing it
});

constexpr std::string_view kTaifex = "XTAF TAIFEX";
constexpr std::string_view kTaifexCurrencies = "TWD USD JPY CNY CNH";

// Instructions with a value that changes nothing. A decimal or a count of zero is such a value without being listed.
constexpr auto kHarmlessValues = std::to_array<OfTag>({
    {15, kTaifexCurrencies},   // Currency
    {63, "0"},                 // SettlType: regular
    {81, "0"},                 // ProcessCode: regular
    {100, kTaifex},            // ExDestination
    {114, "N"},                // LocateReqd
    {120, kTaifexCurrencies},  // SettlCurrency
    {121, "N"},                // ForexReq
    {207, kTaifex},            // SecurityExchange
    {263, "0"},                // SubscriptionRequestType: a snapshot
    {423, "2"},                // PriceType: per unit
    {464, "N"},                // TestMessageIndicator
    {544, "1"},                // CashMargin: cash
    {589, "0"},                // DayBookingInst: automatic
    {725, "0"},                // ResponseTransportType: in this session
    {775, "0"},                // BookingType: regular
    {854, "1"},                // QtyType: contracts
    {947, kTaifexCurrencies},  // StrikeCurrency
});

// The harmless tags of later versions of FIX.
constexpr auto kLaterTags = std::to_array<std::pair<unsigned, Format>>({
    {1028, Format::Flag},     // ManualOrderIndicator
    {1029, Format::Flag},     // CustDirectedOrder
    {1030, Format::Text},     // ReceivedDeptID
    {1031, Format::Text},     // CustOrderHandlingInst, which is for reporting and billing only
    {1032, Format::Integer},  // OrderHandlingInstSource
    {1091, Format::Flag},     // PreTradeAnonymity
    {1128, Format::Text},     // ApplVerID
    {1129, Format::Text},     // CstmApplVerID
    {1156, Format::Integer},  // ApplExtID
});

template <class Holds>
constexpr bool any_item(std::string_view list, Holds holds) noexcept {
  for (std::size_t begin = 0, end = 0; begin < list.size(); begin = ++end) {
    while (end < list.size() && list[end] != ' ') ++end;
    if (holds(list.substr(begin, end - begin))) return true;
  }
  return false;
}

constexpr std::uint16_t bits_of(std::string_view types) noexcept {
  unsigned bits = 0;
  for (const char type : types) bits |= 1U << kTypes.find(type);
  return static_cast<std::uint16_t>(bits);
}

constexpr auto kRules = [] {
  std::array<FieldRule, kLastDefinedTag + 1> rules{};
  const auto for_each = [&](std::string_view tags, auto change) {
    any_item(tags, [&](std::string_view tag) {
      change(rules[to_number(tag).value_or(0)]);
      return false;
    });
  };
  const std::uint16_t requests = bits_of(kRequests);
  for (const OfFormat& each : kFormats) {
    for_each(each.tags,
             [&](FieldRule& rule) { rule = {.types = requests, .format = each.format, .is_instruction = true}; });
  }
  for (const std::string_view tags : kHarmless) for_each(tags, [](FieldRule& rule) { rule.is_instruction = false; });
  for (const Part part : {Part::Header, Part::Trailer}) {
    for_each(part == Part::Header ? kHeaderTags : kTrailerTags, [&](FieldRule& rule) {
      rule.part = part;
      rule.types = bits_of(kTypes);
    });
  }
  for_each(kLengthTags, [](FieldRule& rule) { rule.is_length = true; });
  for (const OfTag& each : kTypesOfTags) rules[each.tag].types = bits_of(each.list);
  for (const Kept& kept : kKept) {
    rules[place_of(raw(kept.tag))].types = bits_of(kept.types);
    rules[place_of(raw(kept.tag))].is_instruction = false;
  }
  rules[place_of(raw(Tag::T0))].part = Part::Anywhere;

  for (const OfTag& group : kGroups) {
    rules[group.tag].counts_entries = true;
    const bool alone =
        any_item(kGroupsWhoseTagsStandAlone, [&](std::string_view tag) { return to_number(tag) == group.tag; });
    std::uint8_t place = 0;
    for_each(group.list, [&](FieldRule& rule) {
      rule.group = static_cast<std::uint16_t>(group.tag);
      rule.place_in_entry = place++;
      rule.may_stand_alone = alone;
    });
  }
  std::uint8_t place = 0;
  for (const OfTag& each : kDefinedValues) rules[each.tag].defined_values = ++place;
  place = 0;
  for (const OfTag& each : kHarmlessValues) rules[each.tag].harmless_values = ++place;
  return rules;
}();
static_assert(std::ranges::all_of(kRules, [](const FieldRule& rule) { return rule.place_in_entry < 64; }),
              "the splitter has a bit for each field of an entry");

constexpr auto kLaterRules = [] {
  std::array<FieldRule, kLaterTags.size()> rules{};
  for (std::size_t i = 0; i < rules.size(); ++i) {
    rules[i] = {.types = bits_of(kTypes), .format = kLaterTags[i].second, .part = Part::Anywhere};
  }
  return rules;
}();

bool is_digits(std::string_view text) noexcept { return !text.empty() && std::ranges::all_of(text, is_digit); }

bool is_capitals(std::string_view text, std::size_t count) noexcept {
  return text.size() == count && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

bool has_format(Format format, std::string_view value) noexcept {
  switch (format) {
    case Format::Text:
      return true;
    case Format::Letter:
      return value.size() == 1;
    case Format::Letters:
      return !any_item(value, [](std::string_view item) { return item.size() != 1; });
    case Format::Flag:
      return value == "Y" || value == "N";
    case Format::Integer:
      return is_digits(value.substr(value.starts_with('-') ? 1 : 0));
    case Format::Count:
      return is_digits(value);
    case Format::Decimal:
      return is_decimal(value);
    case Format::Timestamp:
      return to_time(value).has_value();
    case Format::Date:
      return to_date(value).has_value();
    case Format::MonthYear:
      return to_month_year(value).has_value();
    case Format::Currency:
      return is_capitals(value, 3);
    case Format::Country:
      return is_capitals(value, 2);
  }
  return false;
}

bool is_among(std::string_view list, Format format, std::string_view value) noexcept {
  while (format == Format::Integer && value.size() > 1 && value.starts_with('0')) value.remove_prefix(1);
  return any_item(list, [&](std::string_view item) { return item == value; });
}

}  // namespace

const FieldRule* rule_of(unsigned tag) noexcept {
  if (tag != 0 && place_of(tag) <= kLastDefinedTag) return &kRules[place_of(tag)];
  for (std::size_t i = 0; i < kLaterTags.size(); ++i) {
    if (kLaterTags[i].first == tag) return &kLaterRules[i];
  }
  return nullptr;
}

Why check_value(unsigned tag, const FieldRule& rule, std::string_view value) noexcept {
  if (!has_format(rule.format, value)) return Why::BadFormat;
  if (rule.defined_values == 0) return Why::None;
  const std::string_view defined = kDefinedValues[rule.defined_values - 1U].list;
  const auto is_undefined = [&](std::string_view item) { return !is_among(defined, rule.format, item); };
  if (!(rule.format == Format::Letters ? any_item(value, is_undefined) : is_undefined(value))) return Why::None;
  const auto is_own = [&](const auto& own) { return own.first == tag && to_number(value) >= own.second; };
  return std::ranges::any_of(kOwnValuesFrom, is_own) ? Why::None : Why::BadValue;
}

bool asks_for_something(const FieldRule& rule, std::string_view value) noexcept {
  if (rule.harmless_values != 0) return !is_among(kHarmlessValues[rule.harmless_values - 1U].list, rule.format, value);
  const bool is_amount = rule.format == Format::Decimal || rule.format == Format::Count;
  return !is_amount || value.find_first_not_of("-0.") != std::string_view::npos;
}

}  // namespace ordergate::fix
