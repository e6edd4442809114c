// The sockets on which clients are accepted. They outlast the day's Gateway, so that no client is refused at the roll.
// A standby has none, which sends clients on to the other node.
#pragma once

#include "gateway/app/receiver.hpp"

namespace ordergate::gateway {

class Listeners {
 public:
  // Throws, naming the key, if one can't be opened.
  explicit Listeners(const Config& config);
  // For a node that opens them only when it takes over: throws now what would be wrong then.
  static void try_out(const Config& config);

  // Of `listen`.
  std::string address() const { return to_string(local_address(all_.front().socket)); }
  void describe(const OperatorLog& log) const;
  // On the receive thread, or before it starts.
  void give_to(Receiver& receiver) const;

 private:
  struct Listener {
    std::string name;
    Access access;
    Descriptor socket;
  };

  std::string shm_name_;
  std::vector<Listener> all_;
};

}  // namespace ordergate::gateway
