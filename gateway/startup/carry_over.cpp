#include "gateway/startup/carry_over.hpp"

#include <deque>

#include "gateway/startup/recovery.hpp"

namespace ordergate::gateway {
namespace {

using journal::RecordType;

// Works from the log alone, as the configuration may have dropped yesterday's instruments.
class Closing {
 public:
  void apply(const journal::Record& record) {
    if (record.type == RecordType::Position) {
      const auto position = record.as<journal::Position>();
      pairs_[{position.account, std::string(record.text)}].opening = position;
    } else if (record.type == RecordType::Request) {
      const auto request = record.as<journal::Request>();
      const bool made_order = request.order == request.serial;
      orders_.push_back({made_order ? &pairs_[{request.terms.account, std::string(record.text)}] : nullptr,
                         request.terms.side == Side::Buy ? 1 : -1});
    } else if (record.type == RecordType::Event) {
      const oms::Outcome outcome = record.as<journal::Event>().outcome;
      if (!outcome.fill_qty) return;
      const auto [pair, sign] = orders_.at(raw(outcome.order) - 1);
      pair->traded += sign * outcome.fill_qty.lots;
    } else if (record.type == RecordType::Control) {
      apply(record.as<journal::Control>(), record.text);
    }
  }

  journal::Batch opening_records() const {
    journal::Batch batch;
    for (const auto& [name, pair] : pairs_) {
      journal::Position position = pair.opening;
      position.account = name.first;
      position.lots += pair.traded;
      if (position.lots != 0 || position.flags != 0) batch.add(position, name.second);
    }
    for (const auto& [target, halt] : halts_) batch.add(halt.first, halt.second);
    return batch;
  }

 private:
  struct Pair {
    journal::Position opening;
    std::int64_t traded = 0;
  };

  void apply(journal::Control control, std::string_view text) {
    const std::tuple target(control.scope, control.account, std::string(cut(text, '\t').second));
    control.at = {};
    if (control.action == journal::Action::Halt) halts_[target] = {control, std::string(text)};
    if (control.action == journal::Action::Resume) halts_.erase(target);
  }

  std::map<PairName, Pair> pairs_;
  std::deque<std::pair<Pair*, std::int64_t>> orders_;  // by serial, with the sign of a fill
  std::map<std::tuple<journal::Scope, AccountId, std::string>, std::pair<journal::Control, std::string>> halts_;
};

}  // namespace

journal::Batch carry_over(const std::filesystem::path& previous, const std::filesystem::path& ring_dir) {
  Closing closing;
  const journal::LogFile file(previous, ring_dir, [&](const journal::Record& record) { closing.apply(record); });
  std::filesystem::remove(file.ring_path());
  return closing.opening_records();
}

}  // namespace ordergate::gateway
