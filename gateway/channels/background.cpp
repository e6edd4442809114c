#include "gateway/channels/background.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kLinesPerSecond = 50;

}  // namespace

void Background::log(Severity severity, std::string text) {
  run([this, severity, text = std::move(text)] { log_.write(severity, text); });
}

bool Background::may_log(Allowance allowance) {
  Window& window = windows_[raw(allowance)];
  if (const Stamp now = host_.now(); now >= window.ends) window = {now + std::chrono::seconds(1)};
  if (++window.lines == kLinesPerSecond + 1) {
    log(Severity::Warning, "more lines on clients and orders are left out for the rest of this second");
  }
  return window.lines <= kLinesPerSecond;
}

void Background::log_repetitive(Severity severity, std::string text) {
  if (may_log(Allowance::Routine)) log(severity, std::move(text));
}

}  // namespace ordergate::gateway
