// A log's records, one to a line: "time type key=value ..." or a JSON object.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include "core/base/order_number.hpp"
#include "core/platform/zone.hpp"

namespace ordergate::analyser {

struct DumpOptions {
  bool json = false;
  bool follow = false;  // returns only if the output fails or the log is damaged
  std::optional<OrderNumber> order;
  Zone zone;
};

// f9omstw's files give a line for each request.
void dump(std::ostream& out, const std::string& log, const DumpOptions& options);

}  // namespace ordergate::analyser
