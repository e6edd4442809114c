#include "tests/gateway/simulation/rig/world.hpp"

#include <cstdlib>

#include "core/journal/reader.hpp"

namespace ordergate::simulation {
namespace {

constexpr WallTime kMidnight = std::chrono::sys_days(std::chrono::January / 4 / 2027);
constexpr std::uint16_t kFirstPort = 9000;  // never dialled: a port only names its line

// In memory, where a sync costs nothing.
test::TempDir scratch_folder() {
  ::setenv("TMPDIR", "/dev/shm", 1);
  return {};
}

void add_line(std::vector<std::string>& overrides, const std::string& list, std::size_t line) {
  const std::string key = list + std::to_string(line);
  overrides.insert(overrides.end(),
                   {key + ".fcm_id=279", key + ".session_id=" + std::to_string(50 + line), key + ".password=9999"});
}

gateway::Config gateway_config(const Setup& setup, const std::string& folder, WallTime now) {
  std::vector<std::string> overrides{"log_dir=" + folder, "journal.ring_dir=" + folder, "capacity.orders=2000",
                                     "clients.buffer_mb=1"};
  for (std::size_t line = 1; line < setup.lines; ++line) {
    add_line(overrides, "exchange.lines.", line);
    overrides.push_back("exchange.lines." + std::to_string(line) +
                        ".address=127.0.0.1:" + std::to_string(kFirstPort + line));
  }
  overrides.insert(overrides.end(), setup.gateway.begin(), setup.gateway.end());
  gateway::Config config = gateway::read_config({test::source_dir() / "config/gateway.yaml", overrides}, now);
  config.journal.ring_bytes = setup.ring_bytes;
  return config;
}

sim::Config read_exchange_config(const Setup& setup) {
  std::vector<std::string> overrides;
  for (std::size_t line = 1; line < setup.lines; ++line) add_line(overrides, "lines.", line);
  overrides.insert(overrides.end(), setup.exchange.begin(), setup.exchange.end());
  return sim::Config::read(Setting::load(test::source_dir() / "config/exchange.yaml", overrides));
}

}  // namespace

Setup with_fix(Setup setup) {
  const std::string shipped = test::read_file(test::source_dir() / "config/gateway.yaml");
  const std::size_t at = shipped.find("SCRAM-SHA-256$");
  setup.gateway.insert(setup.gateway.begin(),
                       {"fix.listen=127.0.0.1:6602",  // never bound
                        "users.1.name=auditor", "users.1.verifier=" + shipped.substr(at, shipped.find('\n', at) - at),
                        "users.1.roles=drop_copy", "users.1.accounts=[10, 11]", "fix.sessions.1.comp_id=OTHER",
                        "fix.sessions.1.user=demo", "fix.sessions.1.account=10", "fix.sessions.2.comp_id=BACKOFFICE",
                        "fix.sessions.2.user=auditor"});
  return setup;
}

World::World(const Setup& setup)
    : folder_(scratch_folder()),
      config(gateway_config(setup, folder_.path(), exchange_now().wall)),
      exchange_config(read_exchange_config(setup)),
      exchange(exchange_config, exchange_now()),
      unreachable(setup.lines) {
  for (char name = 'a'; traders.size() < setup.traders; ++name) traders.emplace_back(std::string(1, name), now_);
  if (setup.starts_gateway) start();
}

Moment World::exchange_now() const { return {now_, kMidnight + now_.time_since_epoch()}; }

Descriptor World::dial(const Address& address, const std::optional<Address>& from) {
  ++dials;
  const std::size_t line = address.port - std::size_t{kFirstPort};
  if (unreachable.at(line) || address.host != "127.0.0.1") throw std::runtime_error("unreachable");
  links.push_back(
      {line, exchange.connect(exchange_now(), exchange_config.lines[line].listen, from.value_or(Address{}))});
  return links.back().wire.open();
}

std::optional<std::size_t> World::send_to_exchange(int socket, std::string_view bytes) noexcept {
  if (ring_at_death_) return bytes.size();
  const auto taken = death == Death::BeforeSend ? bytes.size() : send_some(socket, bytes.substr(0, send_bytes));
  if (death != Death::None) {
    in_core = false;
    ring_at_death_ = test::read_file(gateway_->file().ring_path());
  }
  return taken;
}

void World::pause() {
  poll_core();
  step_receiver();
  step_recorder();
}

std::size_t World::poll_core() {
  in_core = !ring_at_death_;
  const std::size_t work = gateway_->core().poll();
  in_core = false;
  idle_turns_ = work == 0 ? idle_turns_ + 1 : 0;
  return work;
}

std::size_t World::step_core() {
  const auto is_due = [&] { return idle_turns_ == 0 || gateway_->core().next_turn() <= now_ - clock_lag_; };
  if (!running() || !is_due()) return 0;
  if (poll_core() == 0 && is_due() && poll_core() == 0 && is_due()) throw std::runtime_error("the idle core spins");
  bury();
  return 1;
}

std::size_t World::step_receiver() {
  in_receiver = running() && !ring_at_death_;
  const std::size_t work = in_receiver ? gateway_->receiver().poll() : 0;
  in_receiver = false;
  return work;
}

std::size_t World::step_recorder() {
  return running() && !ring_at_death_ && disk_works ? gateway_->poll_recorder(now_) : 0;
}

std::size_t World::step_service() {
  const std::size_t work = running() ? gateway_->poll_service() : 0;
  bury();
  return work;
}

// Whatever the gateway has committed since its death is undone. Nothing else of it has been let out.
void World::bury() {
  if (!ring_at_death_) return;
  const std::filesystem::path ring = gateway_->file().ring_path();
  kill();
  test::write_file(ring, *std::exchange(ring_at_death_, std::nullopt));
}

std::size_t World::to_exchange(ExchangeLink& link, std::size_t most) {
  if (!exchange_reads) return 0;
  const std::string bytes = link.wire.read(std::min(most, link.session.room(exchange_now())));
  link.session.receive(bytes, exchange_now());
  return bytes.size();
}

std::size_t World::from_exchange(ExchangeLink& link, std::size_t most) {
  if (!exchange_writes) return 0;
  const std::size_t count = link.wire.write(link.session.output(exchange_now()).substr(0, most));
  if (count != 0) link.session.sent(count, exchange_now());
  return count;
}

std::size_t World::step_wires() {
  std::size_t work = 0;
  for (ExchangeLink& link : links) {
    work += to_exchange(link, piece_bytes);
    work += from_exchange(link, piece_bytes);
  }
  for (Trader& each : traders) {
    work += each.send(piece_bytes);
    work += each.receive(piece_bytes);
  }
  for (FixTrader& each : fix_traders) {
    work += each.send(piece_bytes);
    work += each.receive(piece_bytes);
  }
  return work;
}

void World::mend_wires() {
  links.remove_if([&](ExchangeLink& link) {
    const bool over = link.wire.ended() || link.session.finished();
    if (over) exchange.disconnect(link.session);
    return over;
  });
  for (Trader& each : traders) {
    if (!running() || each.session.has_connection()) continue;
    // As the server does it, a new primary lets clients in once it can take their orders.
    if (step_others && !gateway_->channels().meters.core.trading.get()) continue;
    if (each.session.link() == client::Link::Closed) throw std::runtime_error("a client was sent away for good");
    gateway_->receiver().admit({each.connect(), {"127.0.0.1", 1}});
  }
}

void World::move_clock(Nanos time) {
  now_ += time;
  exchange.poll(exchange_now());
}

void World::settle() {
  // A client's replay that waits for a stuck disk keeps the service busy for ever, so time must go on without it.
  for (int quiet_turns = 0, turns = 0; quiet_turns < 2 && (disk_works || turns < 200); ++turns) {
    // A fault can keep one line busy until another is dialled again, and that takes time.
    if (config.lines.size() > 1 && turns % 5000 == 4999) move_clock(100ms);
    mend_wires();
    std::size_t work = step_receiver();
    work += step_core();
    work += step_recorder();
    work += step_service();
    work += step_wires();
    if (step_others) work += step_others();
    quiet_turns = work == 0 ? quiet_turns + 1 : 0;
  }
}

void World::pass(Nanos time) {
  const Stamp end = now_ + time;
  await("the time to pass", [&] { return now_ >= end; });
}

void World::await(std::string_view what, const std::function<bool()>& holds) {
  const Stamp give_up_at = now_ + 3min;
  Nanos step = 1ms;
  for (settle(); !holds(); settle()) {
    if (now_ > give_up_at) throw std::runtime_error("waited in vain for " + std::string(what));
    move_clock(step);
    step = std::min<Nanos>(2 * step, 100ms);
  }
}

void World::await_trading() {
  await("trading", [&] {
    if (!running()) return false;
    for (std::size_t index = 0; index < config.lines.size(); ++index) {
      const gateway::LinePhase phase = line(index).phase.get();
      const bool is_kept_free = phase == gateway::LinePhase::Closed && !gateway_->config().lines[index].node.empty();
      if (phase != gateway::LinePhase::Up && !unreachable[index] && !is_kept_free) return false;
    }
    return std::ranges::all_of(traders, &Trader::up);
  });
}

const client::Report& World::await_answer(const Asked& asked) {
  await("the answer to " + asked.label, [&] { return !asked.answers.empty(); });
  return asked.answer();
}

void World::edit_reference(const std::function<void(gateway::ReferenceData&)>& edit) {
  auto copy = std::make_shared<gateway::ReferenceData>(*config.trading.reference);
  edit(*copy);
  config.trading.reference = copy;
}

void World::cut_lines() {
  for (ExchangeLink& link : links) link.wire.cut();
}

FixTrader& World::add_fix_trader(const std::string& comp_id) {
  return fix_traders.emplace_back(comp_id, static_cast<Host&>(*this));
}

void World::connect(FixTrader& trader, const std::string& first_message) {
  gateway_->receiver().admit({trader.connect(first_message), {"127.0.0.1", 1}}, gateway::Access::Fix);
}

std::string World::command(std::string_view line) {
  await("the client", [&] { return trader().up(); });
  trader().rows.clear();
  trader().commands_done.clear();
  trader().command(line);
  await(line, [&] { return !trader().commands_done.empty(); });
  return trader().rows + trader().commands_done.front();
}

Qty World::trade_from_outside(Side side, std::uint16_t lots, std::int32_t price, std::string_view symbol,
                              TradingSession session) {
  return exchange.trade_from_outside(session, symbol, side, {lots}, price, exchange_now());
}

std::string World::operator_log() const {
  std::string text;
  for (const auto& log : journal::logs_in(config.log_dir)) text += test::read_file(log.parent_path() / "gateway.log");
  return text;
}

// After each stride come a few short steps, in which whatever the stride has set off can run its course.
void World::pass_until(WallTime time) {
  for (settle(); true_time() < time;) {
    // The exchange ends its runs near a multiple of ten minutes. Just after a stride, the gateway would rightly
    // suspect that it was dropped for its silence.
    const Nanos past_mark = (true_time() + exchange_config.clock_offset + 2s).time_since_epoch() % 10min;
    Nanos stride = std::min<Nanos>(time - true_time(), past_mark < 4s ? 1s : 10min - past_mark);
    if (running()) stride = std::clamp(gateway_->day_end() - wall(), Nanos{}, stride);
    move_clock(stride);
    settle();
    if (running() && wall() >= gateway_->day_end()) roll();
    for (Nanos step = 200ms; step < 4s && true_time() + step <= time; step *= 4) {
      move_clock(step);
      settle();
    }
  }
}

void World::start(bool after_roll) {
  move_clock(2ms);
  // As in the server, each start and each roll reads the files of reference data again.
  if (!config.trading.files.empty()) config.trading = gateway::read_config(config.source, wall()).trading;
  gateway::Gateway::Setup setup{.trading_day = config.calendar.day_at(wall()).yyyymmdd, .after_roll = after_roll};
  gateway_ = std::make_shared<gateway::Gateway>(config, std::move(setup), static_cast<Host&>(*this), log_);
  idle_turns_ = 0;
}

void World::use(std::shared_ptr<gateway::Gateway> gateway, Nanos clock_lag) {
  gateway_ = std::move(gateway);
  clock_lag_ = clock_lag;
  idle_turns_ = 0;
}

void World::roll() {
  death = Death::None;
  gateway_->channels().core.post([this] { gateway_->core().engine().supervisor.end_day(); });
  await("the day's end", [&] { return gateway_->core().ready_to_roll(); });
  std::vector<gateway::KeptRcClient> rc_clients = gateway_->receiver().keep_rc_clients();
  stop(fix::Why::DayEnded);
  logged_to_ = {};
  start(true);
  gateway_->receiver().take_over(std::move(rc_clients));
  settle();
}

void World::stop(fix::Why why) {
  if (config.fix.listen) {
    death = Death::None;
    gateway_->core().log_out_fix_sessions(why);
    poll_core();
  }
  gateway_->receiver().shut_down("the gateway is stopping");
  if (!gateway_->recorder().finish(now_)) throw std::runtime_error("the log is not complete");
  kill();
}

void World::kill() {
  gateway_.reset();
  death = Death::None;
}

void World::cut_power(std::uint64_t kept_percent) {
  const auto key_of = [](const FixTrader& trader) { return journal::FixKey{journal::crc32c(trader.comp_id())}; };
  const std::uint64_t synced = gateway_->recorder().synced();
  logged_requests();
  const std::filesystem::path log = gateway_->file().path();
  for (FixTrader& trader : fix_traders)
    trader.lost.push_back(
        {1, std::ranges::find(state().fix()->sessions(), key_of(trader), &gateway::FixSessionState::key)->next_out});
  remove(gateway_->file().ring_path());
  kill();
  resize_file(log, synced + (file_size(log) - synced) * kept_percent / 100);

  logged_to_ = {};
  for (journal::Reader reader(log); const auto record = reader.next();) {
    if (record->type == journal::RecordType::Request) logged_to_ = record->as<journal::Request>().serial;
    if (record->type != journal::RecordType::FixReport && record->type != journal::RecordType::FixNotice) continue;
    const auto kept = record->as<journal::FixEnvelope>();
    for (FixTrader& trader : fix_traders) {
      if (kept.seq != 0 && kept.key == key_of(trader)) trader.lost.back().first = kept.seq + 1;
    }
  }
  power_cuts_.push_back(wall() + 1ms);
}

void World::read_log(const std::function<void(const journal::Record&)>& visit) {
  gateway_->recorder().poll(now_);
  for (journal::Reader reader(gateway_->file().path()); const auto record = reader.next();) visit(*record);
}

const std::vector<Logged>& World::logged_requests() {
  read_log([&](const journal::Record& record) {
    if (record.type != journal::RecordType::Request) return;
    const auto request = record.as<journal::Request>();
    if (request.serial <= logged_to_) return;
    logged_.push_back({power_cuts(), request});
    logged_to_ = request.serial;
  });
  return logged_;
}

std::size_t World::era_at(WallTime time) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(power_cuts_, time) - power_cuts_.begin());
}

std::int64_t position_of(const gateway::State& state, AccountId account, std::string_view symbol) {
  const oms::Directory& directory = state.directory();
  const oms::Holding* holding =
      state.exposure().find(directory.find_account(account).value(), directory.find_instrument(symbol).value());
  return holding != nullptr ? holding->position : 0;
}

}  // namespace ordergate::simulation
