#include "core/protocol/fix/message.hpp"

#include "core/base/fields.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

using namespace dictionary;

// Eight bytes at a time. It may read seven bytes past the delimiter, which the frame's CheckSum provides.
const char* next_delimiter(const char* at) noexcept {
  constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;
  for (;; at += sizeof kOnes) {
    const std::uint64_t word = fields_from<std::uint64_t>({at, sizeof kOnes}) ^ kOnes;
    if (const std::uint64_t zeros = (word - kOnes) & ~word & kOnes << 7U) return at + std::countr_zero(zeros) / 8;
  }
}

}  // namespace

class Message::Splitter {
 public:
  explicit Splitter(Message& message) noexcept
      : message_(message), at_(message.frame_.data()), end_(at_ + message.frame_.size() - kCheckSumBytes) {}

  // A frame's body ends with a delimiter, which therefore stops every scan.
  void run() noexcept {
    while (at_ != end_) {
      if (take_plain()) continue;
      const unsigned tag = read_tag();
      const std::string_view value = read_value(tag);
      if (tag == 0 || (tag > kLastDefinedTag && tag < kFirstUserTag)) {
        blame(Why::InvalidTag, tag);
      } else if (value.empty()) {
        blame(Why::NoValue, tag);
      } else if (place_of(tag) <= kLastDefinedTag) {
        take(tag, value);
      }
      previous_ = tag;
    }
    if (type_bit_ != 0 && message_.has(Tag::NoPartyIds) && to_number(message_[Tag::NoPartyIds]) != parties_) {
      blame(Why::GroupCount, raw(Tag::NoPartyIds));
    }
  }

 private:
  // Most fields: a tag of two digits that is kept, in its place and with a value. The search for its end doesn't wait
  // for the tag, so the processor can be at several fields at once.
  bool take_plain() noexcept {
    const auto tens = static_cast<unsigned>(at_[0] - '0');
    const auto ones = static_cast<unsigned>(at_[1] - '0');
    if (tens - 1 > 8 || ones > 9 || at_[2] != '=' || at_[3] == kSoh || previous_ == raw(Tag::NoPartyIds)) return false;
    const Role& role = kRoles[tens * 10 + ones];
    Place& place = message_.places_[role.slot];
    if ((role.types & type_bit_) == 0 || role.part < part_ || place.size != 0 || data_bytes_ != 0) return false;
    const char* const end = next_delimiter(at_);
    place = place_between(at_ + 3, end);
    part_ = role.part;
    at_ = end + 1;
    return true;
  }

  Place place_between(const char* begin, const char* end) const noexcept {
    return {static_cast<std::uint16_t>(begin - message_.frame_.data()), static_cast<std::uint16_t>(end - begin)};
  }

  // Zero if it is no number.
  unsigned read_tag() noexcept {
    constexpr unsigned kTooLarge = 100'000'000;
    unsigned tag = 0;
    for (; *at_ >= '0' && *at_ <= '9' && tag < kTooLarge; ++at_) tag = tag * 10 + static_cast<unsigned>(*at_ - '0');
    if (*at_ != '=') return 0;
    ++at_;
    return tag;
  }

  std::string_view read_value(unsigned tag) noexcept {
    const char* const begin = at_;
    if (const std::ptrdiff_t size = std::exchange(data_bytes_, 0); size != 0 && is_data_after(previous_, tag)) {
      const bool fits = size < end_ - at_ && at_[size] == kSoh;
      fits ? static_cast<void>(at_ += size) : blame(Why::BadValue, previous_);
    }
    at_ = next_delimiter(at_);
    return {begin, at_++};
  }

  static bool is_data_after(unsigned length_tag, unsigned tag) noexcept {
    return tag == (length_tag == kSignatureLength ? kSignature : length_tag + 1);
  }

  void take(unsigned tag, std::string_view value) noexcept {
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

    Place& place = message_.places_[role.slot];
    // A type that the gateway doesn't take may have any field, and may repeat it in groups.
    if (type_bit_ != 0 && (role.types & type_bit_) == 0) blame(Why::TagNotForType, tag);
    if (type_bit_ != 0 && place.size != 0) blame(Why::TagRepeated, tag);
    if (place.size != 0) return;
    place = place_between(value.begin(), value.end());
    if (tag != raw(Tag::MsgType) || value.size() != 1) return;
    message_.type_ = MsgType{value[0]};
    type_bit_ = bit_of(value[0]);
  }

  void blame(Why why, unsigned tag) noexcept {
    if (!message_.fault_) message_.fault_ = {why, Tag{tag}};
  }

  Message& message_;
  const char* at_;
  const char* end_;
  unsigned previous_ = 0;
  std::ptrdiff_t data_bytes_ = 0;
  std::uint32_t parties_ = 0;
  std::uint16_t type_bit_ = 0;
  Part part_ = Part::Header;
};

// Flattened, so that the splitter's state stays in registers.
[[gnu::flatten]] Message::Message(std::string_view frame) noexcept : frame_(frame) { Splitter(*this).run(); }

bool is_defined_type(std::string_view type) noexcept {
  if (type.starts_with('U')) return true;
  if (type.size() == 2) return type >= "AA" && type <= "BH" && type[1] >= 'A' && type[1] <= 'Z';
  return type.size() == 1 && type != "I" && type != "O" && OrderNumber::kDigits.find(type) != std::string_view::npos;
}

}  // namespace ordergate::fix
