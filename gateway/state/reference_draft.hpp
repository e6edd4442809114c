// Makes new reference data from the entries of one change. A reload and a recovery both go through it, so both arrive
// at the same data, with the same indexes.
#pragma once

#include "core/journal/format.hpp"
#include "core/journal/reference_records.hpp"
#include "gateway/config/reference.hpp"

namespace ordergate::gateway {

class ReferenceDraft {
 public:
  ReferenceDraft(const ReferenceData& in_force, journal::Basis basis);

  // It passes over any record that is no entry. It throws for an entry that can't be used.
  void apply(const journal::Record& record);
  std::shared_ptr<const ReferenceData> finish() && { return std::make_shared<const ReferenceData>(std::move(data_)); }

 private:
  void keep_only_names();
  void on(const journal::InstrumentEntry& entry, std::string_view text);
  void on(const journal::AccountEntry& entry);
  void on(const journal::UserEntry& entry, std::string_view name);
  void on(const journal::RightEntry& entry, std::string_view user);
  void on(const journal::FixSessionEntry& entry, std::string_view text);
  void on(const journal::LimitsEntry& entry, std::string_view text);
  oms::TickLadder ladder_of(Price top, std::string_view steps);

  ReferenceData data_;
  std::map<std::string, std::shared_ptr<const std::vector<oms::TickStep>>, std::less<>> ladders_;  // by their bytes
};

}  // namespace ordergate::gateway
