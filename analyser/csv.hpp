// One row for each request, with its stamps as they were logged.
#pragma once

#include <iosfwd>

#include "analyser/selection.hpp"

namespace ordergate::analyser {

inline constexpr std::string_view kCsvHeader =
    "request,group,ordno,state,planned,t0,t1,dequeued,presend,t2,t3,"
    "form,kind,user,disposition,result,reject,ahead,batch,other_clock,coarse_t0,boot,utc_offset,log\n";

void print_csv_rows(std::ostream& out, const Selection& selection);

// "sending", "queued", "rejected", "abandoned", "local", "adopted".
std::string_view name_of(journal::Disposition disposition);

}  // namespace ordergate::analyser
