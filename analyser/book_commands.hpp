// The commands that give the back office its rows, once their flags are parsed. Errors are thrown, as one line.
#pragma once

#include "analyser/commands.hpp"

namespace ordergate::analyser {

Status run_orders(const Options& options);
Status run_fills(const Options& options);
Status run_positions(const Options& options);
Status run_audit(const Options& options);
Status run_reconcile(const Options& options);

}  // namespace ordergate::analyser
