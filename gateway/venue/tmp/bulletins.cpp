#include "gateway/venue/tmp/bulletins.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/protocol/tmp/codec.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kLongestLogged = 2000;
constexpr std::size_t kLongestShown = 80;
constexpr Nanos kWarnOfClockEvery = std::chrono::minutes(1);  // every reply may carry that warning

std::string_view data_in(std::string_view frame) {
  if (const auto bulletin = tmp::decode<tmp::R14>(frame)) return bulletin->data;
  return tmp::decode<tmp::R18>(frame).value_or(tmp::R18{}).data;
}

}  // namespace

void Bulletins::take(const tmp::Header& header, std::string_view frame, Stamp now) {
  if (header.status_code == tmp::status::kClockOff) {
    counts_.clock_warnings.add(1);
    if (now >= warn_of_clock_from_) {
      warn_of_clock_from_ = now + kWarnOfClockEvery;
      background_.log(Severity::Warning, fmt::format("line {}: status 200: the exchange finds our clock off by over "
                                                     "0.5 s; check this host's time synchronisation",
                                                     line_.name()));
    }
  }
  if (header.message_type != tmp::MessageType::R14 && header.message_type != tmp::MessageType::R18) return;
  counts_.bulletins.add(1);
  const std::string_view type = header.message_type == tmp::MessageType::R14 ? "R14" : "R18";
  const std::string_view text = trimmed(data_in(frame));
  latest_ = fmt::format("{}: {}", type, text.substr(0, kLongestShown));
  if (!background_.may_log(Background::Allowance::Alarm)) return;
  background_.log(Severity::Warning,
                  fmt::format("line {}: bulletin {}: {}", line_.name(), type, text.substr(0, kLongestLogged)));
}

}  // namespace ordergate::gateway
