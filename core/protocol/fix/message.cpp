#include "core/protocol/fix/message.hpp"

#include <bit>
#include <bitset>
#include <span>

#include "core/base/fields.hpp"
#include "core/protocol/fix/delimiters.hpp"
#include "core/protocol/fix/groups.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

using namespace dictionary;

constexpr unsigned kSignature = 89;
constexpr unsigned kSignatureLength = 93;

// A bit for each slot that is plain in some type.
using Slots = std::uint64_t;
constexpr auto kPlainCount =
    static_cast<unsigned>(std::ranges::count_if(kKept, [](const Kept& kept) { return !kept.plain_in.empty(); }));
static_assert(kPlainCount < 64 && !kKept[kPlainCount - 1].plain_in.empty() && kKept[kPlainCount].plain_in.empty());

constexpr unsigned plain_slot_of(unsigned tag) noexcept {
  const unsigned slot = kSlots[place_of(tag)];
  return slot <= kPlainCount ? slot : 0;
}

// For each type, and last for any other or none yet, and for each part: the tags that may come next, and that mean
// nothing to the splitter.
constexpr auto kPlainSlots = [] {
  std::array<std::array<Slots, 3>, kTypes.size() + 1> slots{};
  for (const Kept& kept : std::span(kKept).first(kPlainCount)) {
    const Slots bit = Slots{1} << plain_slot_of(raw(kept.tag));
    const bool in_header = kept.types == kTypes && kept.tag != Tag::Text;
    for (std::size_t type = 0; type < slots.size(); ++type) {
      if (type < kTypes.size() && kept.plain_in.find(kTypes[type]) == std::string_view::npos) continue;
      slots[type][raw(in_header ? Part::Header : Part::Body)] |= bit;
      if (kept.tag != Tag::T0) continue;
      for (Slots& of_part : slots[type]) of_part |= bit;
    }
  }
  return slots;
}();

// By the low halves of a tag's two digits, the second on top.
constexpr auto kSlotsOfTwoDigits = [] {
  std::array<std::uint8_t, 256> slots{};
  for (unsigned tag = 10; tag < 100; ++tag)
    slots[tag % 10 * 16 + tag / 10] = static_cast<std::uint8_t>(plain_slot_of(tag));
  return slots;
}();

// By a MsgType's character: its place in kTypes, or their count.
constexpr auto kPlacesOfTypes = [] {
  std::array<std::uint8_t, 256> places{};
  places.fill(kTypes.size());
  for (std::size_t i = 0; i < kTypes.size(); ++i)
    places[static_cast<std::uint8_t>(kTypes[i])] = static_cast<std::uint8_t>(i);
  return places;
}();

MsgType type_named(std::string_view name) noexcept {
  if (name.size() == 1) return letters_of(MsgType{name[0]}).bytes[1] == 0 ? MsgType{name[0]} : MsgType::None;
  if (name == "AF") return MsgType::OrderMassStatusRequest;
  return name == "AN" ? MsgType::RequestForPositions : MsgType::None;
}

// Of the field that begins there. Zero unless its tag has two digits, as most have.
unsigned slot_if_two_digits(const char* field) noexcept {
  const std::uint32_t digits = fields_from<std::uint32_t>({field, 4}) ^ ('0' | '0' << 8U | '=' << 16U);
  return (digits & 0xFF'F0'F0U) == 0 ? kSlotsOfTwoDigits[(digits | digits >> 4U) & 0xFFU] : 0;
}

// Moves past it. Zero if it is no number.
unsigned read_tag(const char*& at) noexcept {
  constexpr unsigned kTooLarge = 100'000'000;
  unsigned tag = 0;
  for (; is_digit(*at) && tag < kTooLarge; ++at) tag = tag * 10 + static_cast<unsigned>(*at - '0');
  if (*at != '=') return 0;
  ++at;
  return tag;
}

// What the splitter needs only for a message that has other fields than plain ones.
struct Rare {
  OpenGroups groups;
  std::bitset<kLastDefinedTag + 1> seen;  // the tags that are not kept
  unsigned previous = 0;
  std::size_t data_bytes = 0;
};

}  // namespace

class Message::Splitter {
 public:
  explicit Splitter(Message& message) noexcept : message_(message) {}

  // A frame's body ends with a delimiter, which therefore stops every scan.
  void run() noexcept {
    const std::string_view frame = message_.frame_;
    const std::size_t body_end = frame.size() - kCheckSumBytes;
    for (std::size_t at = 0; at != body_end;) at = take_window(frame, at);
    if (rare_) blame(rare_->groups.end_all());
  }

 private:
  // Takes the fields that end in the window, or one that is longer. Returns where the next begins.
  std::size_t take_window(std::string_view frame, const std::size_t window) noexcept {
    std::uint64_t ends = delimiters_in(frame, window);
    if (ends == 0) return take_other(window, frame.find(kSoh, window));
    std::size_t at = window;
    for (; ends != 0; ends &= ends - 1) {
      const std::size_t end = window + static_cast<unsigned>(std::countr_zero(ends));
      if (const unsigned slot = slot_if_two_digits(&frame[at]); is_plain(slot) && at + 3 != end) [[likely]] {
        keep(slot, at + 3, end);
        at = end + 1;
      } else if (at = take_other(at, end); at != end + 1) {
        break;
      }
    }
    return at;
  }

  // Most fields: one that is kept, in its place and there for the first time.
  bool is_plain(unsigned slot) const noexcept { return ((plain_ & ~seen_) >> slot & 1U) != 0; }

  static Place place(std::size_t begin, std::size_t end) noexcept {
    return {static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end - begin)};
  }

  void keep(unsigned slot, std::size_t begin, std::size_t end) noexcept {
    seen_ |= Slots{1} << slot;
    message_.places_[slot] = place(begin, end);
  }

  bool is_taken_type() const noexcept { return type_ != kTypes.size(); }

  // Returns where the next field begins.
  std::size_t take_other(std::size_t at, std::size_t end) noexcept {
    const char* after_tag = &message_.frame_[at];
    const unsigned tag = read_tag(after_tag);
    const auto begin = static_cast<std::size_t>(after_tag - message_.frame_.data());
    if (tag != 0 && place_of(tag) <= kLastDefinedTag && begin != end) {
      const unsigned slot = plain_slot_of(tag);
      // The first field of the body ends the header.
      if (!rare_ && (kPlainSlots[type_][raw(Part::Body)] & ~plain_ & Slots{1} << slot) != 0) enter(Part::Body);
      if (is_plain(slot)) {
        keep(slot, begin, end);
        return end + 1;
      }
      if (tag == raw(Tag::MsgType) && !message_.has(Tag::MsgType)) {
        take_type(begin, end);
        return end + 1;
      }
    }
    return take_rare(tag, at, begin, end);
  }

  void enter(Part part) noexcept {
    part_ = part;
    plain_ = kPlainSlots[type_][raw(part)];
  }

  void take_type(std::size_t begin, std::size_t end) noexcept {
    message_.places_[kSlots[raw(Tag::MsgType)]] = place(begin, end);
    message_.type_ = type_named(message_[Tag::MsgType]);
    type_ = kPlacesOfTypes[static_cast<std::uint8_t>(message_.type_)];
    enter(part_);
  }

  // Data may reach past the first delimiter.
  [[gnu::noinline]] std::size_t take_rare(unsigned tag, std::size_t at, std::size_t begin, std::size_t end) noexcept {
    const std::string_view frame = message_.frame_;
    Rare& rare = rare_ ? *rare_ : rare_.emplace();
    if (const std::size_t size = std::exchange(rare.data_bytes, 0); size != 0 && is_data_after(rare.previous, tag)) {
      const bool fits = begin + size < frame.size() - kCheckSumBytes && frame[begin + size] == kSoh;
      fits ? static_cast<void>(end = begin + size) : blame({Why::BadValue, Tag{rare.previous}});
    }
    const FieldRule* rule = rule_of(tag);
    if (rule == nullptr && tag < kFirstUserTag) {
      blame({Why::InvalidTag, Tag{tag}});
    } else if (begin == end) {
      blame({Why::NoValue, Tag{tag}});
    } else if (rule != nullptr) {
      take(tag, *rule, place(begin, end), rare);
      if (rule->group != 0) extend_group(rare.groups.outermost(), at, end + 1);
    }
    rare.previous = tag;
    plain_ = rare.data_bytes != 0 || !rare.groups.empty() ? 0 : kPlainSlots[type_][raw(part_)];
    return end + 1;
  }

  static bool is_data_after(unsigned length_tag, unsigned tag) noexcept {
    return tag == (length_tag == kSignatureLength ? kSignature : length_tag + 1);
  }

  void take(unsigned tag, const FieldRule& rule, Place where, Rare& rare) noexcept {
    const std::string_view value = message_.frame_.substr(where.at, where.size);
    if (rule.part != Part::Anywhere) {
      if (rule.part < part_) blame({Why::TagOutOfOrder, Tag{tag}});
      part_ = std::max(part_, rule.part);
    }
    if (rule.is_length) rare.data_bytes = to_number(value).value_or(0);
    const bool is_defined = place_of(tag) <= kLastDefinedTag;
    const unsigned slot = is_defined ? kSlots[place_of(tag)] : 0;
    const bool repeated = slot != 0 ? message_.places_[slot].size != 0 : is_defined && rare.seen[tag];
    if (slot != 0 && !repeated)
      slot <= kPlainCount ? keep(slot, where.at, where.at + where.size)
                          : static_cast<void>(message_.places_[slot] = where);
    if (slot == 0 && is_defined) rare.seen[tag] = true;
    message_.has_rare_fields_ = true;

    // A type that the gateway doesn't take may have any field, and may repeat it in groups.
    if (!is_taken_type() || message_.fault_) return;
    if ((rule.types >> type_ & 1U) == 0) return blame({Why::TagNotForType, Tag{tag}});
    if (rule.part != Part::Anywhere) blame(rare.groups.take(tag, rule));
    if (repeated && rare.groups.empty()) blame({Why::TagRepeated, Tag{tag}});
    // Whoever reads a plain field checks it, wherever in the message it stands.
    const bool is_read = slot != 0 && kKept[slot - 1].plain_in.find(kTypes[type_]) != std::string_view::npos;
    if (!is_read) blame({check_value(tag, rule, value), Tag{tag}});
    if (message_.fault_) return;
    if (rule.counts_entries) begin_group(tag, to_number(value).value_or(kMaxNumber), rare);
    if (rule.is_instruction && message_.unsupported_ == Tag{} && asks_for_something(rule, value)) {
      message_.unsupported_ = Tag{tag};
    }
  }

  // An engine that knows no groups sorts its fields by tag, and so puts its one TradingSessionID before the count.
  void begin_group(unsigned tag, std::uint32_t count, Rare& rare) noexcept {
    if (tag != raw(Tag::NoTradingSessions) || !message_.has(Tag::TradingSessionId))
      return rare.groups.begin(tag, count);
    if (count != 1) blame({Why::GroupCount, Tag{tag}});
  }

  void extend_group(unsigned group, std::size_t begin, std::size_t end) noexcept {
    if (group != raw(Tag::NoPartyIds) && group != raw(Tag::NoTradingSessions)) return;
    Place& entries = group == raw(Tag::NoPartyIds) ? message_.parties_ : message_.sessions_;
    entries = place(entries.size != 0 ? entries.at : begin, end);
  }

  void blame(Fault fault) noexcept {
    if (fault && !message_.fault_) message_.fault_ = fault;
  }

  Message& message_;
  Slots plain_ = kPlainSlots.back().front();
  Slots seen_ = 0;
  std::size_t type_ = kTypes.size();  // its place among them
  Part part_ = Part::Header;
  std::optional<Rare> rare_;
};

[[gnu::flatten]] Message::Message(std::string_view frame) noexcept : frame_(frame) { Splitter(*this).run(); }

bool is_defined_type(std::string_view type) noexcept {
  if (type.starts_with('U')) return true;
  if (type.size() == 2) return type >= "AA" && type <= "BH" && type[1] >= 'A' && type[1] <= 'Z';
  return type.size() == 1 && type != "I" && type != "O" && OrderNumber::kDigits.find(type) != std::string_view::npos;
}

}  // namespace ordergate::fix
