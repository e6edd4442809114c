#include "core/protocol/fix/message.hpp"

#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

constexpr unsigned kLastDefinedTag = 956;
constexpr unsigned kFirstUserTag = 5000;
constexpr unsigned kSignature = 89;
constexpr unsigned kSignatureLength = 93;

// The types that the gateway takes.
constexpr std::string_view kTypes = "012345ADFGHq";

struct Kept {
  Tag tag;
  std::string_view types;  // that have it
};

constexpr auto kKept = std::to_array<Kept>({
    {Tag::T0, kTypes},
    {Tag::BeginString, kTypes},
    {Tag::BodyLength, kTypes},
    {Tag::MsgType, kTypes},
    {Tag::SenderCompId, kTypes},
    {Tag::TargetCompId, kTypes},
    {Tag::MsgSeqNum, kTypes},
    {Tag::SendingTime, kTypes},
    {Tag::OrigSendingTime, kTypes},
    {Tag::PossDupFlag, kTypes},
    {Tag::PossResend, kTypes},
    {Tag::OnBehalfOfCompId, kTypes},
    {Tag::DeliverToCompId, kTypes},
    {Tag::SecureData, kTypes},
    {Tag::Text, kTypes},
    {Tag::CheckSum, ""},
    {Tag::TestReqId, "01"},
    {Tag::BeginSeqNo, "2"},
    {Tag::EndSeqNo, "2"},
    {Tag::RefSeqNum, "3"},
    {Tag::GapFillFlag, "4"},
    {Tag::NewSeqNo, "4"},
    {Tag::EncryptMethod, "A"},
    {Tag::HeartBtInt, "A"},
    {Tag::ResetSeqNumFlag, "A"},
    {Tag::Username, "A"},
    {Tag::Password, "A"},
    // Trading software often repeats an order's fields in every request about it.
    {Tag::ClOrdId, "DFGHq"},
    {Tag::OrigClOrdId, "FGH"},
    {Tag::Account, "DFGHq"},
    {Tag::Symbol, "DFGHq"},
    {Tag::Side, "DFGHq"},
    {Tag::TransactTime, "DFGHq"},
    {Tag::OrderQty, "DFGH"},
    {Tag::OrdType, "DFGH"},
    {Tag::Price, "DFGH"},
    {Tag::TimeInForce, "DFGH"},
    {Tag::PositionEffect, "DFGH"},
    {Tag::ExecInst, "DFGH"},
    {Tag::StopPx, "DFGH"},
    {Tag::MinQty, "DFGH"},
    {Tag::MaxFloor, "DFGH"},
    {Tag::MaxShow, "DFGH"},
    {Tag::EffectiveTime, "DFGH"},
    {Tag::NoPartyIds, "DFGHq"},
    {Tag::OrdStatusReqId, "H"},
    {Tag::MassCancelRequestType, "q"},
});

constexpr std::array kHeaderTags{8U,   9U,   34U,  35U,  43U,  49U,  50U,  52U,  56U,  57U,
                                 90U,  91U,  97U,  115U, 116U, 122U, 128U, 129U, 142U, 143U,
                                 144U, 145U, 212U, 213U, 347U, 369U, 627U, 628U, 629U, 630U};
// Each gives the length of the data field after it, which may hold any byte.
constexpr std::array kLengthTags{90U,  93U,  95U,  212U, 348U, 350U, 352U, 354U,
                                 356U, 358U, 360U, 362U, 364U, 445U, 618U, 621U};

enum class Part : std::uint8_t { Header, Body, Trailer };

struct Role {
  std::uint8_t slot = 0;  // from 1; 0 is not kept
  Part part = Part::Body;
  bool is_length = false;
  std::uint16_t types = 0;
};

constexpr std::uint16_t bit_of(char type) noexcept {
  const std::size_t place = kTypes.find(type);
  return place == std::string_view::npos ? 0 : static_cast<std::uint16_t>(1U << place);
}

// No tag is 0, so that place serves T0.
constexpr unsigned place_of(unsigned tag) noexcept { return tag == raw(Tag::T0) ? 0 : tag; }

constexpr auto kRoles = [] {
  std::array<Role, kLastDefinedTag + 1> roles{};
  for (std::size_t i = 0; i < kKept.size(); ++i) {
    Role& role = roles[place_of(raw(kKept[i].tag))];
    role.slot = static_cast<std::uint8_t>(i + 1);
    for (const char type : kKept[i].types) role.types |= bit_of(type);
  }
  for (const unsigned tag : kHeaderTags) roles[tag].part = Part::Header;
  for (const unsigned tag : kLengthTags) roles[tag].is_length = true;
  roles[kSignature].part = roles[kSignatureLength].part = Part::Trailer;
  return roles;
}();

}  // namespace

class Message::Splitter {
 public:
  explicit Splitter(Message& message) noexcept
      : message_(message), at_(message.frame_.data()), end_(at_ + message.frame_.size() - kCheckSumBytes) {}

  // A frame's body ends with a delimiter, which therefore stops every scan.
  void run() noexcept {
    while (at_ != end_) {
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
    while (*at_ != kSoh) ++at_;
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
    place = {static_cast<std::uint16_t>(value.data() - message_.frame_.data()),
             static_cast<std::uint16_t>(value.size())};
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

Message::Message(std::string_view frame) noexcept : frame_(frame) {
  static_assert(kKept.size() < kSlots);
  Splitter(*this).run();
}

std::string_view Message::operator[](Tag tag) const noexcept {
  const std::uint8_t slot = kRoles[place_of(raw(tag))].slot;
  assert(slot != 0);
  return {frame_.data() + places_[slot].at, places_[slot].size};
}

bool is_defined_type(std::string_view type) noexcept {
  if (type.starts_with('U')) return true;
  if (type.size() == 2) return type >= "AA" && type <= "BH" && type[1] >= 'A' && type[1] <= 'Z';
  return type.size() == 1 && type != "I" && type != "O" && OrderNumber::kDigits.find(type) != std::string_view::npos;
}

}  // namespace ordergate::fix
