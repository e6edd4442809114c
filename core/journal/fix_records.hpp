// The log's records of FIX sessions; docs/log-format.md gives their bytes. Each message that the gateway sends has one,
// which holds all that it takes to send the message again.
#pragma once

#include "core/base/fix_terms.hpp"
#include "core/journal/records.hpp"

namespace ordergate::journal {

// Names a FIX session whatever its place in the configuration: the CRC-32C of the client's CompID.
enum class FixKey : std::uint32_t {};

// An application message was taken. Text: its ClOrdID, a tab, and the symbol of a mass cancel.
struct FixRequest {
  static constexpr auto kType = RecordType::FixRequest;
  static constexpr std::uint8_t kUsesUpId = 1;
  static constexpr std::uint8_t kIsRequest = 2;  // the next Request record is its own
  static constexpr std::uint8_t kCancelsAll = 4;

  FixKey key{};
  std::uint32_t next_in = 0;  // the client's next MsgSeqNum
  OrderNumber order_number;   // the order that a cancel or a replace found
  fix::MsgType type{};
  char side = 0;  // FIX's
  std::uint8_t flags = 0;
};

struct FixEnvelope {
  WallTime sent;
  FixKey key{};
  std::uint32_t seq = 0;
};

struct FixReport {
  static constexpr auto kType = RecordType::FixReport;

  FixEnvelope envelope;
  fix::Report report;
};

// With a `seq` of zero nothing was sent, and the record is there for `next_in`.
struct FixNotice {
  static constexpr auto kType = RecordType::FixNotice;

  FixEnvelope envelope;
  std::uint32_t next_in = 0;
  std::uint32_t reserved = 0;
  fix::Notice notice;
};

}  // namespace ordergate::journal
