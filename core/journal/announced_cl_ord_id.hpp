// A Request has room for 16 characters of a FIX ClOrdID. The whole of it is in the FixRequest that announces the
// Request, and whoever reads a log in order keeps it here from the one record to the other.
#pragma once

#include "core/journal/fix_records.hpp"
#include "core/journal/format.hpp"

namespace ordergate::journal {

class AnnouncedClOrdId {
 public:
  void note(const Record& record) noexcept {
    if (record.type == RecordType::Start) id_ = {};  // a run of release 0.1.0 can end between the two
    if (record.type != RecordType::FixRequest || !record.as<FixRequest>().announces_request()) return;
    id_ = FixClOrdId::from(cut(record.text, '\t').first).value_or(FixClOrdId{});
  }

  // Call it once for each Request. It is empty if that didn't come by FIX.
  FixClOrdId take() noexcept { return std::exchange(id_, {}); }

 private:
  FixClOrdId id_;
};

}  // namespace ordergate::journal
