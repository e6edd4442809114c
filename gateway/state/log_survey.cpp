#include "gateway/state/log_survey.hpp"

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
    if (const auto event = record.as<journal::Event>(); event.line_seq != 0) line_at(event.line);
  } else if (record.type == RecordType::Line) {
    const auto line = record.as<journal::Line>();
    if (line.change != journal::LineChange::Configured) {
      line_at(line.line) = {line.fcm_id, line.session_id, line.system_type};
    }
  } else if (record.type == RecordType::Position) {
    ++positions_;
    note_pair(record.as<journal::Position>().account, record.text);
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
  directory_.add(oms::Instrument{Symbol::from(symbol).value_or(Symbol{})});
}

StateShape::Line& LogSurvey::line_at(LineIndex index) {
  if (index >= lines_.size()) lines_.resize(index + std::size_t{1});
  return lines_[index];
}

StateShape LogSurvey::shape() const {
  const std::size_t instruments = directory_.instruments().size();
  return {.directory = directory_,
          .bands = std::vector<oms::PriceBand>(instruments),
          .lines = lines_,
          .orders = orders_ + 1,  // a pool can't be empty
          .changes = std::min(changes_ + 2, StateShape::kMaxChanges),
          .holdings = std::min(directory_.accounts().size() * instruments, orders_ + positions_) + 1};
}

}  // namespace ordergate::gateway
