// Steps through fields that the splitter has checked, and that hold no data field.
#pragma once

#include "core/base/text.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/tags.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {

// Calls `visit` with each tag and its value.
template <class Visit>
void for_each_field(std::string_view fields, Visit visit) noexcept {
  while (!fields.empty()) {
    const auto [field, rest] = cut(fields, kSoh);
    const auto [tag, value] = cut(field, '=');
    visit(Tag{to_number(tag).value_or(0)}, value);
    fields = rest;
  }
}

}  // namespace ordergate::fix
