#include "gateway/engine/controls.hpp"

namespace ordergate::gateway {

using journal::Action;

Controls::Controls(EngineContext& context, MassCancel& mass_cancel) : context_(context), mass_cancel_(mass_cancel) {
  publish_gauges();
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
  context_.journal.write(record.fields, by, record.name.view());
  context_.journal.sync_soon();  // so that a power cut can hardly undo a halt
  publish_gauges();
  mass_cancel_.restart();
}

void Controls::publish_gauges() noexcept {
  using enum journal::Scope;
  const Stops& stops = context_.state.stops();
  for (const journal::Scope scope : {Everything, User, Account, Instrument})
    context_.meters.halts[scope].set(stops.count(scope));
  context_.meters.close_only_accounts.set(stops.close_only_count());
}

}  // namespace ordergate::gateway
