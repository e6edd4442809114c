// Halts, resumes, mass cancels and new limits. None takes effect without its record. Owned by the core thread.
#pragma once

#include "gateway/engine/mass_cancel.hpp"

namespace ordergate::gateway {

class Controls {
 public:
  Controls(EngineContext& context, oms::Risk& risk, MassCancel& mass_cancel);

  // False, with nothing changed, if the log has no room. A halt of everything never fails. `by` is who ordered it.
  bool issue(journal::Action action, const Target& target, std::string_view by) noexcept;
  // The gateway's own halt, within a step that has room. It does nothing if the target is halted already.
  void halt(const Target& target) noexcept;
  // False, with nothing changed, if the log has no room for the description. Leaves the old table in `limits`.
  bool set_limits(std::shared_ptr<const oms::LimitTable>& limits, std::span<const std::string> description) noexcept;

 private:
  void write(journal::Action action, const Target& target, std::string_view by) noexcept;

  EngineContext& context_;
  oms::Risk& risk_;
  MassCancel& mass_cancel_;
};

}  // namespace ordergate::gateway
