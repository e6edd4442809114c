// Serves /metrics for as long as the process runs, over whichever day's gateway is being shown.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

class Cluster;
class Gateway;

class Exporter {
 public:
  // Listens if the configuration says so, and throws if it can't. Its threads inherit the caller's priority, CPUs and
  // blocked signals.
  Exporter(const Config& config, std::string version, const Cluster* cluster = nullptr);
  ~Exporter();

  // Where it listens, if it does.
  const std::optional<Address>& address() const noexcept { return address_; }

  // Scrapes read the gateway for as long as this lives.
  class Showing {
   public:
    Showing(Exporter& exporter, Gateway& gateway) : exporter_(exporter) { exporter_.show(&gateway); }
    ~Showing() { exporter_.show(nullptr); }
    Showing(const Showing&) = delete;
    Showing& operator=(const Showing&) = delete;

   private:
    Exporter& exporter_;
  };

 private:
  struct Source;
  struct Listener;

  void show(Gateway* gateway);

  std::optional<Address> address_;
  std::shared_ptr<Source> source_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace ordergate::gateway
