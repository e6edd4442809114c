// Turns what the user named as a LOG into a trace: our own log, or f9omstw's log or one of its tables.
// Everything here throws a one-line error for a file that it can't use.
#pragma once

#include <filesystem>

#include "analyser/input/trace.hpp"
#include "core/journal/reader.hpp"

namespace ordergate::analyser {

// The file itself, the log in a day's folder, or the latest log under a log_dir.
std::filesystem::path locate(const std::filesystem::path& named, std::vector<std::string>& notes);

enum class FileKind : std::uint8_t { Journal, F9Log, Other };
FileKind kind_of(const std::filesystem::path& file);

Trace load(const std::filesystem::path& named);

// These fill in a trace that has only its path.
void read_journal(Trace& trace);
void read_f9_log(Trace& trace);
void read_f9_table(Trace& trace);

// Why a reader that has reached its end stopped short of the file's, if it did.
std::optional<std::string> note_on_end(const journal::Reader& reader);

}  // namespace ordergate::analyser
