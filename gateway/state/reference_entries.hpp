// Writes reference data as the log's entries. A ReferenceDraft reads them back.
#pragma once

#include "core/journal/log_file.hpp"
#include "core/journal/reference_records.hpp"
#include "gateway/config/reference.hpp"

namespace ordergate::gateway {

// What has happened to one kind of subject.
struct ChangeTally {
  struct Names {
    static constexpr std::size_t kShown = 5;

    void add(std::string_view name);

    std::size_t count = 0;
    std::string first;  // with commas between them
  };

  std::string_view kind;
  Names added;
  Names changed;
  Names dropped;
};

struct ReferenceChanges {
  // "instruments: 2 added (TXFB7, TXFC7), 1 changed (TXFA7); users: 1 dropped (bob)", or "nothing changed".
  std::string text() const;

  journal::Batch entries;
  ChangeTally instruments{"instruments"};
  ChangeTally accounts{"accounts"};
  ChangeTally users{"users"};
  ChangeTally fix_sessions{"FIX sessions"};
  ChangeTally limits{"limits"};
};

// The entries that make what is listed in the one into what is listed in the other, whatever the order of either.
ReferenceChanges changes_between(const ReferenceData& in_force, const ReferenceData& wanted, std::string_view by);

// Each adds the entry of a subject that is known and no longer listed.
void add_dropped(journal::Batch& entries, const ReferenceData& reference, oms::InstrumentIndex instrument);
void add_dropped(journal::Batch& entries, const oms::Account& account);
void add_dropped(journal::Batch& entries, const oms::User& user);

// Adds the entries between their two marks.
void add_marked(journal::Batch& batch, const journal::Batch& entries, journal::Basis basis, std::string_view by,
                Stamp at);

}  // namespace ordergate::gateway
