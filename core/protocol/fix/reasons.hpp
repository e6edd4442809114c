// FIX's reason codes, and the words of Text, for all that the gateway refuses.
#pragma once

#include "core/protocol/fix/notice.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

// Philadelphia, on its defaults, ends a connection at a longer value, and again at each resend of it.
inline constexpr std::size_t kMaxTextBytes = 63;

// SessionRejectReason or BusinessRejectReason.
unsigned reason_code(Why why) noexcept;
unsigned ord_rej_reason(const Reject& reject) noexcept;
unsigned cxl_rej_reason(const Reject& reject) noexcept;
unsigned pos_req_result(const Reject& reject) noexcept;
// Empty for a cancel that the session asked for, in whatever way.
std::string_view exec_restatement_reason(CancelCause cause) noexcept;

// All return an empty text if there is no reason. The text for a Reject begins with the name of its code.
std::string_view explain(const Notice& notice, Sentence& space) noexcept;
std::string_view explain(const Reject& reject, Sentence& space) noexcept;
std::string_view explain(CancelCause cause, std::uint16_t exchange_status, Sentence& space) noexcept;

}  // namespace ordergate::fix
