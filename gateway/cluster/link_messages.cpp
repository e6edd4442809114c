#include "gateway/cluster/link_messages.hpp"

#include "core/journal/checksum.hpp"

namespace ordergate::gateway::link {
namespace {

struct Header {
  std::array<char, 2> mark{'O', 'G'};
  Type type{};
  std::uint8_t fields_bytes = 0;
  std::uint32_t text_bytes = 0;
  std::uint32_t crc = 0;  // of the rest of the header, the fields and the text
};

std::uint32_t crc_of(const Header& header, std::string_view fields, std::string_view text) noexcept {
  journal::Crc32c crc;
  crc.add(bytes_of(header).substr(0, offsetof(Header, crc)));
  crc.add(fields);
  crc.add(text);
  return crc.value();
}

}  // namespace

void encode(ByteQueue& out, Type type, std::string_view fields, std::string_view text) noexcept {
  assert(fields.size() <= UINT8_MAX && text.size() <= kMaxTextBytes);
  Header header{.type = type,
                .fields_bytes = static_cast<std::uint8_t>(fields.size()),
                .text_bytes = static_cast<std::uint32_t>(text.size())};
  header.crc = crc_of(header, fields, text);
  [[maybe_unused]] const bool fitted = out.append(bytes_of(header)) && out.append(fields) && out.append(text);
  assert(fitted);
}

std::optional<Message> decode(std::string_view bytes) {
  if (bytes.size() < sizeof(Header)) return std::nullopt;
  const auto header = fields_from<Header>(bytes);
  if (header.mark != Header{}.mark || header.text_bytes > kMaxTextBytes) {
    throw Broken("it sent bytes that are not the link's; do both nodes agree on cluster.tls?");
  }
  const std::size_t text_at = sizeof header + header.fields_bytes;
  if (bytes.size() < text_at + header.text_bytes) return std::nullopt;
  const Message message{header.type, text_at + header.text_bytes, bytes.substr(sizeof header, header.fields_bytes),
                        bytes.substr(text_at, header.text_bytes)};
  if (crc_of(header, message.fields, message.text) != header.crc) throw Broken("it sent a damaged message");
  return message;
}

}  // namespace ordergate::gateway::link
