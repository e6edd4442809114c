// The day so far, read back from the log: for clients that missed reports, and for the story of one order.
// The index is built only when someone asks. Owned by the service thread.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "core/journal/fix_records.hpp"
#include "core/journal/log_file.hpp"
#include "core/journal/reader.hpp"
#include "core/platform/host.hpp"
#include "gateway/config/roster.hpp"

namespace ordergate::gateway {

class History {
 public:
  // Short enough that a halt, which the same thread serves, waits about a millisecond behind it.
  static constexpr std::size_t kRecordsPerStep = 8192;
  static constexpr const char* kChanged = "the log has been changed under the gateway";

  struct Entry {
    std::uint64_t offset = 0;  // of its Request, or of the FixRequest before that
    SessionId session{};
    AccountId account{};
    // So that a search by symbol reads few records. It is zero for a combination, whose legs must be read.
    std::size_t symbol_hash = 0;

    bool may_trade(std::size_t hash_of_symbol) const noexcept {
      return symbol_hash == 0 || symbol_hash == hash_of_symbol;
    }
  };

  struct WholeRequest {
    journal::Request fields;
    Symbol symbol;
    FixClOrdId fix_cl_ord_id;  // empty unless it came by FIX

    std::string_view client_order_id() const {
      return fix_cl_ord_id.empty() ? fields.tags.client_order_id.view() : fix_cl_ord_id.view();
    }
  };

  struct FillEntry {
    std::uint64_t offset = 0;  // of its Event
    Serial order{};
  };

  // A FIX message that is sent again when it is asked for.
  struct FixEntry {
    std::uint64_t offset = 0;
    std::uint32_t seq = UINT32_MAX;
  };

  History(const journal::LogFile& file, const SharedRoster& roster, Host& host)
      : ring_path_(file.ring_path()), roster_(roster), host_(host), reader_(file.path()) {}

  // Indexes a stretch more, and tells whether the index has reached the offset.
  bool reach(std::uint64_t offset);

  journal::Reader reader_from(std::uint64_t offset) const { return reader_.fork(offset); }
  const oms::Directory& directory() const { return roster_->directory(); }
  const Entry& operator[](Serial serial) const { return requests_.at(raw(serial) - 1); }
  static std::size_t hash_of(std::string_view symbol) noexcept { return std::hash<std::string_view>()(symbol); }
  const std::deque<FillEntry>& fills() const { return fills_; }
  bool was_carried(Serial order) const { return order <= last_carried_; }
  oms::UserIndex user_of(SessionId session) const;
  // Where to start reading so as to miss nothing that came after this report.
  std::uint64_t offset_before(ReportNumber number) const;
  WholeRequest read_request(Serial serial) const;
  WallTime time_of(const journal::Event& event) const;
  // The first from this MsgSeqNum on, since the session's latest reset.
  FixEntry first_to_resend(journal::FixKey session, std::uint32_t from) const;
  journal::Record read(std::uint64_t offset, std::span<char, journal::kMaxRecordBytes> space) const;

 private:
  static constexpr std::uint32_t kReportsPerMark = 1024;

  void index(const journal::Record& record, std::uint64_t offset);
  void index_fix_message(const journal::Record& record, std::uint64_t offset);

  std::filesystem::path ring_path_;
  const SharedRoster& roster_;
  Host& host_;
  journal::Reader reader_;
  Stamp waiting_since_;  // for the recorder
  std::deque<Entry> requests_;
  std::deque<FillEntry> fills_;
  Serial last_carried_{};
  ReportNumber last_report_{};
  std::map<ReportNumber, WallTime> stamps_begin_;  // of each run, by its first report
  std::optional<std::uint64_t> fix_request_at_;    // of the FixRequest that announces the next Request
  std::vector<std::uint64_t> marks_{sizeof(journal::FileHeader)};
  std::unordered_map<SessionId, oms::UserIndex> users_;
  std::unordered_map<journal::FixKey, std::deque<FixEntry>> fix_messages_;
};

}  // namespace ordergate::gateway
