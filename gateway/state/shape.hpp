// What a State is built for: the names that it can resolve, and how much it can hold. A running gateway takes this from
// its configuration. A log that is read by itself takes it from a LogSurvey.
#pragma once

#include "core/oms/exposure.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

struct StateShape {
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

  const oms::Directory& directory;
  std::vector<oms::PriceBand> bands;  // by instrument; they hold until the log gives others
  std::vector<Line> lines;
  std::vector<journal::FixKey> fix_sessions;  // with none, the FIX records are passed over
  std::string order_number_prefix;
  std::size_t orders = 0;
  std::size_t changes = 0;
  std::size_t holdings = 0;
  std::size_t cl_ord_ids = 0;
};

// The configuration must outlive the shape, and any State of that shape.
StateShape shape_for(const Config& config);

// A line of the configuration, as the log describes it.
journal::Line line_record(const Config& config, LineIndex index, journal::LineChange change, Stamp at) noexcept;

}  // namespace ordergate::gateway
