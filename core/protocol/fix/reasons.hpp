// FIX's reason codes, and the words of Text, for all that the gateway refuses.
#pragma once

#include "core/base/fix_terms.hpp"

namespace ordergate::fix {

// SessionRejectReason or BusinessRejectReason.
unsigned reason_code(Why why) noexcept;
unsigned ord_rej_reason(const Reject& reject) noexcept;
unsigned cxl_rej_reason(const Reject& reject) noexcept;

// Both are empty if there is no reason. That of a request begins with its reject code's name.
std::string_view explain(const Notice& notice, Sentence& space) noexcept;
std::string_view explain(const Reject& reject, Sentence& space) noexcept;

}  // namespace ordergate::fix
