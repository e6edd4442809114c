// Decides what a log with unreadable places keeps, and tells the operator what it loses.
#pragma once

#include <filesystem>
#include <string>

#include "core/journal/salvage_image.hpp"

namespace ordergate::journal {

// Leaves in the image, which must have a gap, a log of what is safe to keep. Returns the report.
std::string cut_at_the_damage(Image& image, const std::filesystem::path& ring_dir);

}  // namespace ordergate::journal
