#include "gateway/access/fix/fix_resend.hpp"

namespace ordergate::gateway {

Page FixResend::next(History& history, WallTime now) {
  Page page;
  try {
    if (history.reach(log_end_)) fill(page, history, now);
  } catch (const std::exception& error) {
    page.failure = std::string("the missed messages cannot be read: ") + error.what();
  }
  return page;
}

void FixResend::fill(Page& page, const History& history, WallTime now) {
  fix::Space space;
  std::array<char, journal::kMaxRecordBytes> record_space;
  const auto add = [&](const auto& message, WallTime sent) {
    page.frames += fix::encode(space, {sender_, target_, left_.first, sent, now}, message);
  };
  while (left_.first <= left_.last && page.frames.size() < Page::kEnoughBytes) {
    const History::FixEntry kept = history.first_to_resend(key_, left_.first);
    if (kept.seq != left_.first) {
      const std::uint32_t next = std::min(kept.seq, left_.last + 1);
      add(fix::Notice(fix::GapFill{next}), now);
      left_.first = next;
      continue;
    }
    const journal::Record record = history.read(kept.offset, record_space);
    const WallTime sent = record.as<journal::FixEnvelope>().sent;
    record.type == journal::RecordType::FixReport
        ? add(fix::DetailedReport{std::bit_cast<fix::Report>(record.as<journal::FixReport>().message),
                                  fields_from<fix::ReportDetail>(record.text)},
              sent)
        : add(fix::restore(record.as<journal::FixNotice>().message), sent);
    ++left_.first;
  }
  page.last = left_.first > left_.last;
}

}  // namespace ordergate::gateway
