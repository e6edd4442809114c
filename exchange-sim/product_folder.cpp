#include "exchange-sim/product_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/platform/descriptor.hpp"
#include "core/protocol/tmp/values.hpp"
#include "exchange-sim/product_records.hpp"

namespace ordergate::sim {
namespace {

struct File {
  std::string path;
  std::string_view content;

  std::string draft() const { return path + ".tmp"; }
  std::string ready() const { return path + ".ready"; }
};

// The files are public, and the gateway may run as another user.
void write_file(const std::string& path, std::string_view content) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  if (!file) throw_errno("cannot write " + path);
  while (!content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    if (written < 0) throw_errno("cannot write " + path);
    content.remove_prefix(static_cast<std::size_t>(written));
  }
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw_errno("cannot remove " + path);
}

// All are drafted first, so that a full disk leaves the old files as they were. The old `.ready` files go before any
// file changes, so that old and new files are never ready together.
void publish(std::span<const File> files) {
  for (const File& file : files) write_file(file.draft(), file.content);
  for (const File& file : files) remove_file(file.ready());
  for (const File& file : files) {
    if (std::rename(file.draft().c_str(), file.path.c_str()) != 0) throw_errno("cannot replace " + file.path);
    write_file(file.ready(), "");
  }
}

// Files that stayed would go on listing contracts that have ended.
void withdraw(std::span<const File> files) {
  for (const File& file : files) remove_file(file.ready());
  for (const File& file : files) remove_file(file.path);
}

}  // namespace

bool write_product_files(const std::filesystem::path& folder, std::span<const Instrument> instruments,
                         TradingSession session, Date trade_date) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot create the product_files folder " + folder.string());

  bool listed = false;
  for (const Market market : {Market::Futures, Market::Options}) {
    if (std::ranges::count(instruments, market, &Instrument::market) == 0) continue;
    const ProductRecords records = product_records(instruments, market, session, trade_date);
    const std::string suffix = "." + std::to_string(tmp::system_type(market, session));
    // P08 is last, so a reader who waits for it finds the other two.
    const std::array files{File{folder / ("P09" + suffix), records.p09}, File{folder / ("P11" + suffix), records.p11},
                           File{folder / ("P08" + suffix), records.p08}};
    if (records.p08.empty()) {
      withdraw(files);
    } else {
      publish(files);
      listed = true;
    }
  }
  return listed;
}

}  // namespace ordergate::sim
