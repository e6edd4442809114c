// Makes a message in its slot of a ring. Copying it there would cost as much again.
#pragma once

#include <memory>
#include <variant>

namespace ordergate::gateway {

// `make` returns one of the variant's kinds.
template <class Variant, class Make>
std::invoke_result_t<Make>& make_in(Variant& slot, Make& make) noexcept {
  static_assert(std::is_trivially_destructible_v<Variant>);
  using Kind = std::invoke_result_t<Make>;
  // The result of a conversion initialises its target directly.
  struct Converter {
    Make& make;
    operator Kind() const noexcept { return make(); }  // NOLINT(*-explicit-*)
  };
  return std::get<Kind>(*std::construct_at(&slot, std::in_place_type<Kind>, Converter{make}));
}

}  // namespace ordergate::gateway
