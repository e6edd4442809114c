#include "tests/gateway/simulation/rig/pair_host.hpp"

#include "core/journal/reader.hpp"
#include "gateway/app/wind_down.hpp"
#include "tests/gateway/simulation/rig/pair.hpp"

namespace ordergate::simulation {

PairHost::PairHost(Pair& pair, World& world, std::size_t index, gateway::ClusterConfig cluster)
    : config(world.config), pair_(pair), world_(world), index_(index) {
  config.log_dir /= cluster.node;
  config.journal.ring_dir /= cluster.node + "-rings";
  config.cluster = std::move(cluster);
}

void PairHost::start() {
  create_directories(config.log_dir);
  create_directories(config.journal.ring_dir);
  log_.write_also_to(config.log_dir.string() + ".log");
  registry_ = std::make_unique<ModelEtcd::Client>(pair_.etcd, index_);
  node_ = std::make_unique<gateway::Node>(config, config.cluster.value().listen, *registry_, static_cast<Host&>(*this),
                                          log_);
}

void PairHost::kill() {
  gateway_.reset();
  node_.reset();
  frozen_at_.reset();
  pair_.show_primary();
}

void PairHost::cut_power() {
  const std::uint64_t synced = gateway_ ? gateway_->recorder().synced() : 0;
  kill();
  remove_all(config.journal.ring_dir);
  if (synced != 0) resize_file(journal::logs_in(config.log_dir).back(), synced);
}

void PairHost::lose_disk() {
  kill();
  remove_all(config.journal.ring_dir);
  remove_all(config.log_dir);
}

void PairHost::freeze(bool stops_clock) {
  frozen_at_ = world_.now();
  stops_clock_ = stops_clock;
  pair_.show_primary();
}

void PairHost::thaw() {
  if (frozen_at_ && stops_clock_) clock_lag_ += world_.now() - *frozen_at_;
  frozen_at_.reset();
  pair_.show_primary();
}

std::size_t PairHost::step_node() {
  if (!node_ || is_frozen()) return 0;
  node_->record(now());
  return node_->poll();
}

std::size_t PairHost::step_server() {
  if (!node_ || is_frozen()) return 0;
  if (!gateway_) {
    if (auto inheritance = node_->begin_trading()) open(std::move(*inheritance), false);
    return gateway_ ? 1 : 0;
  }
  if (!node_->may_trade()) {
    close();
    node_->end_trading();
  } else if (std::exchange(hands_over_, false)) {
    wind_down(false);
    node_->end_trading();
  } else if (wall() >= gateway_->day_end()) {
    wind_down(true);
    open({}, true);
  } else {
    return pair_.primary() == this ? 0 : step_gateway() + gateway_->poll_service();
  }
  return 1;
}

std::size_t PairHost::step_gateway() {
  std::size_t work = gateway_->core().poll();
  work += gateway_->receiver().poll();
  return work + gateway_->poll_recorder(now());
}

void PairHost::open(gateway::Inheritance inheritance, bool after_roll) {
  gateway::Gateway::Setup setup{.trading_day = config.calendar.day_at(wall()).yyyymmdd,
                                .after_roll = after_roll,
                                .cluster = this,
                                .inheritance = std::move(inheritance)};
  gateway_ = std::make_shared<gateway::Gateway>(config, std::move(setup), static_cast<Host&>(*this), log_);
  node_->on_gateway_opened(gateway_->file(), gateway_->ring(), gateway_->channels());
  term_ = node_->view().term;
  hands_over_ = false;
  pair_.show_primary();
}

void PairHost::wind_down(bool rolls) {
  is_winding_down_ = true;
  gateway::WindDown wind_down(*gateway_, *this);
  wind_down.finish_requests();
  if (rolls) wind_down.end_day();
  wind_down.log_out_fix_sessions(rolls ? fix::Why::DayEnded : fix::Why::Stopping);
  const bool lines_are_free = !rolls && wind_down.free_lines();
  is_winding_down_ = false;
  if (!gateway_->finish_log(now())) throw std::runtime_error("the log is not complete");
  close();
  if (!rolls) node_->resign({static_cast<std::uint8_t>(lines_are_free ? 1 : 0)});
}

void PairHost::close() {
  gateway_->receiver().shut_down("this node is no longer the primary");
  node_->before_gateway_closes();
  gateway_.reset();
  pair_.show_primary();
}

Descriptor PairHost::dial(const Address& address, const std::optional<Address>& from) {
  return address.port < Pair::kFirstPort ? static_cast<Host&>(world_).dial(address, from) : pair_.dial(address);
}

std::optional<std::size_t> PairHost::send_to_exchange(int socket, std::string_view bytes) noexcept {
  // Only a clock that has stood still can hide a takeover from it. The standby's confirmations must then be enough.
  if (pair_.etcd.pair().roles.term > term_ && clock_lag_ == Nanos{}) ++pair_.sends_after_takeover;
  return send_some(socket, bytes);
}

void PairHost::pause() {
  step_gateway();
  if (!is_winding_down_) return;
  pair_.step_between_hosts();
  world_.step_wires();
  world_.move_clock(1ms);
}

std::string PairHost::operator_log() const {
  std::string text = test::read_file(config.log_dir.string() + ".log");
  for (const auto& log : journal::logs_in(config.log_dir)) {
    if (exists(log.parent_path() / "gateway.log")) text += test::read_file(log.parent_path() / "gateway.log");
  }
  return text;
}

}  // namespace ordergate::simulation
