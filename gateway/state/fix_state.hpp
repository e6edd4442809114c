// The FIX adapter's lasting tables: sequence numbers, ClOrdIDs and their chains, and the value of each order's fills.
// Part of the State, which alone calls the members that change it.
#pragma once

#include "core/oms/book.hpp"
#include "gateway/state/cancel_marks.hpp"
#include "gateway/state/shape.hpp"

namespace ordergate::gateway {

struct FixSessionState {
  journal::FixKey key{};
  std::uint32_t next_in = 1;
  std::uint32_t next_out = 1;
  // By side: the session's orders with a lower index in the Book are to be cancelled, in all instruments.
  std::array<std::uint32_t, 2> cancel_below{};
};

// A ClOrdID that a session has used. Its place in the table, counted from 1, is the RequestId of its request.
struct ClOrdIdEntry {
  using Text = FixClOrdId;

  Text id;
  std::uint32_t next_in_pool = 0;
  Serial serial{};           // of its request; zero if the message did not become one
  OrderNumber order_number;  // empty if it made or found no order
  FixIndex session = 0;
  journal::FixRequestKind kind{};
  char side = 0;  // as the client wrote it
};
static_assert(sizeof(ClOrdIdEntry) == 64);

// Kept for every order, because a drop copy also reports the orders of other clients.
struct FixOrder {
  enum class Ending : std::uint8_t { None, Cancelled, Expired };

  oms::Value filled_value = 0;              // millionths times lots
  const ClOrdIdEntry* cl_ord_id = nullptr;  // the latest accepted one; null if the order didn't come by FIX
  Serial pending_request{};                 // the session's latest cancel or replace, while it awaits its answer
  Qty reduced;                              // OrderQty is this much below what was first ordered
  journal::FixRequestKind pending_kind{};
  Ending ending = Ending::None;  // what the client has been told; fills that this news overtook may still follow
};

// Why a session's order was rejected. The terms and the symbol are set only if it never got into the Book.
struct FixRejection {
  Reject reject;
  OrderTerms terms;
  Symbol symbol;
  Serial serial{};
  std::uint32_t next_in_pool = 0;
};

class FixState {
 public:
  // A mass cancel can't name an account with this index or a higher one.
  static constexpr std::uint32_t kMostAccounts = (1U << 20U) - 1;

  explicit FixState(const StateShape& shape);

  std::span<const FixSessionState> sessions() const noexcept { return sessions_; }
  const KeyedPool<ClOrdIdEntry>& cl_ord_ids() const noexcept { return cl_ord_ids_; }
  const ClOrdIdEntry* find(FixIndex session, const ClOrdIdEntry::Text& id) const noexcept;
  // Null for a request that didn't come by FIX.
  const ClOrdIdEntry* entry_of(const oms::Origin& origin) const noexcept;
  RequestId request_id(const ClOrdIdEntry& entry) const noexcept { return RequestId{cl_ord_ids_.index_of(entry) + 1}; }
  const FixOrder& operator[](std::uint32_t order_index) const noexcept { return orders_[order_index]; }
  // Null if the order of that serial was not rejected, or if the table was full by then.
  const FixRejection* rejection_of(Serial serial) const noexcept;
  // Of a request that was taken. Once it is the latest of its chain, it has the echo of the order's first.
  std::string_view echo_of(const ClOrdIdEntry& entry) const noexcept;
  bool wants_cancelled(std::uint32_t order_index, const oms::Order& order, oms::AccountIndex account) const noexcept;
  // Of the mass cancels in one symbol or one account. Each takes one for each side.
  const CancelMarks& cancel_marks() const noexcept { return cancel_marks_; }

  // The table has two shares, so that refused messages can't take the room of requests that are carried out.
  std::size_t taken_ids() const noexcept { return cl_ord_ids_.size() - other_ids_; }
  std::size_t taken_id_capacity() const noexcept { return taken_id_capacity_; }
  std::size_t other_ids() const noexcept { return other_ids_; }
  std::size_t other_id_capacity() const noexcept { return taken_id_capacity_ / 8; }

  // When the latest run began that followed a power cut. Messages from before it may have left no trace in the log.
  std::optional<WallTime> last_loss() const noexcept { return last_loss_; }

  // Brings what the next order writes into the cache.
  void fetch_ahead(std::size_t order_index) const noexcept;

  // Gives each session of the reference data its place. One that has the same place as before keeps its numbers.
  void use(std::span<const FixSessionConfig> sessions) noexcept;
  // `next_serial` is the one that the next request gets.
  void on_message(const journal::FixRequest& message, const journal::FixRequestText& text, Serial next_serial) noexcept;
  // Covers the session's orders below that index, in one symbol or in all, and of one account or of all.
  void on_mass_cancel(const journal::FixRequest& message, std::optional<oms::Legs> symbol,
                      std::optional<oms::AccountIndex> account, std::uint32_t below) noexcept;
  void on_sent(const journal::FixEnvelope& sent) noexcept;
  void on_notice(const journal::FixNotice& notice) noexcept;
  // For a request that was not refused. `order_index` is that of the order that it made or changes.
  void on_taken(const journal::Request& request, std::uint32_t order_index) noexcept;
  void on_refused(const journal::Request& request, std::string_view symbol) noexcept;
  // `order_index` is that of the event's order, if it has one.
  void on_rejected(const journal::Event& event, std::optional<std::uint32_t> order_index) noexcept;
  void on_outcome(std::uint32_t order_index, const oms::Origin& asker, const oms::Outcome& outcome) noexcept;
  void on_carried(const journal::CarriedOrder& carried, std::uint32_t order_index) noexcept;
  void on_loss(WallTime restart) noexcept;
  // For a run of a release that did not mark its commits, whose log can end between a message and its request.
  void drop_message_without_request(Serial last_serial) noexcept;
  void clear() noexcept;

 private:
  struct SharedEcho {
    journal::FixEcho text;
    std::uint32_t next_in_pool = 0;
  };

  // Null for a session that the reference data lacks.
  FixSessionState* find(journal::FixKey key) noexcept;
  void free_latest_id() noexcept;
  FixRejection* find_rejection(Serial serial) noexcept;
  void keep_echo(const ClOrdIdEntry& entry) noexcept;

  std::vector<FixSessionState> sessions_;
  CancelMarks cancel_marks_;
  std::size_t taken_id_capacity_;
  KeyedPool<ClOrdIdEntry> cl_ord_ids_;
  std::size_t other_ids_ = 0;
  std::pmr::vector<FixOrder> orders_;
  std::optional<WallTime> last_loss_;
  KeyedPool<FixRejection> rejections_;
  // Most requests have the same echo as many others, so each is kept once.
  KeyedPool<SharedEcho> echoes_;
  std::vector<std::uint16_t> echo_places_;  // by ClOrdID: its place in `echoes_`, counted from 1
  journal::FixEcho announced_echo_;         // of the latest message, until its request is taken
};

// Whether the outcome lowers OrderQty, rather than cancelling what is left. `asker` is null if it didn't come by FIX.
bool lowers_order_qty(const ClOrdIdEntry* asker, const oms::Outcome& outcome) noexcept;

}  // namespace ordergate::gateway
