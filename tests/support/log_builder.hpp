// Makes the bytes of a log, record by record, for tests of what reads one.
#pragma once

#include <string>

#include "core/journal/format.hpp"

namespace ordergate::test {

class LogBuilder {
 public:
  explicit LogBuilder(std::uint32_t trading_day = 20270104) {
    journal::FileHeader header{.trading_day = trading_day, .file_id = 1};
    header.crc = header.expected_crc();
    bytes_ = bytes_of(header);
  }

  template <Fields Kind>
  LogBuilder& add(const Kind& fields, std::string_view text = {}) {
    std::array<char, journal::kMaxRecordBytes> space;
    bytes_ += journal::encode(space, Kind::kType, bytes_of(fields), text);
    return *this;
  }

  // Ends a step.
  LogBuilder& commit() { return add(journal::Commit{}); }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace ordergate::test
