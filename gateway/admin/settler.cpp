#include "gateway/admin/settler.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kLookEvery = 1min;
// A settlement is not undone, so it waits out a clock that is a little ahead of the exchange's.
constexpr Nanos kAfterClose = 15min;

}  // namespace

void Settler::poll() {
  const WallTime now = context_.host.wall();
  if (swept_ == context_.roster && now < next_look_ && now >= next_look_ - kLookEvery) return;
  next_look_ = now + kLookEvery;
  std::vector<bool> expired = expired_products(context_, now - kAfterClose);
  if (done_ && swept_ == context_.roster && expired == expired_) return;
  swept_ = context_.roster;
  expired_ = std::move(expired);
  done_ = sweep();
}

bool Settler::sweep() {
  const ReferenceData& reference = *swept_->reference;
  const oms::Directory& directory = reference.directory;
  Count& gauge = context_.channels.meters.reference.dropped_with_stake;
  const bool any_dropped = !std::ranges::all_of(directory.instruments(), &oms::Instrument::listed) ||
                           !std::ranges::all_of(directory.accounts(), &oms::Account::listed);
  bool done = true;
  std::uint64_t dropped = 0;
  std::string example;
  if (any_dropped || std::ranges::count(expired_, true) != 0) {
    for_each_stake(context_, [&](const oms::Holding& holding) {
      if (expired_[reference.product_of[raw(holding.instrument)]]) {
        done = settle(holding) && done;
      } else if (!directory[holding.instrument].listed || !directory[holding.account].listed) {
        if (dropped++ != 0) return;
        example = fmt::format("account {} in {}", raw(directory[holding.account].id),
                              directory[holding.instrument].symbol.view());
      }
    });
  }
  if (dropped > gauge.get()) {
    context_.log.write(
        Severity::Error,
        fmt::format("{} position(s) or open order(s), such as that of {}, have an account or a symbol that is no "
                    "longer listed. They still count, and orders can only be cancelled; list it again and `reload`",
                    dropped, example));
  }
  gauge.set(dropped);
  return done && dropped == 0;
}

// An order that is still open may yet turn out to have traded.
bool Settler::settle(const oms::Holding& seen) {
  std::int64_t lots = 0;
  bool settled = false;
  context_.tell_core([&] {
    const oms::Holding& holding = *context_.state().exposure().find(seen.account, seen.instrument);
    lots = holding.position;
    settled = !holding.has_orders() && (lots == 0 || context_.engine.reference.settle(holding));
  });
  if (settled && lots != 0) {
    context_.log.write(Severity::Warning,
                       fmt::format("{} is past its last day: settled the position of account {}, which was {}",
                                   context_.directory()[seen.instrument].symbol.view(),
                                   raw(context_.directory()[seen.account].id), lots));
  }
  return settled;
}

}  // namespace ordergate::gateway
