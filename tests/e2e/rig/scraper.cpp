#include "tests/e2e/rig/scraper.hpp"

#include <poll.h>

#include <array>
#include <cmath>
#include <thread>

#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"

namespace ordergate::test {

std::optional<std::string> http_get(std::uint16_t port, const std::string& path, const std::string& headers) {
  Descriptor socket;
  try {
    socket = connect_to({"127.0.0.1", port}, Process::kPatience);
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  send_some(socket.get(), "GET " + path + " HTTP/1.0\r\n" + headers + "\r\n");
  std::string answer;
  std::array<char, 16384> bytes;
  const auto patience_ms = static_cast<int>(std::chrono::milliseconds(Process::kPatience).count());
  for (pollfd watched{socket.get(), POLLIN}; ::poll(&watched, 1, patience_ms) > 0;) {
    const auto count = receive_some(socket.get(), bytes);
    if (!count) break;
    answer.append(bytes.data(), *count);
  }
  const std::size_t head_end = answer.find("\r\n\r\n");
  if (head_end == std::string::npos || answer.find(" 200 ") != answer.find(' ')) return std::nullopt;
  return answer.substr(head_end + 4);
}

void await_true(const std::string& what, const std::function<bool()>& holds) {
  for (const Stamp deadline = monotonic_now() + Process::kPatience; !holds();) {
    if (monotonic_now() > deadline) throw std::runtime_error("waited in vain for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

double Scraper::operator[](const std::string& series) const {
  const std::string scraped = text();
  const std::string start = "\nordergate_" + series + ' ';
  const std::size_t at = scraped.find(start);
  return at == std::string::npos ? std::nan("") : std::stod(scraped.substr(at + start.size(), 32));
}

void Scraper::await(const std::string& series, double value) const {
  await_true(series + " to be " + std::to_string(value), [&] { return (*this)[series] == value; });
}

}  // namespace ordergate::test
