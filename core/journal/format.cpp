#include "core/journal/format.hpp"

namespace ordergate::journal {

std::optional<Record> decode(std::string_view bytes) noexcept {
  const auto header = fields_from<RecordHeader>(bytes);
  const std::size_t size = header.size_bytes;
  const std::size_t text_at = sizeof header + header.fields_bytes;
  if (size < text_at || size > kMaxRecordBytes || size > bytes.size()) return std::nullopt;
  if (crc32c(bytes.substr(sizeof header.crc, size - sizeof header.crc)) != header.crc) return std::nullopt;
  return decode_checked(bytes);
}

std::string_view encode(std::span<char, kMaxRecordBytes> space, RecordType type, std::string_view fields,
                        std::string_view text) noexcept {
  assert(fields.size() <= UINT8_MAX && text.size() <= kMaxTextBytes);
  constexpr std::string_view kZeroWord("\0\0\0\0\0\0\0\0", 8);
  while (fields.ends_with(kZeroWord)) fields.remove_suffix(kZeroWord.size());

  const std::size_t size = sizeof(RecordHeader) + fields.size() + text.size();
  RecordHeader header{0, static_cast<std::uint16_t>(size), type, static_cast<std::uint8_t>(fields.size())};
  char* at = space.data();
  for (const std::string_view part : {bytes_of(header), fields, text}) at += part.copy(at, part.size());
  const std::string_view record(space.data(), size);
  header.crc = crc32c(record.substr(sizeof header.crc));
  std::memcpy(space.data(), &header.crc, sizeof header.crc);
  return record;
}

}  // namespace ordergate::journal
