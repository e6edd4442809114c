// A piece of something long that a client is being sent. The receive thread asks for the next only when the client
// has taken the last, so the client sets the pace and the memory stays bounded.
#pragma once

#include <string>

namespace ordergate::gateway {

struct Page {
  static constexpr std::size_t kEnoughBytes = 60'000;

  std::string frames;  // in the client's protocol; may be empty, if there is nothing yet
  bool last = false;
  std::string failure;  // why there can be no more
};

}  // namespace ordergate::gateway
