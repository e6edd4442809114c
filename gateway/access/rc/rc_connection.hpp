// Rc's frames on a Connection, for all but reports. These allocate.
#pragma once

#include "core/protocol/rc/frame.hpp"
#include "gateway/net/connection.hpp"

namespace ordergate::gateway {

// `write` is given an rc::ItemWriter.
template <class Write>
std::string rc_frame(rc::Function function, bool checksums, Write write) {
  std::string items;
  write(rc::ItemWriter(items));
  std::string frame;
  rc::append_frame(frame, function, items, checksums);
  return frame;
}

// A Connection::Farewell.
template <bool kChecksums>
void append_rc_logout(ByteQueue& out, const std::string& reason, bool /*final*/) {
  std::ignore =
      out.append(rc_frame(rc::Function::Logout, kChecksums, [&](rc::ItemWriter items) { items.string(reason); }));
}

inline Connection::Farewell* rc_farewell(bool checksums) noexcept {
  return checksums ? append_rc_logout<true> : append_rc_logout<false>;
}

}  // namespace ordergate::gateway
