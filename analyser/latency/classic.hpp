// The tables of f9omstw's analyser, character for character, for the scripts and the eyes that are used to them.
#pragma once

#include <filesystem>
#include <iosfwd>

#include "analyser/input/selection.hpp"

namespace ordergate::analyser {

// Prints the summary of each form and each group. Given a folder, also writes each one's table of requests there.
void print_classic(std::ostream& out, const Selection& selection, const std::filesystem::path& folder);

// "LOG.FORM.GROUP", with whatever is unsafe in a file's name as %XX.
std::string file_stem(const Trace& trace, std::string_view form, std::string_view group);

}  // namespace ordergate::analyser
