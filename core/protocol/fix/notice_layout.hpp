// The layout of a StoredNotice, which never changes; docs/log-format.md gives its bytes. Only code that deals with the
// log's bytes as such needs it. All other code uses the types in notice.hpp.
#pragma once

#include "core/base/fields.hpp"
#include "core/protocol/fix/notice.hpp"

namespace ordergate::fix {

struct NoticeLayout {
  // What these two hold depends on `type`; see store().
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  std::uint32_t tag = 0;
  MsgType type{};  // None if nothing was sent
  Why why{};
  FixedText<2> ref_type;
  Id id;
};
static_assert(Fields<NoticeLayout> && sizeof(NoticeLayout) == sizeof(StoredNotice));

}  // namespace ordergate::fix
