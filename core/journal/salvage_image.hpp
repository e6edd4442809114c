// A damaged log in memory: puts single wrong bits right, and finds the places that stay unreadable.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/journal/format.hpp"

namespace ordergate::journal {

// The offsets from `from` up to, but not including, `to`.
struct Span {
  std::size_t from = 0;
  std::size_t to = 0;
};

// A log in memory, with every single wrong bit put right.
struct Image {
  std::string bytes;
  FileHeader header;
  bool header_rebuilt = false;
  std::size_t repaired_bits = 0;
  std::vector<Span> gaps;                        // unreadable bytes that have whole records after them
  std::size_t records_end = sizeof(FileHeader);  // any bytes after this are a torn tail
  std::size_t steps_end = sizeof(FileHeader);    // of the whole steps before the first gap
  bool running = false;                          // those steps leave a run without its Stop
};

// Writes the header, with its checksum, over the image's.
void set_header(Image& image, FileHeader header);

// Repairs the file header, or makes one for that day.
void mend_header(Image& image, std::uint32_t trading_day);

// Repairs the records that it can, and notes the gaps and the ends.
void mend_records(Image& image);

// Calls visit(record, offset) for each readable record from an offset on, which is not after the first gap.
template <class Visit>
void for_each_record(const Image& image, std::size_t at, const Visit& visit) {
  for (auto gap = image.gaps.begin(); at < image.records_end;) {
    if (gap != image.gaps.end() && at == gap->from) {
      at = gap++->to;
      continue;
    }
    const Record record = decode_checked(std::string_view(image.bytes).substr(at));
    visit(record, at);
    at += record.size_bytes;
  }
}

}  // namespace ordergate::journal
