// A CSV file that only grows, and the writing of its cells. The ledger and the trades file are such files.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstring>
#include <span>
#include <string>

#include "core/base/time.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate::sim {

// Writes cells, each with its comma, into space that is known to be enough.
struct Cells {
  char* at;

  void plain(std::string_view text) {
    std::memcpy(at, text.data(), text.size());
    at += text.size();
    *at++ = ',';
  }

  void number(std::uint32_t value) {
    at = std::to_chars(at, at + 10, value).ptr;
    *at++ = ',';
  }

  // A peer's bytes. All but letters, digits and '/' become %XX, so that none can end a cell or start a formula.
  void text(std::string_view bytes) {
    constexpr std::string_view kHex = "0123456789ABCDEF";
    for (const char c : bytes) {
      if ((c >= '/' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z')) {
        *at++ = c;
      } else {
        const auto byte = static_cast<unsigned char>(c);
        for (const char part : {'%', kHex[byte >> 4U], kHex[byte & 15U]}) *at++ = part;
      }
    }
    *at++ = ',';
  }
};

// In UTC, to the microsecond.
std::string iso_time(WallTime time);

class CsvFile {
 public:
  // Appends to the file. Throws if it can't, or if the file starts with another header. Errors call it a `noun`.
  CsvFile(const std::string& path, const std::string& noun, std::string_view header);

  // `format.write(cells, row)` writes a row of at most kMaxRowBytes, and returns its end. The rows are in the file when
  // this returns.
  template <class Row>
  void append(std::span<const Row> rows, auto format) {
    while (!rows.empty()) {
      const auto batch = rows.first(std::min(rows.size(), kBufferBytes / kMaxRowBytes));
      char* end = buffer_.data();
      for (const Row& row : batch) {
        end = format.write({end}, row);
        end[-1] = '\n';
      }
      write({buffer_.data(), end});
      rows = rows.subspan(batch.size());
    }
  }

 private:
  static constexpr std::size_t kMaxRowBytes = 512;
  static constexpr std::size_t kBufferBytes = 256 * 1024;

  void write(std::string_view text);

  std::string name_;  // as in "the ledger ledger.csv"
  Descriptor file_;
  std::string buffer_;
};

}  // namespace ordergate::sim
