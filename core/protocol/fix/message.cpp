#include "core/protocol/fix/message.hpp"

#include <bit>

#include "core/base/fields.hpp"
#include "core/protocol/fix/delimiters.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

using namespace dictionary;

// A bit for each slot.
using Slots = std::uint64_t;
static_assert(kKept.size() < 64);

// For each type, and last for any other or none yet, and for each part: the tags that may come next, and that mean
// nothing to the splitter.
constexpr auto kPlainSlots = [] {
  std::array<std::array<Slots, 3>, kTypes.size() + 1> slots{};
  for (const Kept& kept : kKept) {
    if (kept.tag == Tag::MsgType || kept.tag == Tag::NoPartyIds) continue;
    const Role& role = kRoles[place_of(raw(kept.tag))];
    for (std::size_t type = 0; type < slots.size(); ++type) {
      if (type < kTypes.size() && (role.types >> type & 1U) == 0) continue;
      for (const Part part : {Part::Header, Part::Body, Part::Trailer}) {
        if (role.part == part || kept.tag == Tag::T0) slots[type][raw(part)] |= Slots{1} << role.slot;
      }
    }
  }
  return slots;
}();

// By the low halves of a tag's two digits, the second on top.
constexpr auto kSlotsOfTwoDigits = [] {
  std::array<std::uint8_t, 256> slots{};
  for (unsigned tag = 10; tag < 100; ++tag) slots[tag % 10 * 16 + tag / 10] = kRoles[tag].slot;
  return slots;
}();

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

}  // namespace

class Message::Splitter {
 public:
  explicit Splitter(Message& message) noexcept : message_(message) {}

  // A frame's body ends with a delimiter, which therefore stops every scan.
  void run() noexcept {
    const std::string_view frame = message_.frame_;
    const std::size_t body_end = frame.size() - kCheckSumBytes;
    for (std::size_t at = 0; at != body_end;) at = take_window(frame, at);
    if (is_taken_type() && message_.has(Tag::NoPartyIds) && to_number(message_[Tag::NoPartyIds]) != parties_) {
      blame(Why::GroupCount, raw(Tag::NoPartyIds));
    }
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

  void keep(unsigned slot, std::size_t begin, std::size_t end) noexcept {
    seen_ |= Slots{1} << slot;
    message_.places_[slot] = {static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end - begin)};
  }

  bool is_taken_type() const noexcept { return type_ != kTypes.size(); }

  // Returns where the next field begins. Data may reach past the first delimiter.
  std::size_t take_other(std::size_t at, std::size_t end) noexcept {
    const std::string_view frame = message_.frame_;
    const char* after_tag = &frame[at];
    const unsigned tag = read_tag(after_tag);
    const auto begin = static_cast<std::size_t>(after_tag - frame.data());
    const bool is_known = tag != 0 && place_of(tag) <= kLastDefinedTag;
    if (is_known && begin != end && is_plain(kRoles[place_of(tag)].slot)) {
      keep(kRoles[place_of(tag)].slot, begin, end);
      return end + 1;
    }

    if (const std::size_t size = std::exchange(data_bytes_, 0); size != 0 && is_data_after(previous_, tag)) {
      const bool fits = begin + size < frame.size() - kCheckSumBytes && frame[begin + size] == kSoh;
      fits ? static_cast<void>(end = begin + size) : blame(Why::BadValue, previous_);
    }
    if (!is_known && tag < kFirstUserTag) {
      blame(Why::InvalidTag, tag);
    } else if (begin == end) {
      blame(Why::NoValue, tag);
    } else if (is_known) {
      take(tag, begin, end);
    }
    previous_ = tag;
    plain_ = data_bytes_ != 0 || tag == raw(Tag::NoPartyIds) ? 0 : kPlainSlots[type_][raw(part_)];
    return end + 1;
  }

  static bool is_data_after(unsigned length_tag, unsigned tag) noexcept {
    return tag == (length_tag == kSignatureLength ? kSignature : length_tag + 1);
  }

  void take(unsigned tag, std::size_t begin, std::size_t end) noexcept {
    const std::string_view value(&message_.frame_[begin], end - begin);
    const Role& role = kRoles[place_of(tag)];
    if (tag != raw(Tag::T0)) {
      if (role.part < part_) blame(Why::TagOutOfOrder, tag);
      part_ = std::max(part_, role.part);
    }
    if (role.is_length) data_bytes_ = to_number(value).value_or(0);
    if (tag == raw(Tag::PartyId)) ++parties_;
    if (previous_ == raw(Tag::NoPartyIds) && parties_ == 0 && to_number(message_[Tag::NoPartyIds]) != 0) {
      blame(Why::GroupOutOfOrder, tag);
    }
    if (role.slot == 0) return;

    const bool repeated = (seen_ >> role.slot & 1U) != 0;
    // A type that the gateway doesn't take may have any field, and may repeat it in groups.
    if (is_taken_type() && (role.types >> type_ & 1U) == 0) blame(Why::TagNotForType, tag);
    if (is_taken_type() && repeated && tag != raw(Tag::TradingSessionId)) blame(Why::TagRepeated, tag);
    if (repeated) return;
    keep(role.slot, begin, end);
    if (tag != raw(Tag::MsgType) || value.size() != 1) return;
    message_.type_ = MsgType{value[0]};
    type_ = std::min(kTypes.find(value[0]), kTypes.size());
  }

  void blame(Why why, unsigned tag) noexcept {
    if (!message_.fault_) message_.fault_ = {why, Tag{tag}};
  }

  Message& message_;
  Slots plain_ = kPlainSlots.back().front();
  Slots seen_ = 0;
  unsigned previous_ = 0;  // of the fields that weren't plain
  std::size_t data_bytes_ = 0;
  std::uint32_t parties_ = 0;
  std::size_t type_ = kTypes.size();  // its place among them
  Part part_ = Part::Header;
};

[[gnu::flatten]] Message::Message(std::string_view frame) noexcept : frame_(frame) { Splitter(*this).run(); }

bool is_defined_type(std::string_view type) noexcept {
  if (type.starts_with('U')) return true;
  if (type.size() == 2) return type >= "AA" && type <= "BH" && type[1] >= 'A' && type[1] <= 'Z';
  return type.size() == 1 && type != "I" && type != "O" && OrderNumber::kDigits.find(type) != std::string_view::npos;
}

}  // namespace ordergate::fix
