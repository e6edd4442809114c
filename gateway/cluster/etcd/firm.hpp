// What the pairs of a firm share in etcd: who owns each account, line and order-number prefix, and the firm's halt.
// Each call waits for etcd, for a few seconds at most, and throws one line that says what stands in the way. Any thread
// may call it.
#pragma once

#include <memory>

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// Thrown when etcd could not be asked, as opposed to a refusal.
struct EtcdUnreachable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Firm {
 public:
  explicit Firm(const ClusterConfig& config);
  ~Firm();

  // Makes the pair's claim exactly what the configuration has. Without its reference data, the accounts stay.
  void claim(const Config& config);
  // Adds to the claim. It needs no etcd if this object knows the pair to have all of it already.
  void claim_also(const Config& config);
  void set_halt(const std::optional<std::string>& by);

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace ordergate::gateway
