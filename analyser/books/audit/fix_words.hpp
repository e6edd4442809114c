// What only a FIX session's own records tell: its mass cancels, its end, and the messages that were refused before
// they became requests.
#pragma once

#include <map>

#include "analyser/books/audit/happening.hpp"
#include "core/journal/fix_records.hpp"
#include "core/journal/format.hpp"

namespace ordergate::analyser {

class FixWords {
 public:
  // Takes every record, in the log's order.
  void tell_of(const journal::Record& record, const Tell& tell);

 private:
  struct Session {
    std::string comp_id;
    std::string user;  // empty in a log of release 0.1.0
  };

  Happening about(journal::FixKey key, std::string_view kind, std::string_view words);
  void tell_of(const journal::FixRequest& request, std::string_view text, const Tell& tell);
  void tell_of(const journal::FixReport& record, const Tell& tell);
  void tell_of(const journal::FixNotice& record, std::string_view comp_id, const Tell& tell);

  std::map<journal::FixKey, Session> sessions_;
  bool awaits_own_answer_ = false;  // the latest message made no request, so no Event tells of its refusal
};

}  // namespace ordergate::analyser
