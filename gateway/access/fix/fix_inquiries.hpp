// Answers OrderMassStatusRequests and RequestsForPositions, oldest first. Any number of reports may answer one, so it
// works a stretch at a time: first it finds the orders or holdings, and then it reports each. Owned by the core thread.
#pragma once

#include "gateway/access/fix/fix_reporter.hpp"
#include "gateway/engine/refusal_allowance.hpp"

namespace ordergate::gateway {

class FixInquiries {
 public:
  FixInquiries(EngineContext& context, FixReporter& reporter, RefusalAllowance& allowance);

  bool has_room_for(const FixPeer& peer) const noexcept;
  // The request's account and symbol, if it has them, are known and the user's.
  void add(const FixPeer& peer, const fix::Request& request) noexcept;
  bool under_way() const noexcept { return !waiting_.empty(); }
  // Returns how much it did.
  std::size_t poll() noexcept;
  void clear() noexcept;

 private:
  struct Inquiry {
    const FixPeer* peer = nullptr;
    fix::Request request;
    std::optional<oms::Legs> symbol;
  };

  bool find_orders(const Inquiry& inquiry) noexcept;
  bool find_holdings(const Inquiry& inquiry) noexcept;
  bool asks_for(const Inquiry& inquiry, std::uint32_t order_index) const noexcept;
  // Sends the next message, and returns whether it was the last.
  bool tell_next(const Inquiry& inquiry) noexcept;
  void begin_next() noexcept;

  EngineContext& context_;
  FixReporter& reporter_;
  RefusalAllowance& allowance_;
  std::vector<Inquiry> waiting_;

  // How far the oldest has come.
  std::uint32_t next_ = 0;            // the index to look at, in the Book or among the holdings
  std::vector<std::uint32_t> found_;  // such indexes
  bool found_all_ = false;
  std::uint32_t told_ = 0;
};

}  // namespace ordergate::gateway
