// What the gateway knows of each tag: whether it keeps it, which messages have it, and where it may stand.
#pragma once

#include <array>
#include <string_view>

#include "core/base/ids.hpp"
#include "core/protocol/fix/tags.hpp"

namespace ordergate::fix::dictionary {

inline constexpr unsigned kLastDefinedTag = 956;
inline constexpr unsigned kFirstUserTag = 5000;
inline constexpr unsigned kSignature = 89;
inline constexpr unsigned kSignatureLength = 93;

// The types that the gateway takes.
inline constexpr std::string_view kTypes = "012345ADFGHq";

struct Kept {
  Tag tag;
  std::string_view types;  // that have it
};

inline constexpr auto kKept = std::to_array<Kept>({
    {Tag::T0, kTypes},
    {Tag::BeginString, kTypes},
    {Tag::BodyLength, kTypes},
    {Tag::MsgType, kTypes},
    {Tag::SenderCompId, kTypes},
    {Tag::TargetCompId, kTypes},
    {Tag::MsgSeqNum, kTypes},
    {Tag::SendingTime, kTypes},
    {Tag::OrigSendingTime, kTypes},
    {Tag::PossDupFlag, kTypes},
    {Tag::PossResend, kTypes},
    {Tag::OnBehalfOfCompId, kTypes},
    {Tag::DeliverToCompId, kTypes},
    {Tag::SecureData, kTypes},
    {Tag::Text, kTypes},
    {Tag::CheckSum, ""},
    {Tag::TestReqId, "01"},
    {Tag::BeginSeqNo, "2"},
    {Tag::EndSeqNo, "2"},
    {Tag::RefSeqNum, "3"},
    {Tag::GapFillFlag, "4"},
    {Tag::NewSeqNo, "4"},
    {Tag::EncryptMethod, "A"},
    {Tag::HeartBtInt, "A"},
    {Tag::ResetSeqNumFlag, "A"},
    {Tag::NextExpectedMsgSeqNum, "A"},
    {Tag::Username, "A"},
    {Tag::Password, "A"},
    // Trading software often repeats an order's fields in every request about it.
    {Tag::ClOrdId, "DFGHq"},
    {Tag::OrigClOrdId, "FGH"},
    {Tag::Account, "DFGHq"},
    {Tag::Symbol, "DFGHq"},
    {Tag::Side, "DFGHq"},
    {Tag::TransactTime, "DFGHq"},
    {Tag::OrderQty, "DFGH"},
    {Tag::OrdType, "DFGH"},
    {Tag::Price, "DFGH"},
    {Tag::TimeInForce, "DFGH"},
    {Tag::PositionEffect, "DFGH"},
    {Tag::ExecInst, "DFGH"},
    {Tag::StopPx, "DFGH"},
    {Tag::MinQty, "DFGH"},
    {Tag::MaxFloor, "DFGH"},
    {Tag::MaxShow, "DFGH"},
    {Tag::EffectiveTime, "DFGH"},
    {Tag::DiscretionOffsetValue, "DFGH"},
    {Tag::NoPartyIds, "DFGHq"},
    {Tag::NoTradingSessions, kTypes},
    {Tag::TradingSessionId, kTypes},
    {Tag::OrdStatusReqId, "H"},
    {Tag::MassCancelRequestType, "q"},
});

inline constexpr std::array kHeaderTags{8U,   9U,   34U,  35U,  43U,  49U,  50U,  52U,  56U,  57U,
                                        90U,  91U,  97U,  115U, 116U, 122U, 128U, 129U, 142U, 143U,
                                        144U, 145U, 212U, 213U, 347U, 369U, 627U, 628U, 629U, 630U};
// Each gives the length of the data field after it, which may hold any byte.
inline constexpr std::array kLengthTags{90U,  93U,  95U,  212U, 348U, 350U, 352U, 354U,
                                        356U, 358U, 360U, 362U, 364U, 445U, 618U, 621U};

enum class Part : std::uint8_t { Header, Body, Trailer };

struct Role {
  std::uint8_t slot = 0;  // from 1; 0 is not kept
  Part part = Part::Body;
  bool is_length = false;
  std::uint16_t types = 0;  // a bit for each of kTypes
};

// No tag is 0, so that place serves T0.
constexpr unsigned place_of(unsigned tag) noexcept { return tag == raw(Tag::T0) ? 0 : tag; }

inline constexpr auto kRoles = [] {
  std::array<Role, kLastDefinedTag + 1> roles{};
  for (std::size_t i = 0; i < kKept.size(); ++i) {
    Role& role = roles[place_of(raw(kKept[i].tag))];
    role.slot = static_cast<std::uint8_t>(i + 1);
    for (const char type : kKept[i].types) role.types |= static_cast<std::uint16_t>(1U << kTypes.find(type));
  }
  for (const unsigned tag : kHeaderTags) roles[tag].part = Part::Header;
  for (const unsigned tag : kLengthTags) roles[tag].is_length = true;
  roles[kSignature].part = roles[kSignatureLength].part = Part::Trailer;
  return roles;
}();

}  // namespace ordergate::fix::dictionary
