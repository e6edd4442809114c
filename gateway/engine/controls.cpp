#include "gateway/engine/controls.hpp"

namespace ordergate::gateway {

using journal::Action;

Controls::Controls(EngineContext& context, oms::Risk& risk, MassCancel& mass_cancel)
    : context_(context), risk_(risk), mass_cancel_(mass_cancel) {
  context.meters.on_halts(context.state.halts());
}

bool Controls::issue(Action action, const Target& target, std::string_view by) noexcept {
  if (!context_.room.in_log(LogUse::Control)) {
    if (action != Action::Halt || target.scope != journal::Scope::Everything) return false;
    // The reserve holds one such record. That is enough, because no resume can come before there is room again.
    if (context_.state.halts().everything.halted) return true;
    assert(context_.room.in_log(LogUse::HaltOfEverything));
  }
  write(action, target, by);
  return true;
}

void Controls::halt(const Target& target) noexcept {
  if (!context_.state.halt_status(target).halted) write(Action::Halt, target, "(gateway)");
}

void Controls::write(Action action, const Target& target, std::string_view by) noexcept {
  const ControlRecord record(action, target, context_.state.directory(), context_.clock.read());
  context_.journal.write(record.fields, by, record.user);
  context_.journal.sync_soon();  // so that a power cut can hardly undo a halt
  context_.meters.on_halts(context_.state.halts());
  mass_cancel_.restart();
}

bool Controls::set_limits(std::shared_ptr<const oms::LimitTable>& limits,
                          std::span<const std::string> description) noexcept {
  const State& state = context_.state;
  const auto for_each_new_band = [&](auto visit) {
    for (std::size_t i = 0; i < limits->instruments.size(); ++i) {
      const auto instrument = static_cast<oms::InstrumentIndex>(i);
      const oms::PriceBand band{limits->instruments[i].limit_down, limits->instruments[i].limit_up};
      if (band != state.exposure().band_of(instrument)) visit(band, state.directory()[instrument].symbol.view());
    }
  };
  std::size_t bytes = description.size() * journal::kMaxRecordBytes;
  for_each_new_band([&](const oms::PriceBand& /*band*/, std::string_view symbol) {
    bytes += journal::room_to_encode<journal::PriceLimits>(symbol);
  });
  if (!context_.room.in_log(LogUse::NewOrder, bytes)) return false;

  const Stamp now = context_.clock.read();
  for (const std::string& part : description) context_.journal.write(journal::Limits{now}, part);
  for_each_new_band([&](const oms::PriceBand& band, std::string_view symbol) {
    context_.journal.write(journal::PriceLimits{now, band.down, band.up}, symbol);
  });
  risk_.swap_limits(limits);
  return true;
}

}  // namespace ordergate::gateway
