// Logs the changes of reference data and puts them in force: a reload, an override of a limit, the settlement of a
// contract. Each returns false, with nothing changed, if the log has no room. Owned by the core thread.
#pragma once

#include "gateway/engine/session_close.hpp"

namespace ordergate::gateway {

// For an adapter that keeps something of the reference data.
class ReferenceObserver {
 public:
  virtual ~ReferenceObserver() = default;
  virtual void on_new_reference() noexcept = 0;
};

class ReferenceKeeping {
 public:
  ReferenceKeeping(EngineContext& context, SessionClose& session_close)
      : context_(context), session_close_(session_close) {}

  void set_observer(ReferenceObserver& observer) noexcept { observer_ = &observer; }

  // A change is begun, given its entries a stretch at a time between orders, and then finished with the data that a
  // ReferenceDraft has made of them. One that is never finished counts for nothing.
  bool begin(std::string_view by) noexcept;
  bool add(std::string_view entries) noexcept;
  // For an account or an instrument that the change adds. It allocates.
  bool add(const OpeningPosition& opening);
  // The State has room for it. The caller holds on to the data that was in force, so that the core frees nothing.
  bool finish(const std::shared_ptr<const ReferenceData>& reference, std::string_view by) noexcept;

  // LimitSet::kUnset clears it. The State has room for the place.
  bool override_limit(const oms::LimitPlace& place, oms::Limit limit, std::int64_t value, std::string_view by) noexcept;
  bool settle(const oms::Holding& holding) noexcept;

 private:
  EngineContext& context_;
  SessionClose& session_close_;
  ReferenceObserver* observer_ = nullptr;
};

}  // namespace ordergate::gateway
