#include "core/journal/salvage_image.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace ordergate::journal {
namespace {

void flip(char* bytes, std::size_t bit) { bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8)); }

// The one bit of `summed` whose flip changes its checksum by `difference`. A CRC is linear, so that change depends only
// on how far the bit is from the end. At these lengths CRC-32C never takes two wrong bits for one.
std::optional<std::size_t> bit_that_explains(std::uint32_t difference, std::string_view summed) {
  constexpr std::uint32_t kReflectedPolynomial = 0x82F6'3B78;
  std::uint32_t change = 1;
  for (std::size_t bit = summed.size() * 8; bit-- > 0;) {
    change = (change >> 1U) ^ ((change & 1U) != 0 ? kReflectedPolynomial : 0);
    if (change == difference) return bit;
  }
  return std::nullopt;
}

// Repairs the record at the front of `rest` if one wrong bit is all that ails it. Otherwise it changes nothing.
bool repair_record(std::span<char> rest) {
  if (rest.size() < sizeof(RecordHeader)) return false;
  const std::string_view view(rest.data(), rest.size());
  const auto cured_by = [&](std::size_t bit) {
    flip(rest.data(), bit);
    if (decode(view)) return true;
    flip(rest.data(), bit);
    return false;
  };
  // A wrong size changes which bytes are summed, so the bits of the record's header are tried one by one.
  for (std::size_t bit = 0; bit < sizeof(RecordHeader) * 8; ++bit) {
    if (cured_by(bit)) return true;
  }
  const auto header = fields_from<RecordHeader>(view);
  if (header.size_bytes < sizeof header || header.size_bytes > std::min(view.size(), kMaxRecordBytes)) return false;
  const std::string_view summed = view.substr(sizeof header.crc, header.size_bytes - sizeof header.crc);
  const auto bit = bit_that_explains(crc32c(summed) ^ header.crc, summed);
  return bit && cured_by(sizeof header.crc * 8 + *bit);
}

}  // namespace

void set_header(Image& image, FileHeader header) {
  header.crc = header.expected_crc();
  image.header = header;
  image.bytes.replace(0, sizeof header, bytes_of(header));
}

void mend_header(Image& image, std::uint32_t trading_day) {
  const auto is_sound = [&] {
    image.header = fields_from<FileHeader>(image.bytes);
    return image.header.magic == FileHeader{}.magic && image.header.crc == image.header.expected_crc();
  };
  if (image.bytes.size() < sizeof(FileHeader)) image.bytes.resize(sizeof(FileHeader));
  if (is_sound()) return;
  for (std::size_t bit = 0; bit < sizeof(FileHeader) * 8; ++bit) {
    flip(image.bytes.data(), bit);
    if (is_sound()) {
      ++image.repaired_bits;
      return;
    }
    flip(image.bytes.data(), bit);
  }
  // The id is kept, because it may be intact and then still names the journal ring.
  set_header(image, {.trading_day = trading_day, .file_id = fields_from<FileHeader>(image.bytes).file_id});
  image.header_rebuilt = true;
}

void mend_records(Image& image) {
  const std::string_view bytes = image.bytes;
  bool marks_commits = false;
  bool running = false;
  for (std::size_t at = sizeof(FileHeader); at < bytes.size();) {
    const auto record = decode(bytes.substr(at));
    if (!record) {
      // A repair is tried only where a record must start. Tried at every offset, it would make records out of noise.
      if (at == image.records_end && repair_record(std::span(image.bytes).subspan(at))) {
        ++image.repaired_bits;
      } else {
        ++at;
      }
      continue;
    }
    if (at != image.records_end) image.gaps.push_back({image.records_end, at});
    at += record->size_bytes;
    image.records_end = at;
    if (record->type == RecordType::Start) marks_commits = (record->as<Start>().flags & Start::kMarksCommits) != 0;
    if (record->type == RecordType::Start || record->type == RecordType::Stop) running = record->type == Start::kType;
    if (image.gaps.empty() && (record->type == RecordType::Commit || !marks_commits)) {
      image.steps_end = at;
      image.running = running;
    }
  }
  // A file with neither a header nor a record has lost everything, which no cut-off write explains.
  if (image.header_rebuilt && image.records_end == sizeof(FileHeader)) {
    image.gaps.push_back({image.records_end, bytes.size()});
    image.records_end = bytes.size();
  }
}

}  // namespace ordergate::journal
