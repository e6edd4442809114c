// The auxiliary thread's work: whatever is too slow for the receive thread. Its calls are the receive thread's, and
// return at once; the work itself runs on the thread that polls Channels::service.
#pragma once

#include "gateway/config/config.hpp"
#include "gateway/service/answer.hpp"
#include "gateway/service/operator_log.hpp"
#include "gateway/service/replay.hpp"

namespace ordergate::gateway {

class OmsCore;
struct CommandContext;

class Service {
 public:
  // `on_trading` is called when the gateway begins to take orders.
  Service(const Config& config, const journal::LogFile& file, OmsCore& core, Channels& channels, Host& host,
          const OperatorLog& log, std::function<void()> on_trading);
  ~Service();

  // Runs `work` here, and then `then`, with its result, on the receive thread.
  template <class Work, class Then>
  void run(Work work, Then then) {
    channels_.service.post([this, work = std::move(work), then = std::move(then)] {
      channels_.receive.post([then, result = work()] { then(result); });
    });
  }

  // Their pages are to be asked for through run().
  std::shared_ptr<Replay> replay(const Listener& listener, ReportNumber after);
  std::shared_ptr<Answer> answer(CommandCall call);
  // Only for work that run() runs.
  History& history();

  void tell(const out::Notice& notice);
  void log(Severity severity, std::string text);
  // For what outsiders can cause any number of times: only so many lines a second are kept.
  void log_repetitive(Severity severity, std::string text);

 private:
  // So many lines a second.
  struct Ration {
    Stamp second_ends;
    std::size_t lines = 0;
  };

  bool may_repeat(Ration& ration);

  Channels& channels_;
  std::unique_ptr<CommandContext> context_;
  std::function<void()> on_trading_;
  Ration routine_;
  Ration alarms_;  // apart, so that no flood of the others can hide one
};

}  // namespace ordergate::gateway
