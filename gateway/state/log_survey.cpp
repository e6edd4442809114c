#include "gateway/state/log_survey.hpp"

#include "core/base/text.hpp"
#include "core/journal/reference_records.hpp"
#include "gateway/state/line_table.hpp"

namespace ordergate::gateway {

using journal::RecordType;

void LogSurvey::note(const journal::Record& record) {
  if (record.type == RecordType::Request) {
    const auto request = record.as<journal::Request>();
    const bool made_order = request.order == request.serial;
    ++(made_order ? orders_ : changes_);
    if (made_order) note_pair(request.terms.account, record.text);
    if ((request.flags & journal::Request::kCombination) != 0) ++positions_;  // its second leg
  } else if (record.type == RecordType::Event) {
    // A replay's reports come before the record that says that their line is up.
    if (const auto event = record.as<journal::Event>(); event.line_seq != 0) place_at(event.line).used = true;
  } else if (record.type == RecordType::Start) {
    for (Place& place : places_) place = place.used ? place : Place{};
  } else if (record.type == RecordType::Line) {
    note(record.as<journal::Line>());
  } else if (record.type == RecordType::FixRequest) {
    note(record.as<journal::FixRequest>());
  } else if (record.type == RecordType::Session) {
    note_user(cut(record.text, '\t').first);
  } else if (record.type == RecordType::ReferenceMark) {
    has_reference_ = has_reference_ || record.as<journal::ReferenceMark>().ends != 0;
  } else if (record.type == RecordType::Position) {
    ++positions_;
    note_pair(record.as<journal::Position>().account, record.text);
  } else if (record.type == RecordType::Reconciliation) {
    ++positions_;
    note_pair(record.as<journal::Reconciliation>().account, cut(record.text, '\t').second);
  } else if (record.type == RecordType::Control) {
    const auto control = record.as<journal::Control>();
    if (control.scope == journal::Scope::Account) note_account(control.account);
    if (control.scope == journal::Scope::User) note_user(cut(record.text, '\t').second);
  }
}

void LogSurvey::note_account(AccountId account) {
  if (!has_reference_) names_.put(oms::Account{account});
}

void LogSurvey::note_user(std::string_view name) {
  if (!has_reference_) names_.put(oms::User{std::string(name)});
}

void LogSurvey::note_pair(AccountId account, std::string_view symbol) {
  note_account(account);
  if (has_reference_ || names_.directory.find_instrument(symbol)) return;
  const ReferenceData* today = configured_.get();
  const auto known = today != nullptr ? today->directory.find_instrument(symbol) : std::nullopt;
  names_.put_unknown(symbol, known ? today->directory[*known].market : Market::Futures);
}

void LogSurvey::note(const journal::Line& line) {
  const auto ids = StateShape::Line::of(line);
  if (holds_place(line.change)) {
    place_at(line.line) = {ids, true};
  } else if (line.change == journal::LineChange::Configured) {
    if (Place& place = place_at(line.line); !place.used) place.line = ids;
  } else if (std::ranges::find(other_lines_, ids) == other_lines_.end()) {
    other_lines_.push_back(ids);
  }
}

void LogSurvey::note(const journal::FixRequest& request) {
  if ((request.flags & journal::FixRequest::kUsesUpId) != 0) ++cl_ord_ids_;
  has_fix_ = true;
  if (has_reference_ || names_.fix_sessions.size() == ReferenceData::kMaxFixSessions) return;
  names_.put(FixSessionConfig{.key = request.key, .user = oms::kNobody});
}

LogSurvey::Place& LogSurvey::place_at(LineIndex index) {
  if (index >= places_.size()) places_.resize(index + std::size_t{1});
  return places_[index];
}

StateShape LogSurvey::shape() const {
  StateShape shape{.reference = std::make_shared<const ReferenceData>(names_),
                   .has_fix = has_fix_,
                   .order_number_prefix = order_number_prefix_,
                   .orders = orders_ + 1,  // a pool can't be empty
                   // Half as many places are kept for events that came early, of which one order may have many.
                   .changes = std::clamp<std::size_t>(2 * (changes_ + orders_), 4096, StateShape::kMaxChanges),
                   .cl_ord_ids = cl_ord_ids_ + 1,
                   .most_holdings = std::min(orders_ + positions_, StateShape::kMaxHoldings) + 1};
  for (const Place& place : places_) shape.lines.push_back(place.line);
  for (const StateShape::Line& line : other_lines_) {
    if (std::ranges::find(shape.lines, line) == shape.lines.end()) shape.lines.push_back(line);
  }
  return shape;
}

}  // namespace ordergate::gateway
