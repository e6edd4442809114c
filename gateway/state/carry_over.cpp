#include "gateway/state/carry_over.hpp"

#include "core/journal/reader.hpp"
#include "gateway/state/log_survey.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {
namespace {

void add_positions(journal::Batch& batch, const State& closing) {
  const oms::Directory& directory = closing.directory();
  // The opening records are the start, because they also say what the configuration had for each pair.
  std::map<AccountAndSymbol, journal::Position> positions = closing.opening_positions();
  for (const oms::Holding& holding : closing.exposure().holdings().slots()) {
    const AccountId account = directory[holding.account].id;
    journal::Position& position = positions[{account, std::string(directory[holding.instrument].symbol.view())}];
    position.account = account;
    position.lots = holding.position;
  }
  for (const auto& [pair, position] : positions) {
    if (position.lots != 0 || position.flags != 0) batch.add(position, pair.second);
  }
}

void add_halts(journal::Batch& batch, const State& closing) {
  closing.for_each_halt_target([&](const Target& target) {
    if (!closing.halt_status(target).halted) return;
    const ControlRecord halt(journal::Action::Halt, target, closing.directory(), {});
    batch.add(halt.fields, std::string(closing.halted_by(target)).append("\t").append(halt.user));
  });
}

}  // namespace

journal::Batch carry_over(const std::filesystem::path& previous, const std::filesystem::path& ring_dir) {
  LogSurvey survey;
  const journal::LogFile file(previous, ring_dir, [&](const journal::Record& record) { survey.note(record); });
  State closing(survey.shape());
  for (journal::Reader reader(previous); const auto record = reader.next();) closing.apply(*record);
  std::filesystem::remove(file.ring_path());

  journal::Batch batch;
  add_positions(batch, closing);
  add_halts(batch, closing);
  return batch;
}

}  // namespace ordergate::gateway
