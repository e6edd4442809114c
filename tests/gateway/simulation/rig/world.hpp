// Clients, the real gateway and the simulated exchange on one thread, with a clock that only the test moves.
// The core gets a turn only when a sleeping one would, so work that no deadline covers is never done.
#pragma once

#include <list>

#include "exchange-sim/exchange.hpp"
#include "gateway/app/gateway.hpp"
#include "tests/gateway/simulation/rig/fix_trader.hpp"
#include "tests/gateway/simulation/rig/trader.hpp"
#include "tests/support/files.hpp"

namespace ordergate::simulation {

using namespace std::chrono_literals;

struct Setup {
  std::vector<std::string> gateway;  // overrides of the shipped configurations
  std::vector<std::string> exchange;
  std::size_t lines = 1;
  std::size_t traders = 1;
  std::size_t ring_bytes = std::size_t{256} << 10U;
  bool starts_gateway = true;
};

// Adds FIX, with the sessions DEMO and OTHER of user demo, and the drop copy BACKOFFICE of both traders' accounts.
Setup with_fix(Setup setup);

struct ExchangeLink {
  std::size_t line;
  sim::Session& session;
  Wire wire;
};

// A request in the log. A power cut begins a new era, in which the lost serials are given out again.
struct Logged {
  std::size_t era;
  journal::Request request;
};

class World : public Host {
 public:
  enum class Death : std::uint8_t { None, BeforeSend, AfterSend };

  // Starts the gateway; await_trading() does the rest.
  explicit World(const Setup& setup = {});

  // One step of one part. Each returns how much work it did.
  std::size_t step_core();
  std::size_t poll_core();  // due or not, as a busy core is
  std::size_t step_receiver();
  std::size_t step_recorder();
  std::size_t step_service();
  std::size_t to_exchange(ExchangeLink& link, std::size_t most);
  std::size_t from_exchange(ExchangeLink& link, std::size_t most);
  // Moves the bytes of every line and client.
  std::size_t step_wires();
  // Forgets the connections that have ended, and connects the traders that have none.
  void mend_wires();
  void move_clock(Nanos time);

  // Steps every part until none has work.
  void settle();
  void pass(Nanos time);
  // Lets time pass until it holds. Throws if that takes minutes.
  void await(std::string_view what, const std::function<bool()>& holds);
  void await_trading();
  const client::Report& await_answer(const Asked& asked);
  // For the next start.
  void edit_reference(const std::function<void(gateway::ReferenceData&)>& edit);
  void cut_lines();
  // FIX clients connect only when they are told to.
  FixTrader& add_fix_trader(const std::string& comp_id);
  void connect(FixTrader& trader, const std::string& first_message = kFixLogon);

  // Sends a command as the first trader, and returns its rows and its closing line.
  std::string command(std::string_view line);
  // The lots that another broker trades with what rests at the exchange.
  Qty trade_from_outside(Side side, std::uint16_t lots, std::int32_t price = 23000, std::string_view symbol = kSymbol,
                         TradingSession session = TradingSession::Day);
  // The operator's log of every day so far.
  std::string operator_log() const;

  // Lets time pass in long strides, and rolls the gateway's day when that is due. Times are the exchange host's.
  void pass_until(WallTime time);
  WallTime true_time() const { return exchange_now().wall; }

  void start(bool after_roll = false);
  // In place of start(), for a Gateway that another owns. Null is none. Its clock may be behind the world's.
  void use(std::shared_ptr<gateway::Gateway> gateway, Nanos clock_lag);
  // As the server does it.
  void roll();
  void stop(fix::Why why = fix::Why::Stopping);
  void kill();
  // The ring goes, and so does the log past its synced part and this many per cent of the rest.
  void cut_power(std::uint64_t kept_percent = 0);

  bool running() const { return gateway_ != nullptr; }
  gateway::Gateway& gateway() { return *gateway_; }
  const gateway::State& state() { return gateway_->core().state(); }
  const gateway::LineMeters& line(std::size_t index = 0) { return gateway_->channels().meters.core.lines[index]; }
  Trader& trader() { return traders.front(); }
  const Stamp& clock() const { return now_; }
  Stamp now() noexcept override { return now_; }
  WallTime wall() noexcept override { return exchange_now().wall + wall_error; }

  // Has the recorder write all that is committed, and shows the log's records.
  void read_log(const std::function<void(const journal::Record&)>& visit);
  // Every request that was ever committed, lost ones too.
  const std::vector<Logged>& logged_requests();
  std::size_t era_at(WallTime time) const;
  std::size_t power_cuts() const { return power_cuts_.size(); }

 private:
  test::TempDir folder_;
  Stamp now_{1h};

 public:
  gateway::Config config;
  const sim::Config exchange_config;
  sim::Exchange exchange;
  std::list<ExchangeLink> links;
  std::deque<Trader> traders;
  std::deque<FixTrader> fix_traders;

  std::function<std::size_t()> step_others;  // settle() does that too

  // What is wrong with the world.
  Death death = Death::None;       // at the core's next send
  std::size_t send_bytes = kAll;   // the most that a send takes
  std::size_t piece_bytes = kAll;  // the most that settle() moves at a time
  std::vector<bool> unreachable;   // by line
  std::size_t dials = 0;
  bool exchange_reads = true;
  bool exchange_writes = true;
  bool disk_works = true;
  Nanos wall_error{};

  static inline thread_local bool in_core = false;  // while OmsCore::poll() runs
  static inline thread_local bool in_receiver = false;

 private:
  Descriptor dial(const Address& address, const std::optional<Address>& from) override;
  std::optional<std::size_t> send_to_exchange(int socket, std::string_view bytes) noexcept override;
  void pause() override;
  Moment exchange_now() const;
  void bury();

  gateway::OperatorLog log_{true};
  std::shared_ptr<gateway::Gateway> gateway_;
  Nanos clock_lag_{};
  std::size_t idle_turns_ = 0;                // of the core, in a row
  std::optional<std::string> ring_at_death_;  // set while a killed gateway is still on the stack
  std::vector<WallTime> power_cuts_;
  std::vector<Logged> logged_;
  Serial logged_to_{};
};

std::int64_t position_of(const gateway::State& state, AccountId account, std::string_view symbol = kSymbol);

// A time in Taipei in January 2027. The world begins on Monday the 4th, at 09:00.
constexpr WallTime january(int day, Nanos time_of_day) {
  return std::chrono::sys_days(std::chrono::January / day / 2027) + time_of_day - 8h;
}

}  // namespace ordergate::simulation
