// The log's records of reference data as named values. Each takes the record's fields and its text.
#pragma once

#include "analyser/dump/entry.hpp"
#include "core/journal/reference_records.hpp"

namespace ordergate::analyser {

Entry describe(const journal::ReferenceMark& mark, std::string_view by);
Entry describe(const journal::InstrumentEntry& instrument, std::string_view text);
Entry describe(const journal::AccountEntry& account, std::string_view text);
Entry describe(const journal::UserEntry& user, std::string_view name);
Entry describe(const journal::RightEntry& right, std::string_view user);
Entry describe(const journal::FixSessionEntry& session, std::string_view text);
Entry describe(const journal::LimitsEntry& limits, std::string_view text);
Entry describe(const journal::LimitOverride& change, std::string_view text);

}  // namespace ordergate::analyser
