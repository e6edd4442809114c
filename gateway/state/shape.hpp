// What a State is built for: how much it can hold, and the names that it knows until its log gives any. A running
// gateway takes this from its configuration. A log that is read by itself takes it from a LogSurvey.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// The places in the core's tables. They are allocated before trading begins, so a reload can add only so much.
struct Room {
  // No smaller than this one, and with so much to spare beside the data.
  Room grown_for(const ReferenceData& reference, const Room& spare) const noexcept;
  // What the data has too many of, or nothing.
  std::string_view lack_for(const ReferenceData& reference) const noexcept;

  std::size_t instruments = 0;
  std::size_t accounts = 0;
  std::size_t users = 0;
  std::size_t products = 0;
  std::size_t holdings = 0;
};

struct StateShape {
  static constexpr Room kSpare{
      .instruments = 20'000, .accounts = 20'000, .users = 1000, .products = 2000, .holdings = 30'000};
  static constexpr std::size_t kMaxHoldings = 500'000;
  // About as many changes as the sockets to and from the exchange can hold.
  static constexpr std::size_t kMaxChanges = 262'144;

  struct Line {
    std::uint16_t fcm_id = 0;
    std::uint16_t session_id = 0;
    std::uint8_t system_type = 0;

    static Line of(const journal::Line& record) noexcept {
      return {record.fcm_id, record.session_id, record.system_type};
    }
    static Line of(const LineConfig& line) noexcept {
      return {line.credentials.fcm_id, line.credentials.session_id, line.credentials.system_type};
    }
    // The log has 10 and 11 for options, and 20 and 21 for futures. The second of each is after hours.
    ExchangeSystem system() const noexcept {
      return {system_type < 20 ? Market::Options : Market::Futures,
              system_type % 2 == 0 ? TradingSession::Day : TradingSession::AfterHours};
    }
    bool operator==(const Line&) const = default;
  };

  std::shared_ptr<const ReferenceData> reference;  // for a log of release 0.1.0, which has none of its own
  std::vector<Line> lines;
  bool has_fix = false;  // without it, the FIX records are passed over
  std::string order_number_prefix;
  std::size_t orders = 0;
  std::size_t changes = 0;
  std::size_t cl_ord_ids = 0;
  std::size_t most_holdings = kMaxHoldings;
  std::size_t overrides = 4096;  // places at which limits are set by hand
  std::size_t cancel_marks = 65'536;
  Room spare;
};

StateShape shape_for(const Config& config);

// A line of the configuration, as the log describes it.
journal::Line line_record(const Config& config, LineIndex index, journal::LineChange change, Stamp at) noexcept;

}  // namespace ordergate::gateway
