#include "core/protocol/fix/echo.hpp"

#include "core/protocol/fix/fields.hpp"
#include "core/protocol/fix/message.hpp"

namespace ordergate::fix {
namespace {

// Collects the fields of one part.
class EchoPart {
 public:
  void add(Tag tag, std::string_view value) noexcept {
    constexpr std::size_t kTagAndDelimiterBytes = 5;
    if (value.empty()) return;
    whole_ = whole_ && is_printable(value) && size_ + kTagAndDelimiterBytes + value.size() <= space_.size();
    if (!whole_) return;
    char* at = std::to_chars(&space_[size_], &space_[size_ + 3], raw(tag)).ptr;
    *at++ = '=';
    at += value.copy(at, value.size());
    *at++ = kSoh;
    size_ = static_cast<std::size_t>(at - space_.data());
  }
  std::string_view text() const noexcept { return {space_.data(), whole_ ? size_ : 0}; }

 private:
  std::array<char, sizeof(Echo)> space_{};
  std::size_t size_ = 0;
  bool whole_ = true;
};

// Takes the fields from the one with this opening on off the end of the text.
std::string_view take_from(std::string_view& text, std::string_view opening) noexcept {
  std::size_t at = 0;
  while (at < text.size() && !text.substr(at).starts_with(opening))
    at = std::min(text.find(kSoh, at), text.size() - 1) + 1;
  return std::exchange(text, text.substr(0, at)).substr(at);
}

}  // namespace

EchoParts EchoParts::of(std::string_view echo) noexcept {
  const std::string_view parties = take_from(echo, "453=");
  const std::string_view session = take_from(echo, "336=");
  return {echo, session, parties};
}

Echo EchoParts::joined() const noexcept {
  Echo echo;
  std::size_t size = 0;
  for (const std::string_view part : {address, session, parties}) {
    if (part.size() <= echo.bytes.size() - size) size += part.copy(echo.bytes.data() + size, part.size());
  }
  return echo;
}

EchoParts EchoParts::or_else(const EchoParts& other) const noexcept {
  return {address.empty() ? other.address : address, session.empty() ? other.session : session,
          parties.empty() ? other.parties : parties};
}

bool EchoParts::repeats_a_tag() const noexcept {
  constexpr Tag kPartySubId{523};
  unsigned ids = 0;
  unsigned sub_ids = 0;
  for_each_field(parties, [&](Tag tag, std::string_view) {
    if (tag == Tag::PartyId) ++ids;
    if (tag == kPartySubId) ++sub_ids;
  });
  return ids > 1 || sub_ids > 1;
}

Echo echo_of(const Message& message) noexcept {
  EchoPart address;
  address.add(Tag::SenderSubId, message[Tag::TargetSubId]);
  address.add(Tag::SenderLocationId, message[Tag::TargetLocationId]);
  address.add(Tag::TargetSubId, message[Tag::SenderSubId]);
  address.add(Tag::TargetLocationId, message[Tag::SenderLocationId]);
  EchoPart session;
  if (to_number(message[Tag::NoTradingSessions]).value_or(1) == 1) {
    session.add(Tag::TradingSessionId, message[Tag::TradingSessionId]);
  }
  EchoPart parties;
  if (!message.parties().empty()) parties.add(Tag::NoPartyIds, message[Tag::NoPartyIds]);
  for_each_field(message.parties(), [&](Tag tag, std::string_view value) {
    if (raw(tag) <= dictionary::kLastDefinedTag) parties.add(tag, value);
  });
  return EchoParts{address.text(), session.text(), parties.text()}.joined();
}

}  // namespace ordergate::fix
