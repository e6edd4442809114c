#include "gateway/access/fix/fix_outbox.hpp"

namespace ordergate::gateway {

FixOutbox::FixOutbox(Connection& connection, const FixSessionConfig& session, const ReceiveContext& context,
                     History& history)
    : connection_(connection),
      key_(session.key),
      context_(context),
      history_(history),
      header_{context.config.fix.comp_id, session.comp_id} {}

void FixOutbox::put(std::string_view message) {
  if (!resending()) return connection_.send_frames(message);
  if (held_.empty()) {
    first_held_ = header_.seq;
    held_since_ = header_.sent;
  }
  if (!held_.append(message)) want_held();
}

void FixOutbox::resend(SeqRange range) {
  range.last = range.last == 0 ? header_.seq : std::min(range.last, header_.seq);
  if (range.first > range.last) return;
  // The range may cover held messages. They must not follow their own resend without PossDupFlag.
  if (!held_.empty()) want_held();
  want(range);
  if (!resending()) go_on();
}

void FixOutbox::want(SeqRange range) {
  const SeqRange before = wanted_.value_or(range);
  wanted_ = {std::min(before.first, range.first), std::max(before.last, range.last)};
}

void FixOutbox::want_held() {
  want({first_held_, header_.seq});
  held_.clear();
}

void FixOutbox::go_on() {
  constexpr Nanos kFreshFor = std::chrono::seconds(10);  // an engine refuses an old SendingTime
  if (!held_.empty() && context_.host.wall() - held_since_ > kFreshFor) want_held();
  page_asked_ = false;
  resend_ = wanted_ ? std::make_shared<FixResend>(key_, header_, *wanted_, log_end_) : nullptr;
  wanted_.reset();
  if (resending()) return;
  connection_.send_frames(held_.view());
  held_.clear();
}

void FixOutbox::forget_resends() {
  wanted_.reset();
  held_since_ = context_.host.wall();
  go_on();
}

void FixOutbox::flush() {
  connection_.flush();
  if (!resending() || !connection_.is_open() || connection_.unsent_bytes() >= Page::kEnoughBytes) return;
  if (std::exchange(page_asked_, true)) return;
  context_.background.run(
      [resend = resend_, &history = history_, &host = context_.host] { return resend->next(history, host.wall()); },
      [weak = weak_from_this(), resend = resend_](const Page& page) {
        if (const auto self = weak.lock(); self != nullptr && self->resend_ == resend) self->on_page(page);
      });
}

void FixOutbox::on_page(const Page& page) {
  page_asked_ = false;
  connection_.send_frames(page.frames);
  if (!page.failure.empty()) connection_.close(escaped(page.failure));
  if (page.last) go_on();
  connection_.on_change();
}

}  // namespace ordergate::gateway
