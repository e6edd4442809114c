// Changes of limits, instruments, accounts and users, in words. It remembers the limits from one log to the next, so
// that it can say what each was before, and pass over those that stay.
#pragma once

#include <map>

#include "analyser/books/audit/happening.hpp"
#include "analyser/books/day_reader.hpp"
#include "core/journal/reference_records.hpp"

namespace ordergate::analyser {

class ReferenceWords {
 public:
  // For the record that the reader gave last. It tells nothing of a record of another kind.
  void tell_of(const DayReader& day, const journal::Record& record, const Tell& tell);

 private:
  struct Place {
    AccountId account{};
    std::string name;
    bool is_user = false;

    friend auto operator<=>(const Place&, const Place&) = default;
  };
  using Limits = std::map<Place, oms::LimitSet>;

  // The entries since a first mark. They count only if the second follows.
  struct Draft {
    bool is_whole = false;  // it begins a log, and so replaces all that there was
    std::vector<Happening> entries;
    std::map<std::string_view, std::size_t> counts;  // by kind, in place of the entries of a whole one
    Limits limits;
  };

  static Happening limit_at(const Place& place, std::string_view by, const std::string& what);
  void add_entry(const journal::Record& record);
  void finish(std::string_view by, WallTime time, const Tell& tell);

  std::optional<Draft> draft_;
  Limits limits_;
};

}  // namespace ordergate::analyser
