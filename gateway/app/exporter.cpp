#include "gateway/app/exporter.hpp"

#include <prometheus/exposer.h>

#include "gateway/app/families.hpp"

namespace ordergate::gateway {

// Its lock is between the scrapes and the main thread alone.
struct Exporter::Source : prometheus::Collectable {
  Source(std::string its_version, const Cluster* its_cluster) : version(std::move(its_version)), cluster(its_cluster) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    const std::lock_guard lock(mutex);
    return read_families(version, gateway, cluster);
  }

  std::string version;
  const Cluster* cluster;
  mutable std::mutex mutex;
  Gateway* gateway = nullptr;
};

struct Exporter::Listener {
  // A scraper that stalls holds one of the threads until its time is up.
  explicit Listener(const Address& address)
      : exposer({"listening_ports", to_string(address), "num_threads", "4", "request_timeout_ms", "2000"}) {}

  prometheus::Exposer exposer;
};

Exporter::Exporter(const Config& config, std::string version, const Cluster* cluster)
    : source_(std::make_shared<Source>(std::move(version), cluster)) {
  if (!config.metrics_listen) return;
  // The library never says why it can't listen, so the address is tried here first.
  address_ = local_address(listen_on("metrics.listen", *config.metrics_listen));
  if (address_->host.find(':') != std::string::npos) {  // Debian builds the library's HTTP server without it
    throw std::runtime_error("metrics.listen: cannot listen on " + to_string(*address_) +
                             ", which is IPv6; give an IPv4 address, such as 127.0.0.1");
  }
  listener_ = std::make_unique<Listener>(*address_);
  listener_->exposer.RegisterCollectable(source_);
}

Exporter::~Exporter() = default;

void Exporter::show(Gateway* gateway) {
  const std::lock_guard lock(source_->mutex);
  source_->gateway = gateway;
}

}  // namespace ordergate::gateway
