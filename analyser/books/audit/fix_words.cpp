#include "analyser/books/audit/fix_words.hpp"

#include <fmt/core.h>

#include "core/journal/reference_records.hpp"
#include "core/protocol/fix/reasons.hpp"

namespace ordergate::analyser {

using journal::RecordType;

void FixWords::tell_of(const journal::Record& record, const Tell& tell) {
  if (record.type == RecordType::FixRequest) tell_of(record.as<journal::FixRequest>(), record.text, tell);
  if (record.type == RecordType::FixReport) tell_of(record.as<journal::FixReport>(), tell);
  if (record.type == RecordType::FixNotice) tell_of(record.as<journal::FixNotice>(), record.text, tell);
  if (record.type == RecordType::Request || record.type == RecordType::Commit) awaits_own_answer_ = false;
  if (record.type != RecordType::FixSessionEntry) return;
  const auto [comp_id, user] = cut(record.text, '\t');
  sessions_[record.as<journal::FixSessionEntry>().key] = {std::string(comp_id), std::string(user)};
}

Happening FixWords::about(journal::FixKey key, std::string_view kind, std::string_view words) {
  const Session& session = sessions_[key];
  return {.kind = kind, .text = fmt::format("FIX session {}: {}", session.comp_id, words), .user = session.user};
}

void FixWords::tell_of(const journal::FixRequest& request, std::string_view text, const Tell& tell) {
  if (request.flags == journal::FixRequest::kFreesId) return;
  awaits_own_answer_ = !request.announces_request();
  if ((request.flags & journal::FixRequest::kCancelsAll) == 0) return;
  const auto [id, symbol, echo] = journal::FixRequestText(text);
  const std::string account = request.account == AccountId{} ? "" : fmt::format(" of account {}", raw(request.account));
  const std::string_view side = request.side == 0 ? "" : request.covers(Side::Buy) ? "buy " : "sell ";
  Happening happening = about(request.key, "cancel-all",
                              fmt::format("cancel all of its {}orders{}{}{} (ClOrdId {})", side, account,
                                          symbol.empty() ? "" : " in ", symbol, id));
  happening.symbol = symbol;
  happening.account = request.account;
  happening.about_user = happening.user;
  happening.governs = true;
  tell(happening);
}

void FixWords::tell_of(const journal::FixReport& record, const Tell& tell) {
  const auto report = std::bit_cast<fix::Report>(record.message);
  if (!std::exchange(awaits_own_answer_, false) || report.reject == RejectCode::None) return;
  Happening happening = about(record.envelope.key, "rejected",
                              fmt::format("the gateway refused ClOrdId {}: {}", report.cl_ord_id.view(),
                                          describe({report.reject, report.reject_limit, report.reject_actual})));
  happening.time = record.envelope.sent;
  happening.trade_date = report.trade_date;
  happening.account = report.account;
  happening.symbol = report.symbol.view();
  happening.order_number = report.order_number;
  tell(happening);
}

void FixWords::tell_of(const journal::FixNotice& record, std::string_view comp_id, const Tell& tell) {
  const fix::Notice notice = fix::restore(record.message);
  if (!comp_id.empty()) sessions_[record.envelope.key].comp_id = comp_id;
  Sentence space;
  const std::string_view reason = fix::explain(notice, space);
  const auto tell_so = [&](std::string_view kind, const std::string& words) {
    Happening happening =
        about(record.envelope.key, kind, fmt::format("{}{}{}", words, reason.empty() ? "" : ": ", reason));
    happening.time = record.envelope.sent;
    tell(happening);
  };
  if (std::holds_alternative<fix::Logout>(notice)) tell_so("logout", "logged out");
  if (const auto* reject = std::get_if<fix::SessionReject>(&notice)) {
    tell_so("rejected", fmt::format("the gateway refused message {}", reject->ref_seq));
  }
  if (const auto* reject = std::get_if<fix::BusinessReject>(&notice)) {
    tell_so("rejected", fmt::format("the gateway refused message {} {}", reject->ref_seq, reject->ref_id.view()));
  }
}

}  // namespace ordergate::analyser
