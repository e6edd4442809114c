// The messages of a TAIFEX TMP order line, under TAIFEX's names. Fields hold wire values, unchecked: a peer may send
// any byte. values.hpp says what they mean, and codec.hpp turns the messages into bytes and back.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/order_number.hpp"
#include "core/base/time.hpp"
#include "core/protocol/tmp/values.hpp"

namespace ordergate::tmp {

enum class MessageType : std::uint8_t {
  L10 = 10,
  L20 = 20,
  L30 = 30,
  L40 = 40,
  L41 = 41,
  L42 = 42,
  L50 = 50,
  L60 = 60,
  R01 = 101,
  R02 = 102,
  R03 = 103,
  R04 = 104,
  R05 = 105,
  R14 = 114,
  R18 = 118,
  R22 = 122,
  R31 = 131,
  R32 = 132,
};

constexpr bool is_request(MessageType type) noexcept { return type == MessageType::R01 || type == MessageType::R31; }
constexpr bool is_report(MessageType type) noexcept {
  return type == MessageType::R02 || type == MessageType::R32 || type == MessageType::R22 || type == MessageType::R03;
}

struct MsgTime {
  std::int32_t epoch_s = 0;
  std::uint16_t ms = 0;

  static constexpr MsgTime from(WallTime time) noexcept {
    const auto total_ms = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
    return {static_cast<std::int32_t>(total_ms / 1000), static_cast<std::uint16_t>(total_ms % 1000)};
  }
  constexpr WallTime wall() const noexcept {
    return WallTime(std::chrono::seconds(epoch_s) + std::chrono::milliseconds(ms));
  }
  friend constexpr bool operator==(MsgTime, MsgTime) = default;
};

struct Header {
  std::uint32_t msg_seq_num = 0;
  MsgTime msg_time;
  std::uint16_t session_fcm_id = 0;
  std::uint16_t session_id = 0;
  MessageType message_type{};    // encoding reads it only in a Report; other messages know their type
  std::uint8_t status_code = 0;  // a request has none
};

// A message that is a header and nothing else.
template <MessageType Type>
struct Bare {
  static constexpr MessageType kType = Type;
  Header header;
};
using L20 = Bare<MessageType::L20>;  // ready to log on
using L42 = Bare<MessageType::L42>;  // an L41 has arrived
using L60 = Bare<MessageType::L60>;  // logged on
using R04 = Bare<MessageType::R04>;  // heartbeat
using R05 = Bare<MessageType::R05>;  // its answer

// Starts a logon, from either side and at any time.
struct L10 {
  static constexpr MessageType kType = MessageType::L10;
  Header header;
  std::uint32_t start_in_bound_num = 0;
};

// The exchange's challenge.
struct L30 {
  static constexpr MessageType kType = MessageType::L30;
  Header header;
  std::uint16_t append_no = 0;
  std::uint32_t end_out_bound_num = 0;  // the last number that the exchange gave a report
  std::uint8_t system_type = 0;
  std::uint8_t encrypt_method = 0;
};

// The broker's credentials.
struct L40 {
  static constexpr MessageType kType = MessageType::L40;
  Header header;
  std::uint16_t append_no = 0;
  std::uint16_t fcm_id = 0;
  std::uint16_t session_id = 0;
  std::uint8_t system_type = 0;
  std::uint8_t ap_code = 0;
  std::uint8_t key_value = 0;
  std::uint32_t request_start_seq = 0;  // the last number that the broker received
  std::uint8_t cancel_order_sec = 0;
};

// A block of the reports that the broker missed.
struct L41 {
  static constexpr MessageType kType = MessageType::L41;
  Header header;
  std::uint8_t is_eof = 0;
  std::uint32_t file_size = 0;
  std::string_view data;  // whole frames; after decoding, a view into the decoded bytes
};

// The terms of the session.
struct L50 {
  static constexpr MessageType kType = MessageType::L50;
  Header header;
  std::uint8_t heart_bt_int = 0;        // seconds
  std::uint16_t max_flow_ctrl_cnt = 0;  // messages a second; 0 is unlimited
};

// A bulletin, word that a file is ready, or the answer to an R13.
struct R14 {
  static constexpr MessageType kType = MessageType::R14;
  Header header;
  std::uint32_t request_id = 0;       // of the R13; 0 if nobody asked
  std::uint32_t bulletin_number = 0;  // 0 if the data names a file that is ready
  MsgTime bulletin_time;
  std::uint8_t system_type = 0;
  std::string_view data;  // any bytes; after decoding, a view into the decoded bytes
};

// A notice that nobody asked for, or the answer to an R17.
struct R18 {
  static constexpr MessageType kType = MessageType::R18;
  Header header;
  std::string_view data;  // any bytes; after decoding, a view into the decoded bytes
};

// R01 and R02 carry the first kShortSymbolBytes of it.
using SymbolField = std::array<char, 40>;
inline constexpr std::size_t kShortSymbolBytes = 20;

// Padded with spaces. The text must fit.
constexpr SymbolField text_symbol(std::string_view text) noexcept {
  SymbolField field{};
  field.fill(' ');
  text.copy(field.data(), field.size());
  return field;
}

// The same from a symbol that is padded with zero bytes.
constexpr SymbolField text_symbol(const Symbol& symbol) noexcept {
  SymbolField field = symbol.bytes;
  // In two parts, each of which the compiler can do in whole vectors.
  for (char& c : std::span(field).first<32>()) c = c == '\0' ? ' ' : c;
  for (char& c : std::span(field).last<8>()) c = c == '\0' ? ' ' : c;
  return field;
}

// Without its padding.
constexpr std::string_view symbol_text(const SymbolField& field) noexcept {
  const std::string_view text(field.data(), field.size());
  return text.substr(0, text.find_last_not_of(std::string_view(" \0", 2)) + 1);
}

// What a request says and a full report repeats.
struct OrderFields {
  std::uint32_t ord_id = 0;
  std::int32_t price = 0;
  std::uint32_t ivac_no = 0;
  std::uint16_t cm_id = 0;
  std::uint16_t fcm_id = 0;
  std::uint16_t qty = 0;
  ExecType exec_type{};
  OrderNumber ord_no;
  std::array<char, 8> user_define{};
  bool long_symbol = false;  // R31 and R32
  SymbolType symbol_type = SymbolType::Text;
  SymbolField symbol{};
  char ivac_flag = 0;
  std::uint8_t side = 0;
  std::uint8_t pri_type = 0;
  std::uint8_t time_in_force = 0;
  char pos_eff = 0;
};

// R01, or R31 with long_symbol.
struct Request : OrderFields {
  Header header;
  char order_source = 0;
  std::array<char, 3> info_source{};
};

// R02, R32, R22 or R03, as header.message_type says. Fields that the message lacks are zero.
// An R22 has no LastPx or LastQty: decoding copies its first leg into last_px and last_qty, and encoding takes the
// first leg from them unless leg_qty[1] is set. A combination's price comes from leg_px, never from last_px.
struct Report : OrderFields {
  Header header;
  std::int32_t last_px = 0;
  std::int64_t px_sub_total = 0;
  std::uint16_t last_qty = 0;
  std::uint16_t cum_qty = 0;
  std::uint16_t leaves_qty = 0;
  std::uint16_t before_qty = 0;
  MsgTime org_trans_time;
  MsgTime transact_time;
  std::uint32_t uniq_id = 0;
  std::uint32_t rpt_seq = 0;
  // A combination's fill, with the legs in the symbol's order. For a single product leg_qty[1] is zero.
  std::array<std::int32_t, 2> leg_px{};
  std::array<std::uint16_t, 2> leg_qty{};
  std::array<std::uint8_t, 2> leg_side{};  // not in an R22
};
static_assert(sizeof(Report) <= 160 && std::is_trivially_copyable_v<Report>);

}  // namespace ordergate::tmp
