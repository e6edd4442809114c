#include "core/protocol/rc/calls.hpp"

#include "core/base/ids.hpp"

namespace ordergate::rc {
namespace {

Call read_control(ItemReader& reader) noexcept {
  const auto kind = reader.count();
  if (kind == raw(Control::Configuration)) return ConfigurationQuery{};
  if (kind == raw(Control::DayChange)) {
    const auto day = reader.time();
    return day ? Call(DayConfirmation{*day}) : BadCall{"the confirmation of a day has no day"};
  }
  if (kind != raw(Control::Subscription)) return BadCall{"the control message is not 0, 1 or 2"};
  const auto day = reader.time();
  const auto first_serial = reader.count();
  const auto filter = reader.count();
  if (!day || !first_serial || !filter) return BadCall{"a subscription takes a day, a serial and a filter"};
  return Subscription{*day, *first_serial, {*filter}};
}

Call read_requests(ItemReader& reader, std::uint64_t count) noexcept {
  const Requests requests{reader.rest()};
  for (; count != 0; --count) {
    if (!next_request(reader)) return BadCall{"a request takes the form 1 (TwfNew) or 2 (TwfChg), and a string"};
  }
  return requests;
}

Call read_first(ItemReader& reader) noexcept {
  if (reader.null()) {
    const auto count = reader.count();
    return count ? read_requests(reader, *count) : BadCall{"a batch has no count"};
  }
  if (ItemReader control = reader; control.count() == 0U) return read_control(reader = control);
  return read_requests(reader, 1);
}

}  // namespace

std::optional<RequestText> next_request(ItemReader& pairs) noexcept {
  const auto form = pairs.count();
  if (form != raw(RequestForm::TwfNew) && form != raw(RequestForm::TwfChg)) return std::nullopt;
  const auto cells = pairs.string();
  if (!cells) return std::nullopt;
  return RequestText{static_cast<RequestForm>(*form), *cells};
}

Call read_call(std::string_view items) noexcept {
  ItemReader reader(items);
  const Call call = read_first(reader);
  return reader.empty() || std::holds_alternative<BadCall>(call) ? call : BadCall{"it has items to spare"};
}

}  // namespace ordergate::rc
