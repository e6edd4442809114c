// The log's records of FIX sessions; docs/log-format.md gives their bytes. Each message that the gateway sends has one,
// which holds all that it takes to send the message again. The journal keeps those bytes without knowing their layout.
#pragma once

#include <tuple>

#include "core/journal/records.hpp"

namespace ordergate::journal {

// Names a FIX session whatever its place in the configuration: the CRC-32C of the client's CompID.
enum class FixKey : std::uint32_t {};

// The values are those of fix::MsgType.
enum class FixRequestKind : char {
  NewOrder = 'D',
  Cancel = 'F',
  Replace = 'G',
  Status = 'H',
  MassCancel = 'q',
  MassStatus = '<',
  Positions = '=',
};

// The fields of a request that its reports repeat.
using FixEcho = FixedText<192>;

// An application message was taken. Text: its ClOrdID, a tab, and the symbol of a mass cancel. A request that has a
// FixEcho adds a tab and that.
struct FixRequest {
  static constexpr auto kType = RecordType::FixRequest;
  static constexpr std::uint8_t kUsesUpId = 1;
  static constexpr std::uint8_t kIsRequest = 2;  // the next Request record is its own
  static constexpr std::uint8_t kCancelsAll = 4;
  static constexpr std::uint8_t kFreesId = 8;  // the request before it was refused, and its ClOrdID is free again

  FixKey key{};
  std::uint32_t next_in = 0;  // the client's next MsgSeqNum
  OrderNumber order_number;   // the order that a cancel or a replace found
  FixRequestKind kind{};
  char side = 0;  // FIX's: '1' is buy and '2' is sell; 0 if the message had none
  std::uint8_t flags = 0;
  AccountId account{};  // of a mass cancel; zero is all
  std::uint32_t reserved = 0;

  bool announces_request() const noexcept { return (flags & kIsRequest) != 0; }
  // Whether a mass cancel with this side covers orders of `order_side`. One without a side covers both.
  bool covers(Side order_side) const noexcept { return side == 0 || side == (order_side == Side::Buy ? '1' : '2'); }
};
static_assert(sizeof(FixRequest) == 24);

struct FixRequestText {
  explicit FixRequestText(std::string_view text) noexcept {
    std::tie(id, text) = cut(text, '\t');
    std::tie(symbol, echo) = cut(text, '\t');
  }

  std::string_view id;
  std::string_view symbol;
  std::string_view echo;
};

struct FixEnvelope {
  WallTime sent;
  FixKey key{};
  std::uint32_t seq = 0;
};

// Text: the bytes of a fix::ReportDetail, without the padding at its end.
struct FixReport {
  static constexpr auto kType = RecordType::FixReport;
  static constexpr std::size_t kMostTextBytes = 224;

  FixEnvelope envelope;
  std::array<char, 232> message{};  // the bytes of a fix::Report
};
static_assert(sizeof(FixReport) == 248);

// With a `seq` of zero nothing was sent, and the record is there for `next_in`.
struct FixNotice {
  static constexpr auto kType = RecordType::FixNotice;

  FixEnvelope envelope;
  std::uint32_t next_in = 0;
  std::uint32_t reserved = 0;
  std::array<char, 64> message{};  // a fix::StoredNotice
};
static_assert(sizeof(FixNotice) == 88);

}  // namespace ordergate::journal
