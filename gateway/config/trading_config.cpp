// Puts the reference data together from the configuration and the files that it names.
#include <fmt/core.h>
#include <sys/stat.h>

#include "gateway/config/product_folder.hpp"
#include "gateway/config/trading_reader.hpp"

namespace ordergate::gateway {
namespace {

Verifiers read_verifiers(const Setting& users) {
  Verifiers verifiers;
  for (const Setting& item : users.items()) {
    item.with_keys({"name", "verifier", "roles", "accounts", "cancel_on_disconnect", "risk"});
    const std::string name = item["name"].text();
    if (!is_valid_user_name(name)) item["name"].fail(kNameRule);
    const auto verifier = native::Verifier::parse(item["verifier"].text());
    if (!verifier) item["verifier"].fail(fmt::format("must be what `oms-gateway passwd {}` prints", name));
    if (!verifiers.emplace(name, *verifier).second) item["name"].fail("is listed twice");
  }
  if (verifiers.empty() || verifiers.size() > ReferenceData::kMaxListed) {
    users.fail(fmt::format("must list 1 to {} items", ReferenceData::kMaxListed));
  }
  return verifiers;
}

// Their times are taken before they are read, so that one which is replaced meanwhile is read again.
std::vector<SourceFile> files_of(const TradingReader& reader) {
  std::vector<SourceFile> files;
  if (const Setting folder = reader.root["product_files"]; folder.present()) {
    if (folder.text().empty()) folder.fail("is empty, but must name a folder");
    files = ProductFolder::files_in(folder.text());
  }
  for (const std::string_view key : {"instruments_file", "accounts_file"}) {
    if (reader.root[key].present()) files.push_back(SourceFile::at(reader.path_of(reader.root[key])));
  }
  return files;
}

}  // namespace

SourceFile SourceFile::at(const std::filesystem::path& path, std::optional<ExchangeSystem> system) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {path, system};
  return {path, system, WallTime(std::chrono::seconds(status.st_mtim.tv_sec) + Nanos(status.st_mtim.tv_nsec))};
}

std::filesystem::path TradingReader::path_of(const Setting& file) const {
  if (file.text().empty()) file.fail("is empty, but must name a CSV file");
  return std::filesystem::path(config.source.path).parent_path() / file.text();
}

void TradingReader::for_each_item(std::string_view list, const std::vector<std::string_view>& keys, LimitLevel level,
                                  const std::function<void(const Setting&)>& visit) const {
  for (const Setting& item : root[list].items()) visit(item.with_keys(keys));
  const Setting file = root[std::string(list) + "_file"];
  if (!file.present()) return;
  const std::vector<std::string> names = columns_with_limits(keys, level);
  Setting::for_each_row(path_of(file), std::vector<std::string_view>(names.begin(), names.end()), visit);
}

TradingConfig read_trading_config(const Setting& root, const Config& config, WallTime now) {
  TradingConfig trading{.verifiers = read_verifiers(root["users"])};
  TradingReader reader{root, config, now, trading};
  trading.files = files_of(reader);
  reader.reference.limits.defaults = read_limits(root["risk"], LimitLevel::Defaults);
  try {
    read_instruments(reader);
    read_accounts(reader);
    read_users(reader);
    read_fix_sessions(reader);
    trading.reference = std::make_shared<const ReferenceData>(std::move(reader.reference));
  } catch (const std::runtime_error& error) {
    if (trading.files.empty()) throw;
    trading.fault = error.what();
    trading.positions.clear();
    trading.warnings.clear();
  }
  return trading;
}

bool is_valid_user_name(std::string_view name) {
  const std::string allowed = std::string(OrderNumber::kDigits) + "._-@";
  return !name.empty() && name.size() <= 32 && name.find_first_not_of(allowed) == std::string_view::npos;
}

}  // namespace ordergate::gateway
