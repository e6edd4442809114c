#include "exchange-sim/request_checks.hpp"

#include <algorithm>

namespace ordergate::sim {
namespace {

using namespace tmp::status;

// Older clients leave these fields as zero bytes.
bool unset_or_among(char value, std::string_view letters) noexcept {
  return value == 0 || std::ranges::find(letters, value) != letters.end();
}

}  // namespace

std::uint8_t check_common_fields(const tmp::Request& request) noexcept {
  using enum tmp::ExecType;
  constexpr std::array kRequests{New, Cancel, Reduce, Reprice, RepriceKeepLine, Query};
  if (std::ranges::find(kRequests, request.exec_type) == kRequests.end()) return kBadExecType;
  if (!request.ord_no.valid()) return kBadOrdNo;
  if (request.ord_id > tmp::kMaxOrdId) return kBadFormat;
  if (!tmp::side_from(request.side)) return kBadSide;
  if (!unset_or_among(request.order_source, kOrderSources)) return kBadOrderSource;
  const auto& info = request.info_source;
  if (!is_printable({info.data(), info.size()}) && info != decltype(request.info_source){}) return kBadInfoSource;
  return kOk;
}

std::uint8_t check_pricing(const tmp::Request& request, const Instrument& instrument) noexcept {
  const auto type = tmp::price_type_from(request.pri_type);
  const auto time_in_force = tmp::time_in_force_from(request.time_in_force);
  if (!type) return kBadPriType;
  if (type == PriceType::ProtectedMarket && !instrument.takes_protected_market) return kBadPriType;
  if (!time_in_force) return kBadTimeInForce;
  if (type != PriceType::Limit) {
    if (time_in_force == TimeInForce::Rod) return kMarketWithRod;
    return request.price == 0 ? kOk : kPriceConflictsWithPriType;
  }
  if (request.price < instrument.limit_down || request.price > instrument.limit_up) return kBeyondDailyLimit;
  return instrument.ticks.on_tick(request.price) ? kOk : kOffTick;
}

std::uint8_t check_size(const tmp::Request& request, Qty lots, const Instrument& instrument) noexcept {
  const bool at_market = request.pri_type == tmp::to_wire(PriceType::Market);
  return !lots || lots.lots > (at_market ? instrument.largest_market_order : instrument.largest_order) ? kBadQty : kOk;
}

std::uint8_t check_new_order(const tmp::Request& request, const Instrument& instrument) noexcept {
  if (const auto fault = check_size(request, Qty{request.qty}, instrument)) return fault;
  if (request.ivac_no > kMaxAccount) return kBadIvacNo;
  if (request.ivac_flag != 0 && !is_printable({&request.ivac_flag, 1})) return kBadIvacFlag;
  if (!unset_or_among(request.pos_eff, kPositionEffects)) return kBadPosEff;
  return check_pricing(request, instrument);
}

}  // namespace ordergate::sim
