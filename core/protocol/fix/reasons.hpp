// FIX's reason codes, and the words of Text, for all that the gateway refuses.
#pragma once

#include "core/protocol/fix/notice.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

// SessionRejectReason or BusinessRejectReason.
unsigned reason_code(Why why) noexcept;
unsigned ord_rej_reason(const Reject& reject) noexcept;
unsigned cxl_rej_reason(const Reject& reject) noexcept;

// Both return an empty text if there is no reason. The text for a Reject begins with the name of its code.
std::string_view explain(const Notice& notice, Sentence& space) noexcept;
std::string_view explain(const Reject& reject, Sentence& space) noexcept;

}  // namespace ordergate::fix
