// The tags whose values the gateway reads, the messages that may have each, and where a Message keeps them.
// field_rules.hpp has what it knows of every tag, read or not.
#pragma once

#include <array>
#include <string_view>

#include "core/base/ids.hpp"
#include "core/protocol/fix/tags.hpp"

namespace ordergate::fix::dictionary {

inline constexpr unsigned kLastDefinedTag = 956;
inline constexpr unsigned kFirstUserTag = 5000;

// The types that the gateway takes, as MsgType has them.
inline constexpr std::string_view kTypes = "012345ADFGHq<=";
// Trading software often repeats an order's fields in every request about it.
inline constexpr std::string_view kRequests = "DFGHq<=";

struct Kept {
  Tag tag;
  std::string_view types;  // that have it
  // In these types, whoever reads the value also checks it, so the splitter only notes where it is. Tags that have
  // any come first, because the splitter has a bit for each of them.
  std::string_view plain_in;
};

inline constexpr auto kKept = std::to_array<Kept>({
    {Tag::T0, kTypes, kTypes},
    {Tag::BeginString, kTypes, kTypes},
    {Tag::BodyLength, kTypes, kTypes},
    {Tag::SenderCompId, kTypes, kTypes},
    {Tag::TargetCompId, kTypes, kTypes},
    {Tag::MsgSeqNum, kTypes, kTypes},
    {Tag::SendingTime, kTypes, kTypes},
    {Tag::OrigSendingTime, kTypes, kTypes},
    {Tag::PossDupFlag, kTypes, kTypes},
    {Tag::PossResend, kTypes, kTypes},
    {Tag::Text, kTypes, kTypes},
    {Tag::TestReqId, "01", "01"},
    {Tag::BeginSeqNo, "2", "2"},
    {Tag::EndSeqNo, "2", "2"},
    {Tag::GapFillFlag, "4", "4"},
    {Tag::NewSeqNo, "4", "4"},
    {Tag::EncryptMethod, "A", "A"},
    {Tag::HeartBtInt, "A", "A"},
    {Tag::ResetSeqNumFlag, "A", "A"},
    {Tag::Username, "A", "A"},
    {Tag::Password, "A", "A"},
    {Tag::OrigClOrdId, "FGH", "FGH"},
    {Tag::OrdStatusReqId, "H", "H"},
    {Tag::MassCancelRequestType, "q", "q"},
    {Tag::ClOrdId, kRequests, kRequests},
    {Tag::OrderId, kRequests, kRequests},
    {Tag::Account, kRequests, kRequests},
    {Tag::Symbol, kRequests, kRequests},
    {Tag::Side, kRequests, kRequests},
    {Tag::TransactTime, kRequests, kRequests},
    {Tag::OrderQty, "DFGH", "DG"},
    {Tag::OrdType, "DFGH", "DG"},
    {Tag::Price, "DFGH", "DG"},
    {Tag::TimeInForce, "DFGH", "DG"},
    {Tag::PositionEffect, "DFGH", "DG"},
    {Tag::MsgType, kTypes, ""},
    {Tag::OnBehalfOfCompId, kTypes, ""},
    {Tag::DeliverToCompId, kTypes, ""},
    {Tag::SecureData, kTypes, ""},
    {Tag::SenderSubId, kTypes, ""},
    {Tag::TargetSubId, kTypes, ""},
    {Tag::SenderLocationId, kTypes, ""},
    {Tag::TargetLocationId, kTypes, ""},
    {Tag::NoTradingSessions, kTypes, ""},
    {Tag::TradingSessionId, kTypes, ""},
    {Tag::RefSeqNum, "3", ""},
    {Tag::NextExpectedMsgSeqNum, "A", ""},
    {Tag::MassStatusReqId, "<", ""},
    {Tag::MassStatusReqType, "<", ""},
    {Tag::PosReqId, "=", ""},
    {Tag::PosReqType, "=", ""},
    {Tag::ClearingBusinessDate, "=", ""},
    {Tag::NoPartyIds, kRequests, ""},
    {Tag::SecurityId, kRequests, ""},
    {Tag::SecurityType, kRequests, ""},
    {Tag::CfiCode, kRequests, ""},
    {Tag::MaturityMonthYear, kRequests, ""},
    {Tag::MaturityDate, kRequests, ""},
    {Tag::PutOrCall, kRequests, ""},
    {Tag::StrikePrice, kRequests, ""},
    {Tag::ContractMultiplier, kRequests, ""},
    {Tag::TradeDate, kRequests, ""},
    {Tag::AccountType, kRequests, ""},
});

// No tag is 0, so that place serves T0.
constexpr unsigned place_of(unsigned tag) noexcept { return tag == raw(Tag::T0) ? 0 : tag; }

// By a tag's place: its place in kKept, counted from 1, or 0 if it is not kept.
inline constexpr auto kSlots = [] {
  std::array<std::uint8_t, kLastDefinedTag + 1> slots{};
  for (std::size_t i = 0; i < kKept.size(); ++i) slots[place_of(raw(kKept[i].tag))] = static_cast<std::uint8_t>(i + 1);
  return slots;
}();

}  // namespace ordergate::fix::dictionary
