#include "gateway/config/client_listeners.hpp"

namespace ordergate::gateway {

Setting ClientListener::setting(const Setting& root) const {
  const auto [section, rest] = cut(key, '.');
  return rest.empty() ? root[section] : root[section][rest];
}

std::vector<ClientListener> listeners_of(const Config& config) {
  std::vector<ClientListener> all{{"", Access::Native, "listen", config.listen}};
  if (config.fix.listen) all.push_back({"FIX", Access::Fix, "fix.listen", *config.fix.listen});
  if (config.rc_listen) all.push_back({"Rc", Access::Rc, "rc.listen", *config.rc_listen});
  if (config.tls.listen) all.push_back({"TLS", Access::NativeTls, "tls.listen", *config.tls.listen});
  if (config.fix.tls_listen) all.push_back({"FIX over TLS", Access::FixTls, "fix.tls_listen", *config.fix.tls_listen});
  return all;
}

}  // namespace ordergate::gateway
