#include <fmt/core.h>

#include <unordered_map>

#include "analyser/input/load.hpp"
#include "analyser/input/trace_builder.hpp"
#include "core/journal/announced_cl_ord_id.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;

// A client chooses its own stamps, so they can be anything.
bool is_taken(Stamp stamp) { return stamp > Stamp{} && stamp.time_since_epoch().count() < kLatestTime / 2; }

class JournalReader {
 public:
  explicit JournalReader(Trace& trace) : trace_(trace), reader_(trace.path), builder_(trace, sizeof(Request)) {}

  void read() {
    while (const std::optional<Record> record = reader_.next()) take(*record);
    std::ranges::sort(trace_.arrivals, {}, &KernelTime::ours);
    std::ranges::sort(trace_.departures, {}, &KernelTime::ours);
    if (unlogged_ > 0) {
      trace_.notes.push_back(fmt::format("{} more were refused while the log was unavailable", unlogged_));
    }
    if (trace_.boot_offsets.size() > 1) {
      trace_.notes.emplace_back("the host rebooted during this log; no span is taken across a reboot");
    }
    if (const auto note = note_on_end(reader_)) trace_.notes.push_back(*note);
  }

 private:
  struct Client {
    std::string user;
    Clock clock = Clock::Gateways;
  };

  void take(const Record& record) {
    announced_.note(record);
    switch (record.type) {
      case RecordType::Start:
        return start(record.as<Start>(), record.text);
      case RecordType::Session:
        return session(record.as<Session>(), record.text);
      case RecordType::Request:
        return request(record.as<Request>());
      case RecordType::Dispatch:
        return dispatch(record.as<Dispatch>());
      case RecordType::Sent:
        return sent(record.as<Sent>(), record.text);
      case RecordType::Event:
        return event(record.as<Event>());
      case RecordType::CarriedOrder:
        if (!trace_.rows.empty()) trace_.rows.back().state = record.as<CarriedOrder>().state;
        return;
      case RecordType::Stall:
        return period(record.as<Stall>(), trace_.stalls);
      case RecordType::Usage:
        return period(record.as<Usage>(), trace_.usage);
      case RecordType::Arrived:
        return kernel_stamp(record.as<Arrived>().read, record.as<Arrived>().arrived, trace_.arrivals);
      case RecordType::Departed:
        return kernel_stamp(record.as<Departed>().presend, record.as<Departed>().departed, trace_.departures);
      case RecordType::Unlogged:
        unlogged_ += raw(record.as<Unlogged>().last) - raw(record.as<Unlogged>().first) + 1;
        return;
      default:
        return;
    }
  }

  void start(const Start& start, std::string_view conditions) {
    const std::int64_t wall = std::clamp<std::int64_t>(start.wall.time_since_epoch().count(), 0, kLatestTime);
    const std::int64_t offset = is_taken(start.at) ? wall - start.at.time_since_epoch().count() : 0;
    if (trace_.runs.empty()) {
      trace_.boot_offsets.back() = offset;
    } else if (start.boot != previous_.boot || start.at < previous_.at) {
      trace_.boot_offsets.push_back(offset);
      first_of_boot_ = trace_.rows.size();
    }
    if (!trace_.runs.empty() && (start.flags & Start::kAfterLoss) != 0) {
      trace_.notes.emplace_back("a run ended in a way that may have lost its last records");
    }
    previous_ = start;
    Run& run = trace_.runs.emplace_back(Run{.started = wall});
    for (const std::string_view line : split(conditions, '\n')) {
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos) continue;
      run.conditions.emplace_back(escaped(line.substr(0, equals)), escaped(line.substr(equals + 1)));
    }
  }

  void session(const Session& session, std::string_view text) {
    clients_[session.session] = {std::string(cut(text, '\t').first),
                                 (session.flags & Session::kOtherClock) != 0 ? Clock::Other : Clock::Gateways};
  }

  void request(const Request& request) {
    const Client& client = clients_[request.session];
    const FixClOrdId whole_id = announced_.take();
    Row& row =
        builder_.add(request.kind == RequestKind::New ? "TwfNew" : "TwfChg",
                     group_in(whole_id.empty() ? request.tags.client_order_id.view() : whole_id.view()), client.user,
                     (request.flags & Request::kCoarseT0) != 0 ? Clock::Coarse : client.clock, reader_.offset());
    const Stamp received = is_taken(request.t1) ? request.t1 : request.dequeued;
    row.received = time_of(is_taken(received) ? received : Stamp{});
    set(row, Mark::Planned, request.planned);
    set(row, Mark::T0, request.t0);
    set(row, Mark::T1, request.t1);
    set(row, Mark::Dequeued, request.dequeued);
    row.t0_from_usr_def =
        (request.flags & Request::kCoarseT0) != 0 && whole_id.empty() && !request.tags.user_data.empty();
    row.serial = request.serial;
    row.order = trace_.find(request.order);
    row.order_number = request.order_number;
    row.kind = request.kind;
    row.disposition = request.disposition;
    row.state = request.disposition == Disposition::Queued ? OrderState::Queued : OrderState::Sent;
    row.ahead = request.ahead;
    row.woke_core = (request.flags & Request::kWokeCore) != 0;
    row.throttled = (request.flags & Request::kThrottled) != 0;
  }

  void dispatch(const Dispatch& dispatch) {
    const RowIndex index = trace_.find(dispatch.serial);
    if (index == kNoRow) return;
    trace_.rows[index].state = OrderState::Sent;
    if (is_taken(dispatch.at)) dispatched_[index] = time_of(dispatch.at);
  }

  void sent(const Sent& sent, std::string_view serials) {
    for (std::size_t i = 0; i < Sent::count_in(serials); ++i) {
      const RowIndex index = trace_.find(Sent::serial_in(serials, i));
      if (index == kNoRow || index < first_of_boot_) continue;
      Row& row = trace_.rows[index];
      set(row, Mark::Presend, sent.presend);
      set(row, Mark::T2, sent.t2);
      row.batch = static_cast<std::uint16_t>(std::min<std::uint32_t>(sent.batch, UINT16_MAX));
      row.blocked = (sent.flags & Sent::kWasBlocked) != 0;
      if (is_taken(sent.held) && is_taken(sent.presend)) trace_.set_held(index, start_of_wait(index, sent));
      if (row.disposition == Disposition::Queued) dispatched_.erase(index);
    }
  }

  // Sent::held is that of the send's first request. A later one can't have waited before it was written to the line.
  std::int64_t start_of_wait(RowIndex index, const Sent& sent) const {
    std::int64_t start = time_of(sent.held);
    start = std::max(start, trace_.time(trace_.rows[index], Mark::Dequeued).value_or(start));
    if (const auto found = dispatched_.find(index); found != dispatched_.end()) start = std::max(start, found->second);
    return std::min(start, time_of(sent.presend));
  }

  void event(const Event& event) {
    const oms::Outcome& outcome = event.outcome;
    if (const RowIndex order = trace_.find(outcome.order); order != kNoRow) {
      Row& made_by = trace_.rows[order];
      made_by.state = outcome.state;
      if ((outcome.flags & oms::Outcome::kReinstated) != 0) made_by.reinstated = true;
    }
    const RowIndex index = trace_.find(outcome.request);
    if (index == kNoRow || !outcome.answers()) return;
    Row& row = trace_.rows[index];
    row.answer = outcome.kind;
    row.reject = outcome.reject;
    if (row.order_number.empty()) row.order_number = outcome.order_number;
    if ((event.flags & Event::kFromExchange) == 0 || index < first_of_boot_) return;
    set(row, Mark::T3, event.at);
    row.replayed = (event.flags & Event::kReplayed) != 0;
  }

  template <class Period>
  void period(Period period, std::vector<Period>& periods) {
    if (!is_taken(period.from) || !is_taken(period.to) || period.to < period.from) return;
    period.from = Stamp(Nanos(time_of(period.from)));
    period.to = Stamp(Nanos(time_of(period.to)));
    periods.push_back(period);
  }

  void kernel_stamp(Stamp ours, Stamp kernels, std::vector<KernelTime>& times) const {
    if (is_taken(ours) && is_taken(kernels)) times.push_back({time_of(ours), time_of(kernels)});
  }

  std::int64_t time_of(Stamp stamp) const { return stamp.time_since_epoch().count() + trace_.boot_offsets.back(); }

  void set(Row& row, Mark mark, Stamp stamp) {
    if (is_taken(stamp)) trace_.set_time(row, mark, time_of(stamp));
  }

  Trace& trace_;
  Reader reader_;
  TraceBuilder builder_;
  std::unordered_map<SessionId, Client> clients_;
  std::unordered_map<RowIndex, std::int64_t> dispatched_;  // when a queued request left its queue, until it is sent
  AnnouncedClOrdId announced_;
  Start previous_;
  std::size_t first_of_boot_ = 0;  // earlier rows take no more stamps
  std::uint64_t unlogged_ = 0;
};

}  // namespace

void read_journal(Trace& trace) { JournalReader(trace).read(); }

}  // namespace ordergate::analyser
