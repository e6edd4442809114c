// The folder in which the simulator publishes its product files, named as on TAIFEX's file server: P08.20 and, once
// that is whole, P08.20.ready.
#pragma once

#include <filesystem>
#include <span>

#include "exchange-sim/instrument.hpp"

namespace ordergate::sim {

// Replaces the files of the session's two systems, and returns whether either lists anything. Creates the folder if it
// is absent. Throws std::system_error, with the path and the cause.
bool write_product_files(const std::filesystem::path& folder, std::span<const Instrument> instruments,
                         TradingSession session, Date trade_date);

}  // namespace ordergate::sim
