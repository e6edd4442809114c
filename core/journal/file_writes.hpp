// Writing and syncing for the log and its salvage. Both throw std::system_error, which names the path.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/platform/descriptor.hpp"

namespace ordergate::journal {

// Syncs a file or a folder.
void sync_entry(const std::filesystem::path& path);

// Moves the offset past what was written, also when it throws.
void write_at(const Descriptor& file, const std::filesystem::path& path, std::string_view bytes, std::uint64_t& offset);

}  // namespace ordergate::journal
