// Keeps the order path warm while no orders come: caches, branch predictors and the kernel's send path all go cold
// within milliseconds. It runs the real code over a state, a journal ring and a socket of its own, so nothing of it can
// reach the exchange, the log or a position. Owned by the core thread.
#pragma once

#include "gateway/access/fix/fix_requests.hpp"
#include "gateway/venue/tmp/tmp_venue.hpp"

namespace ordergate::gateway {

class Warmer {
 public:
  // The recorder is only asked whether it is failing.
  Warmer(const Config& config, journal::Recorder& recorder);

  // For a core without work. It takes as long as one system call at most. True after a pass.
  bool poll(Stamp now, Stamp last_request) noexcept;
  // Those that went through the kernel.
  std::uint64_t orders_sent() const noexcept { return orders_sent_; }

 private:
  // Most passes stop short of the kernel.
  struct PrivateHost : Host {
    std::optional<std::size_t> send_to_exchange(int socket, std::string_view bytes) noexcept override {
      return really_sends ? send_some(socket, bytes) : bytes.size();
    }
    bool really_sends = false;
  };

  void send_an_order(Stamp now) noexcept;
  void clear_up() noexcept;

  Config config_;
  PrivateHost host_;
  std::unique_ptr<State> state_;
  journal::Ring ring_;
  SpscRing<Output> outbound_{2 * std::bit_ceil(StepBounds::kOutputs)};
  CoreMeters meters_;
  EngineContext context_;
  TmpLines lines_;
  Engine engine_;
  std::optional<FixRequests> fix_;  // with fix.listen, every other pass goes through it
  Descriptor far_end_;
  in::NewOrder order_;
  in::FixRequest fix_order_;
  Stamp next_pass_;
  Stamp next_send_;
  std::uint64_t orders_sent_ = 0;
  bool by_fix_ = false;
  bool needs_clearing_ = false;
};

}  // namespace ordergate::gateway
