#include "gateway/app/listeners.hpp"

#include <unistd.h>

#include "core/platform/shared_rings.hpp"

namespace ordergate::gateway {

Listeners::Listeners(const Config& config) : shm_name_(config.shm_name) {
  for (const auto& [name, access, key, address] : listeners_of(config))
    all_.push_back({name, access, listen_on(key, address)});
  if (!shm_name_.empty()) all_.push_back({"", Access::SharedMemory, listen_on_shm(shm_name_)});
}

// Two nodes on one host may take turns at a port, and the command that runs at promotion may bring an address.
void Listeners::try_out(const Config& config) {
  const ClusterConfig& cluster = config.cluster.value();
  for (const ClientListener& each : listeners_of(config)) {
    try {
      listen_on(each.address);
    } catch (const std::system_error& error) {
      if (error.code() == std::errc::address_in_use && is_loopback(cluster.listen)) continue;
      if (error.code() == std::errc::address_not_available && !cluster.on_promotion.empty()) continue;
      throw std::runtime_error(each.key + ": " + error.what());
    }
  }
}

void Listeners::describe(const OperatorLog& log) const {
  log.write(Severity::Info, "listening on " + address() + (shm_name_.empty() ? "" : " and shm:" + shm_name_));
  for (const auto& [name, access, socket] : all_) {
    if (!name.empty()) log.write(Severity::Info, name + " on " + to_string(local_address(socket)));
  }
}

void Listeners::give_to(Receiver& receiver) const {
  for (const Listener& each : all_) receiver.listen(Descriptor(::dup(each.socket.get())), each.access);
}

}  // namespace ordergate::gateway
