#include "gateway/app/families.hpp"

#include <limits>

#include "gateway/app/gateway.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using prometheus::ClientMetric;
using prometheus::MetricType;
using Labels = std::vector<ClientMetric::Label>;

constexpr auto kBucketBounds = std::to_array<Nanos>({1us, 2us,  5us,  10us, 20us,  50us,  100us, 200us, 500us, 1ms, 2ms,
                                                     5ms, 10ms, 20ms, 50ms, 100ms, 200ms, 500ms, 1s,    2s,    5s});

double seconds(Nanos span) { return std::chrono::duration<double>(span).count(); }

Labels label(const char* name, std::string_view value) { return {{name, std::string(value)}}; }

// A scrape being written: each sample belongs to the family that was begun last.
class Scrape {
 public:
  Scrape& counter(std::string_view name, const char* help) { return begin(name, help, MetricType::Counter); }
  Scrape& gauge(std::string_view name, const char* help) { return begin(name, help, MetricType::Gauge); }
  Scrape& histogram(std::string_view name, const char* help) { return begin(name, help, MetricType::Histogram); }

  template <class Number>
  void add(Number number, Labels labels = {}) {
    const auto value = static_cast<double>(number);
    families_.back().metric.push_back({.label = std::move(labels), .counter = {value}, .gauge = {value}});
  }

  // The counts only grow and are read from the lowest bound up, so they are cumulative even while spans are added.
  void add(const Histogram& spans, Labels labels) {
    ClientMetric::Histogram sample;
    for (const Nanos bound : kBucketBounds) sample.bucket.push_back({spans.count_up_to(bound), seconds(bound)});
    sample.sample_count = spans.count_up_to(Nanos::max());
    sample.sample_sum = static_cast<double>(spans.sum_ns()) / std::nano::den;
    sample.bucket.push_back({sample.sample_count, std::numeric_limits<double>::infinity()});
    families_.back().metric.push_back({.label = std::move(labels), .histogram = std::move(sample)});
  }

  std::vector<prometheus::MetricFamily> finish() { return std::move(families_); }

 private:
  Scrape& begin(std::string_view name, const char* help, MetricType type) {
    families_.push_back({"ordergate_" + std::string(name), help, type});
    return *this;
  }

  std::vector<prometheus::MetricFamily> families_;
};

// Every kind and reason is there from the start, or a rate would miss its first case.
void add_orders(Scrape& scrape, const CoreMeters& core) {
  using enum RequestKind;
  scrape.counter("requests_total", "Requests taken, refused ones and the gateway's own included.");
  for (const RequestKind kind : {New, Cancel, Reduce, Reprice, Query}) {
    scrape.add(core.requests[kind].get(), label("kind", name_of(kind)));
  }
  scrape.counter("reports_total", "Reports to clients.");
  for (auto number = raw(EventKind::Accepted); number <= raw(EventKind::Expired); ++number) {
    scrape.add(core.events[EventKind{number}].get(), label("event", name_of(EventKind{number})));
  }
  scrape.counter("rejects_total", "Requests rejected, by the gateway or the exchange.");
  for (auto number = raw(RejectCode::Exchange); number < CoreMeters::kRejectCodes; ++number) {
    const std::string_view reason = name_of(RejectCode{number});
    if (reason != "unknown") scrape.add(core.rejects[RejectCode{number}].get(), label("reason", reason));
  }
  scrape.counter("fills_total", "Trades.").add(core.fills.get());
  scrape.counter("filled_lots_total", "Lots traded.").add(core.filled_lots.get());
  scrape.counter("reinstated_orders_total", "Orders that the exchange turned out to have after they were called gone.")
      .add(core.reinstated_orders.get());

  scrape.counter("unknown_fate_orders_total", "Orders that may have traded unseen, and so halted their account.")
      .add(core.orders_of_unknown_fate.get());
  scrape.gauge("halts", "Halts in force.");
  scrape.add(core.halts[journal::Scope::Everything].get(), label("scope", "everything"));
  scrape.add(core.halts[journal::Scope::User].get(), label("scope", "user"));
  scrape.add(core.halts[journal::Scope::Account].get(), label("scope", "account"));
  scrape.add(core.halts[journal::Scope::Instrument].get(), label("scope", "symbol"));
  scrape.gauge("close_only_accounts", "Accounts that may only close positions.").add(core.close_only_accounts.get());
}

void add_reference(Scrape& scrape, const ReferenceMeters& meters) {
  scrape.gauge("instruments", "Instruments that are listed.").add(meters.instruments.get());
  scrape.gauge("symbols_left_out", "Symbols that could not be listed.").add(meters.left_out.get());
  scrape.gauge("stale_product_files", "Product files that are missing, or older than their session.")
      .add(meters.stale_files.get());
  scrape.gauge("reference_files_refused", "1 while the latest files of reference data were refused.")
      .add(meters.refused.get());
  scrape.gauge("dropped_positions", "Positions and open orders whose account or symbol is no longer listed.")
      .add(meters.dropped_with_stake.get());
}

void add_stages(Scrape& scrape, const CoreMeters& core) {
  scrape.histogram("stage_seconds", "Spans between the stamps of a request.");
  scrape.add(core.t0_to_t1, label("stage", "t0_t1"));
  scrape.add(core.t1_to_dequeued, label("stage", "t1_dequeued"));
  scrape.add(core.t1_to_t2, label("stage", "t1_t2"));
  scrape.add(core.presend_to_t2, label("stage", "presend_t2"));
  scrape.add(core.t2_to_t3, label("stage", "t2_t3"));
}

void add_lines(Scrape& scrape, const Config& config, const Meters& meters) {
  // `value` gives a line's sample, which also gets the label `more`, if that has a name.
  const auto add_each = [&](const auto& value, const ClientMetric::Label& more = {}) {
    for (std::size_t i = 0; i < config.lines.size(); ++i) {
      Labels labels = label("line", config.lines[i].name());
      if (!more.name.empty()) labels.push_back(more);
      labels.push_back({"system", std::string(name_of(config.lines[i].system))});
      scrape.add(value(i), labels);
    }
  };
  const auto& lines = meters.core.lines;
  scrape.gauge("line_state", "1 for the state that the line is in.");
  for (const std::string_view state : kLinePhaseNames) {
    add_each([&](std::size_t i) { return kLinePhaseNames[raw(lines[i].phase.get())] == state; },
             {"state", std::string(state)});
  }
  scrape.counter("line_requests_total", "Requests sent on the line.");
  add_each([&](std::size_t i) { return lines[i].requests_sent.get(); });
  scrape.counter("line_losses_total", "Times that the line was up and was lost.");
  add_each([&](std::size_t i) { return lines[i].losses.get(); });
  scrape.gauge("line_lock_ratio", "How far the line's count has come towards the exchange's lock, which is at 1.");
  for (const LockCause cause : kLockCauses) {
    const double lock = lock_count(config.locks, cause);
    add_each([&](std::size_t i) { return lock == 0 ? 0 : lines[i].lock_counts[raw(cause)].get() / lock; },
             {"cause", std::string(kLockCauseNames[raw(cause)])});
  }
  scrape.counter("line_bulletins_total", "Bulletins and notices from the exchange.");
  add_each([&](std::size_t i) { return meters.line_news[i].bulletins.get(); });
  scrape.counter("line_clock_warnings_total", "Messages in which the exchange found our clock off.");
  add_each([&](std::size_t i) { return meters.line_news[i].clock_warnings.get(); });
}

void add_loads(Scrape& scrape, const Config& config, const Channels& channels) {
  const CoreMeters& core = channels.meters.core;
  scrape.gauge("clients", "Clients that are logged on.").add(channels.meters.clients.get());
  scrape.gauge("clients_capacity", "clients.max_connections.").add(config.clients.max_connections);
  scrape.gauge("ring_depth", "Items in a ring to or from the core.");
  scrape.add(channels.inbound.depth(), label("ring", "inbound"));
  scrape.add(channels.outbound.depth(), label("ring", "outbound"));
  scrape.gauge("ring_capacity", "Items that each ring can hold.").add(Channels::kRingSlots);
  scrape.gauge("queued_requests", "Requests that wait for a line.").add(core.queued.get());
  scrape.gauge("queue_capacity", "Requests other than cancels that may wait for a line.").add(config.queue_size);
  scrape.gauge("unanswered_requests", "Requests that are queued, sent or in doubt.").add(core.unanswered.get());
  scrape.gauge("orders", "Orders of this trading day, open or not.").add(core.orders.get());
  scrape.gauge("orders_capacity", "capacity.orders.").add(config.order_capacity);
  scrape.gauge("order_numbers_left", "Order numbers left under the prefix.").add(core.order_numbers_left.get());
}

void add_journal(Scrape& scrape, Gateway& gateway) {
  const std::uint64_t end = gateway.channels().meters.core.log_end.get();
  const auto bytes_after = [&](std::uint64_t offset) { return end - std::min(offset, end); };
  scrape.gauge("journal_unwritten_bytes", "Records that are only in the journal's ring.")
      .add(bytes_after(gateway.ring().taken()));
  scrape.gauge("journal_unsynced_bytes", "Records that a power cut would lose.")
      .add(bytes_after(gateway.recorder().synced()));
  scrape.gauge("journal_capacity_bytes", "The size of the journal's ring.").add(gateway.ring().capacity());
  scrape.gauge("journal_failing", "1 while the log cannot be written or synced.").add(gateway.recorder().failing());
}

void add_threads(Scrape& scrape, const Meters& meters) {
  const Stamp now = monotonic_now();
  const auto add_silence = [&](const SignOfLife& turn, std::string_view thread) {
    scrape.add(seconds(std::max(now - turn.get(), Nanos{})), label("thread", thread));
  };
  scrape.gauge("thread_silence_seconds",
               "Time since the thread last came round its loop; an idle one does every second.");
  add_silence(meters.core_turn, "oms-core");
  add_silence(meters.receive_turn, "oms-recv");
  add_silence(meters.record_turn, "oms-record");
  add_silence(meters.service_turn, "oms-aux");

  using enum journal::StallKind;
  constexpr std::array kKinds{std::pair{Core, "core"}, std::pair{Process, "process"}, std::pair{LineFull, "line_full"},
                              std::pair{JournalBehind, "journal_behind"}};
  scrape.counter("stalls_total", "Stalls that have ended.");
  for (const auto& [kind, name] : kKinds) scrape.add(meters.core.stalls[kind].count.get(), label("kind", name));
  scrape.counter("stall_seconds_total", "The time that they took.");
  for (const auto& [kind, name] : kKinds) scrape.add(seconds(meters.core.stalls[kind].time.get()), label("kind", name));
}

void add_cluster(Scrape& scrape, const ClusterView& view) {
  scrape.gauge("cluster_state", "1 for the state that this node of a pair is in.");
  for (const std::string_view name : kNodeStateNames)
    scrape.add(name == kNodeStateNames[raw(view.state)], label("state", name));
  scrape.gauge("cluster_term", "Rises each time a node becomes the primary.").add(view.term);
  scrape.gauge("cluster_etcd_reached", "0 once etcd has not answered for two seconds.").add(view.reaches_etcd);
  scrape.gauge("cluster_standby_lag_bytes", "Records that the primary's standby has yet to confirm.")
      .add(view.lag_bytes);
  scrape.counter("cluster_state_checks_total", "Comparisons of the standby's state with the primary's.");
  scrape.add(view.checks_passed, label("result", "passed"));
  scrape.add(view.checks_failed, label("result", "failed"));
}

}  // namespace

std::vector<prometheus::MetricFamily> read_families(const std::string& version, Gateway* gateway,
                                                    const Cluster* cluster) {
  Scrape scrape;
  scrape.gauge("build_info", "The release, as a label.").add(1, label("version", version));
  scrape.gauge("ready", "1 once the day is recovered and a line has logged on, or none is meant to.")
      .add(gateway != nullptr && gateway->channels().meters.core.trading.get());
  if (cluster != nullptr) add_cluster(scrape, cluster->view());
  if (gateway == nullptr) return scrape.finish();

  const Config& config = gateway->config();
  const Channels& channels = gateway->channels();
  add_orders(scrape, channels.meters.core);
  add_reference(scrape, channels.meters.reference);
  add_stages(scrape, channels.meters.core);
  add_lines(scrape, config, channels.meters);
  add_loads(scrape, config, channels);
  add_journal(scrape, *gateway);
  add_threads(scrape, channels.meters);
  return scrape.finish();
}

}  // namespace ordergate::gateway
