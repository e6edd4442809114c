#include "gateway/app/listeners.hpp"

#include <unistd.h>

#include "core/platform/shared_rings.hpp"

namespace ordergate::gateway {

Listeners::Listeners(const Config& config) : shm_name_(config.shm_name) {
  const auto open = [&](const char* name, Access access, std::string_view key, const std::optional<Address>& address) {
    if (address) all_.push_back({name, access, listen_on(key, *address)});
  };
  open("", Access::Native, "listen", config.listen);
  if (!shm_name_.empty()) all_.push_back({"", Access::SharedMemory, listen_on_shm(shm_name_)});
  open("FIX", Access::Fix, "fix.listen", config.fix.listen);
  open("Rc", Access::Rc, "rc.listen", config.rc_listen);
  open("TLS", Access::NativeTls, "tls.listen", config.tls.listen);
  open("FIX over TLS", Access::FixTls, "fix.tls_listen", config.fix.tls_listen);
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
