#include "gateway/gateway.hpp"

#include "gateway/startup/opening.hpp"

namespace ordergate::gateway {

Gateway::Gateway(const Config& config, Setup setup, Host& host, OperatorLog& log)
    : channels_(std::make_unique<Channels>(config.core_inline)),
      state_(config),
      file_(open_day(config, setup.trading_day, setup.conditions, state_, host, log)),
      ring_(file_->ring_path(), file_->file_id(), file_->size(), config.journal.ring_bytes),
      recorder_(
          ring_, *file_, config.journal.sync_interval,
          [&log](bool raised, const std::string& text) { log.write(raised ? Severity::Error : Severity::Info, text); }),
      core_(config, state_, ring_, recorder_, *channels_, host),
      service_(config, *file_, core_, *channels_, host, log, std::move(setup.on_trading)),
      receiver_(config, std::move(setup.listener), *channels_, service_, host) {
  Meters& meters = channels_->meters;
  for (SignOfLife* each : {&meters.core_turn, &meters.receive_turn, &meters.record_turn, &meters.service_turn}) {
    each->set(host.now());
  }
}

Gateway::~Gateway() {
  // A socket that was on its way to the core.
  for (; const Input* input = channels_->inbound.front(); channels_->inbound.pop()) {
    if (const auto* opened = std::get_if<in::LineOpened>(input)) const Descriptor closing(opened->socket);
  }
}

}  // namespace ordergate::gateway
