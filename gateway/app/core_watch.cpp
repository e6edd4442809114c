#include "gateway/app/core_watch.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace ordergate::gateway {
namespace {

constexpr Nanos kSampleEvery = std::chrono::milliseconds(20);
// A thread of normal priority on a busy CPU is often a few milliseconds late, which says nothing of the others.
constexpr Nanos kShortestOversleep = std::chrono::milliseconds(10);

Descriptor open_about(int thread_id, const char* name) {
  return Descriptor(
      ::open(("/proc/self/task/" + std::to_string(thread_id) + '/' + name).c_str(), O_RDONLY | O_CLOEXEC));
}

std::string content_of(const Descriptor& file) {
  std::string text(4096, '\0');
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(::pread(file.get(), text.data(), text.size(), 0), 0)));
  return text;
}

// Word number `index` after the marker. Zero if the kernel doesn't give it.
std::int64_t number_in(std::string_view text, std::string_view marker, std::size_t index) {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos) return 0;
  const auto words = split(trimmed(text.substr(at + marker.size())), ' ');
  return index < words.size() ? parse_integer<std::int64_t>(split(words[index], '\n').front()).value_or(0) : 0;
}

}  // namespace

CoreWatch::CoreWatch(int core_thread_id, SpscRing<Observation>& to_core)
    : to_core_(to_core),
      schedstat_(open_about(core_thread_id, "schedstat")),
      stat_(open_about(core_thread_id, "stat")),
      status_(open_about(core_thread_id, "status")),
      last_(read()),
      sampled_at_(monotonic_now()) {}

CoreWatch::Counters CoreWatch::read() const {
  constexpr std::size_t kMinorFaults = 7;  // counted from the word after the thread's name; see proc(5)
  constexpr std::size_t kMajorFaults = 9;
  const std::string stat = content_of(stat_);
  return {number_in(content_of(schedstat_), "", 1), number_in(content_of(status_), "nonvoluntary_ctxt_switches:", 0),
          number_in(stat, ")", kMinorFaults) + number_in(stat, ")", kMajorFaults)};
}

void CoreWatch::on_wake(Stamp due, Stamp now) {
  if (now - due >= kShortestOversleep) pass_on(journal::Stall{due, now, journal::StallKind::Process});
  if (now - sampled_at_ < kSampleEvery) return;
  const Counters before = std::exchange(last_, read());
  const journal::Usage usage{std::exchange(sampled_at_, now), now, Nanos(last_.waited_ns - before.waited_ns),
                             static_cast<std::uint32_t>(last_.preemptions - before.preemptions),
                             static_cast<std::uint32_t>(last_.page_faults - before.page_faults)};
  if (usage.waited_for_cpu != Nanos{} || usage.preemptions != 0 || usage.page_faults != 0) pass_on(usage);
}

// The core isn't woken for it, which would itself show in the next sample.
void CoreWatch::pass_on(const Observation& observation) {
  if (to_core_.has_room()) to_core_.claim() = observation;
  to_core_.publish();
}

}  // namespace ordergate::gateway
