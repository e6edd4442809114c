// The fields of one letter, and how FIX's letters and the gateway's stand for each other.
#pragma once

#include "core/base/reject.hpp"
#include "core/protocol/fix/tags.hpp"

namespace ordergate::fix {

struct Choice {
  Tag tag;
  std::string_view defined;    // by FIX
  std::string_view supported;  // those of them that the exchange has
  std::string_view ours;       // the gateway's for these
  RejectCode refusal;

  // Each gives zero for a letter that has no counterpart.
  constexpr char from_fix(char letter) const noexcept { return translate(letter, supported, ours); }
  constexpr char to_fix(char letter) const noexcept { return translate(letter, ours, supported); }

 private:
  // Without a branch, as a side is as likely to be one as the other.
  static constexpr char translate(char letter, std::string_view from, std::string_view to) noexcept {
    int result = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < from.size(); ++i) result |= to[i] * int{letter == from[i]};
    return static_cast<char>(result);
  }
};

inline constexpr Choice kSide{Tag::Side, "123456789ABCDEFG", "12", "BS", RejectCode::BadSide};
inline constexpr Choice kOrdType{Tag::OrdType, "12346789DEGIJKLMP", "21K", "LMm", RejectCode::BadPriceType};
inline constexpr Choice kTimeInForce{Tag::TimeInForce, "01234567", "034", "RIF", RejectCode::BadTimeInForce};
inline constexpr Choice kPositionEffect{Tag::PositionEffect, "OCRF", "OC", "OC", RejectCode::BadPositionEffect};
inline constexpr Choice kMassCancelType{Tag::MassCancelRequestType, "1234567", "17", "17", RejectCode::Unsupported};

}  // namespace ordergate::fix
