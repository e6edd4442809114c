// FIX as a test writes and reads it, with | for the delimiter. It shares no code with the codec, which it judges.
#pragma once

#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/time.hpp"

namespace ordergate::test {

inline std::string with_soh(std::string text) {
  std::replace(text.begin(), text.end(), '|', '\1');
  return text;
}

inline std::string with_bars(std::string_view bytes) {
  std::string text(bytes);
  std::replace(text.begin(), text.end(), '\1', '|');
  return text;
}

inline std::string with_check_sum(const std::string& text) {
  const std::string bytes = with_soh(text);
  unsigned sum = 0;
  for (const char c : bytes) sum += static_cast<unsigned char>(c);
  return bytes + "10=" + std::to_string(1000 + sum % 256).substr(1) + '\1';
}

// `body` runs from MsgType to the delimiter before CheckSum.
inline std::string fix_frame(const std::string& body, const std::string& version = "FIX.4.4") {
  return with_check_sum("8=" + version + "|9=" + std::to_string(body.size()) + '|' + body);
}

inline std::string utc_timestamp(WallTime time) {
  const std::int64_t ms = time.time_since_epoch() / std::chrono::milliseconds(1);
  const std::time_t seconds = ms / 1000;
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y%m%d-%H:%M:%S.", ::gmtime_r(&seconds, &parts));
  return text.data() + std::to_string(1000 + ms % 1000).substr(1);
}

// `fields` are MsgType's value and the body, as in "1|112=ping". More of the header may come before the body.
inline std::string client_message(const std::string& comp_id, std::uint32_t seq, WallTime sent,
                                  const std::string& fields) {
  const std::size_t type_end = std::min(fields.find('|'), fields.size());
  return fix_frame("35=" + fields.substr(0, type_end) + "|49=" + comp_id + "|56=ORDERGATE|34=" + std::to_string(seq) +
                   "|52=" + utc_timestamp(sent) + fields.substr(type_end) + '|');
}

// The same fields as a possible duplicate.
inline std::string sent_before(WallTime first_sent, std::string fields) {
  return fields.insert(std::min(fields.find('|'), fields.size()), "|43=Y|122=" + utc_timestamp(first_sent));
}

// A message of the gateway's.
class FixMessage {
 public:
  // Throws unless BodyLength and CheckSum are right.
  explicit FixMessage(std::string_view frame) : text_(with_bars(frame)) {
    const std::size_t body = frame.find("\00135=") + 1;
    const std::string_view summed = frame.substr(0, frame.size() - 7);
    unsigned sum = 0;
    for (const char c : summed) sum += static_cast<unsigned char>(c);
    if (!text_.starts_with("8=FIX.4.4|9=" + std::to_string(summed.size() - body) + "|35=") ||
        !text_.ends_with("|10=" + std::to_string(1000 + sum % 256).substr(1) + '|')) {
      throw std::runtime_error("garbled: " + text_);
    }
  }

  const std::string& text() const { return text_; }

  // Empty if absent.
  std::string operator[](int tag) const { return value_after('|' + std::to_string(tag) + '='); }
  std::uint32_t number(int tag) const { return static_cast<std::uint32_t>(std::stoul('0' + (*this)[tag])); }

  // Whether it has all these fields, in any order. "41=" says that there is none; "58=halted*" gives a beginning.
  bool says(std::string_view fields) const {
    while (!fields.empty()) {
      const std::string_view field = fields.substr(0, fields.find('|'));
      fields.remove_prefix(std::min(fields.size(), field.size() + 1));
      const std::string_view wanted = field.substr(field.find('=') + 1);
      const std::string value = value_after('|' + std::string(field.substr(0, field.size() - wanted.size())));
      if (wanted.ends_with('*') ? !value.starts_with(wanted.substr(0, wanted.size() - 1)) : value != wanted) {
        return false;
      }
    }
    return true;
  }

 private:
  std::string value_after(const std::string& opening) const {
    const std::size_t at = text_.find(opening);
    if (at == std::string::npos) return {};
    const std::size_t begin = at + opening.size();
    return text_.substr(begin, text_.find('|', begin) - begin);
  }

  std::string text_;
};

}  // namespace ordergate::test
