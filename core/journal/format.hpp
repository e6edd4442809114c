// How the log's file is laid out: its header, and the checksummed envelope around each record.
#pragma once

#include <cassert>
#include <optional>
#include <span>

#include "core/base/fields.hpp"
#include "core/journal/checksum.hpp"
#include "core/journal/records.hpp"

namespace ordergate::journal {

inline constexpr std::string_view kFileName = "omstw.log";
inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::size_t kMaxRecordBytes = 4096;
inline constexpr std::size_t kMaxTextBytes = 3800;

struct FileHeader {
  std::array<char, 8> magic{'O', 'R', 'D', 'G', 'A', 'T', 'E', '\n'};
  std::uint32_t version = kFormatVersion;
  std::uint32_t trading_day = 0;  // yyyymmdd
  std::uint64_t file_id = 0;      // random
  std::uint32_t reserved = 0;
  std::uint32_t crc = 0;

  std::uint32_t expected_crc() const noexcept { return crc32c(bytes_of(*this).substr(0, offsetof(FileHeader, crc))); }
};

struct RecordHeader {
  std::uint32_t crc;  // of the rest of the record
  std::uint16_t size_bytes;
  RecordType type;
  std::uint8_t fields_bytes;
};

// A Commit record is a header alone.
inline constexpr std::size_t kCommitBytes = sizeof(RecordHeader);

// A record's parts, as views into the bytes that it was read from.
struct Record {
  RecordType type;
  std::size_t size_bytes;
  std::string_view fields;
  std::string_view text;

  template <Fields Kind>
  Kind as() const noexcept {
    return fields_from<Kind>(fields);
  }
};

// The record at the front of `bytes`, if it is whole and its checksum holds.
std::optional<Record> decode(std::string_view bytes) noexcept;

// The record at the front of `bytes`, which decode() has accepted before. The checksum is not computed again.
inline Record decode_checked(std::string_view bytes) noexcept {
  const auto header = fields_from<RecordHeader>(bytes);
  const std::size_t text_at = sizeof header + header.fields_bytes;
  assert(text_at <= header.size_bytes && header.size_bytes <= bytes.size());
  return {header.type,
          header.size_bytes,
          {bytes.data() + sizeof header, header.fields_bytes},
          {bytes.data() + text_at, header.size_bytes - text_at}};
}

// Writes a record and returns its bytes. Zero words at the end of the fields are left out.
std::string_view encode(std::span<char, kMaxRecordBytes> space, RecordType type, std::string_view fields,
                        std::string_view text) noexcept;

// The room that encode_in_place() needs. The record is smaller if its fields end in zero words.
template <Fields Kind>
constexpr std::size_t room_to_encode(std::string_view text) noexcept {
  return sizeof(RecordHeader) + (std::is_empty_v<Kind> ? 0 : sizeof(Kind)) + text.size();
}

// Writes the same record as encode() and returns its size. This form is for the order path: the size of the fields is
// a constant, so they are copied and summed without a loop or a call. It may write to all of room_to_encode().
template <Fields Kind>
std::size_t encode_in_place(char* space, const Kind& fields, std::string_view text) noexcept {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  constexpr std::size_t kAll = room_to_encode<Kind>({}) - sizeof(RecordHeader);
  constexpr std::size_t kOdd = kAll % kWord;  // words count from the end of the fields, so these bytes come first
  static_assert(kAll <= UINT8_MAX);
  assert(text.size() <= kMaxTextBytes);

  const char* const source = bytes_of(fields).data();
  std::size_t kept = kAll;
  while (kept >= kWord && fields_from<std::uint64_t>({source + kept - kWord, kWord}) == 0) kept -= kWord;
  const std::size_t size = sizeof(RecordHeader) + kept + text.size();

  // The header after its checksum, built as one integer because a load of three narrower stores would stall.
  static_assert(offsetof(RecordHeader, type) == 6 && offsetof(RecordHeader, fields_bytes) == 7);
  const auto envelope = static_cast<std::uint32_t>(size | static_cast<std::size_t>(Kind::kType) << 16U | kept << 24U);
  const char* const envelope_bytes = bytes_of(envelope).data();
  Crc32c crc;
  crc.add<sizeof envelope>(envelope_bytes);
  crc.add({source, kOdd});
#pragma GCC unroll 32
  for (std::size_t at = kOdd; at != kAll; at += kWord) {
    if (at >= kept) break;
    crc.add<kWord>(source + at);
  }
  std::memcpy(space + sizeof(RecordHeader), source, kAll);
  if (!text.empty()) {
    crc.add(text);
    std::memcpy(space + sizeof(RecordHeader) + kept, text.data(), text.size());
  }
  const std::uint64_t header = crc.value() | std::uint64_t{envelope} << 32U;
  std::memcpy(space, &header, sizeof header);
  return size;
}

}  // namespace ordergate::journal
