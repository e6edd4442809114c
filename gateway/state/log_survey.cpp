#include "gateway/state/log_survey.hpp"

#include "core/base/text.hpp"
#include "gateway/state/line_table.hpp"

namespace ordergate::gateway {

using journal::RecordType;

void LogSurvey::note(const journal::Record& record) {
  if (record.type == RecordType::Request) {
    const auto request = record.as<journal::Request>();
    const bool made_order = request.order == request.serial;
    ++(made_order ? orders_ : changes_);
    if (made_order) note_pair(request.terms.account, record.text);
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
    if (const std::string_view user = cut(record.text, '\t').first; !directory_.find_user(user)) {
      directory_.add(oms::User{std::string(user)});
    }
  } else if (record.type == RecordType::Position) {
    ++positions_;
    note_pair(record.as<journal::Position>().account, record.text);
  } else if (record.type == RecordType::Reconciliation) {
    ++positions_;
    note_pair(record.as<journal::Reconciliation>().account, cut(record.text, '\t').second);
  } else if (record.type == RecordType::Control) {
    const auto control = record.as<journal::Control>();
    if (control.scope == journal::Scope::Account) directory_.add(oms::Account{control.account});
    if (control.scope == journal::Scope::User) directory_.add(oms::User{std::string(cut(record.text, '\t').second)});
  }
}

void LogSurvey::note_pair(AccountId account, std::string_view symbol) {
  if (!directory_.find_account(account)) directory_.add(oms::Account{account});
  if (directory_.find_instrument(symbol)) return;
  if (directory_.instruments().size() > UINT16_MAX) throw std::runtime_error("the log names over 65,536 symbols");
  const auto known = config_.trading.directory.find_instrument(symbol);
  directory_.add(known ? config_.trading.directory[*known] : oms::Instrument{Symbol::from(symbol).value_or(Symbol{})});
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
  if (std::ranges::find(fix_sessions_, request.key) != fix_sessions_.end()) return;
  if (fix_sessions_.size() < FixConfig::kMaxSessions) fix_sessions_.push_back(request.key);
}

LogSurvey::Place& LogSurvey::place_at(LineIndex index) {
  if (index >= places_.size()) places_.resize(index + std::size_t{1});
  return places_[index];
}

StateShape LogSurvey::shape() const {
  const std::size_t instruments = directory_.instruments().size();
  StateShape shape{.directory = directory_,
                   .bands = std::vector<oms::PriceBand>(instruments),
                   .fix_sessions = fix_sessions_,
                   .order_number_prefix = config_.order_number_prefix,
                   .orders = orders_ + 1,  // a pool can't be empty
                   // Half as many places are kept for events that came early, of which one order may have many.
                   .changes = std::clamp<std::size_t>(2 * (changes_ + orders_), 4096, StateShape::kMaxChanges),
                   .holdings = std::min(directory_.accounts().size() * instruments, orders_ + positions_) + 1,
                   .cl_ord_ids = cl_ord_ids_ + 1};
  for (const Place& place : places_) shape.lines.push_back(place.line);
  for (const StateShape::Line& line : other_lines_) {
    if (std::ranges::find(shape.lines, line) == shape.lines.end()) shape.lines.push_back(line);
  }
  return shape;
}

}  // namespace ordergate::gateway
