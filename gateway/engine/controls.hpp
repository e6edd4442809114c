// Halts, resumes, close-only and mass cancels. None takes effect without its record. Owned by the core thread.
#pragma once

#include "gateway/engine/mass_cancel.hpp"

namespace ordergate::gateway {

class Controls {
 public:
  Controls(EngineContext& context, MassCancel& mass_cancel);

  // False, with nothing changed, if the log has no room. A halt of everything never fails. `by` is who ordered it.
  bool issue(journal::Action action, const Target& target, std::string_view by) noexcept;
  // The gateway's own halt, within a step that has room. It does nothing if the target is halted already.
  void halt(const Target& target) noexcept;

 private:
  void publish_gauges() noexcept;
  void write(journal::Action action, const Target& target, std::string_view by) noexcept;

  EngineContext& context_;
  MassCancel& mass_cancel_;
};

}  // namespace ordergate::gateway
