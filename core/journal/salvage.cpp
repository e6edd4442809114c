#include "core/journal/salvage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <random>

#include "core/base/text.hpp"
#include "core/journal/log_file.hpp"
#include "core/journal/reader.hpp"
#include "core/journal/ring.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;

// The offsets from `from` up to, but not including, `to`.
struct Span {
  std::size_t from = 0;
  std::size_t to = 0;
};

// A log in memory, with every single wrong bit put right.
struct Image {
  std::string bytes;
  FileHeader header;
  bool header_rebuilt = false;
  std::size_t repaired_bits = 0;
  std::vector<Span> gaps;                        // unreadable bytes that have whole records after them
  std::size_t records_end = sizeof(FileHeader);  // any bytes after this are a torn tail
  std::size_t steps_end = sizeof(FileHeader);    // of the whole steps before the first gap
  bool running = false;                          // those steps leave a run without its Stop
};

void flip(char* bytes, std::size_t bit) { bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8)); }

// The one bit of `summed` whose flip changes its checksum by `difference`. A CRC is linear, so that change depends only
// on how far the bit is from the end. At these lengths CRC-32C never takes two wrong bits for one.
std::optional<std::size_t> bit_that_explains(std::uint32_t difference, std::string_view summed) {
  constexpr std::uint32_t kReflectedPolynomial = 0x82F6'3B78;
  std::uint32_t change = 1;
  for (std::size_t bit = summed.size() * 8; bit-- > 0;) {
    change = (change >> 1U) ^ ((change & 1U) != 0 ? kReflectedPolynomial : 0);
    if (change == difference) return bit;
  }
  return std::nullopt;
}

// Repairs the record at the front of `rest` if one wrong bit is all that ails it. Otherwise it changes nothing.
bool repair_record(std::span<char> rest) {
  if (rest.size() < sizeof(RecordHeader)) return false;
  const std::string_view view(rest.data(), rest.size());
  const auto cured_by = [&](std::size_t bit) {
    flip(rest.data(), bit);
    if (decode(view)) return true;
    flip(rest.data(), bit);
    return false;
  };
  // A wrong size changes which bytes are summed, so the bits of the record's header are tried one by one.
  for (std::size_t bit = 0; bit < sizeof(RecordHeader) * 8; ++bit) {
    if (cured_by(bit)) return true;
  }
  const auto header = fields_from<RecordHeader>(view);
  if (header.size_bytes < sizeof header || header.size_bytes > std::min(view.size(), kMaxRecordBytes)) return false;
  const std::string_view summed = view.substr(sizeof header.crc, header.size_bytes - sizeof header.crc);
  const auto bit = bit_that_explains(crc32c(summed) ^ header.crc, summed);
  return bit && cured_by(sizeof header.crc * 8 + *bit);
}

void set_header(Image& image, FileHeader header) {
  header.crc = header.expected_crc();
  image.header = header;
  image.bytes.replace(0, sizeof header, bytes_of(header));
}

void mend_header(Image& image, std::uint32_t trading_day) {
  const auto is_sound = [&] {
    image.header = fields_from<FileHeader>(image.bytes);
    return image.header.magic == FileHeader{}.magic && image.header.crc == image.header.expected_crc();
  };
  if (image.bytes.size() < sizeof(FileHeader)) image.bytes.resize(sizeof(FileHeader));
  if (is_sound()) return;
  for (std::size_t bit = 0; bit < sizeof(FileHeader) * 8; ++bit) {
    flip(image.bytes.data(), bit);
    if (is_sound()) {
      ++image.repaired_bits;
      return;
    }
    flip(image.bytes.data(), bit);
  }
  // The id is kept, because it may be intact and then still names the journal ring.
  set_header(image, {.trading_day = trading_day, .file_id = fields_from<FileHeader>(image.bytes).file_id});
  image.header_rebuilt = true;
}

void mend_records(Image& image) {
  const std::string_view bytes = image.bytes;
  bool marks_commits = false;
  bool running = false;
  for (std::size_t at = sizeof(FileHeader); at < bytes.size();) {
    const auto record = decode(bytes.substr(at));
    if (!record) {
      // A repair is tried only where a record must start. Tried at every offset, it would make records out of noise.
      if (at == image.records_end && repair_record(std::span(image.bytes).subspan(at))) {
        ++image.repaired_bits;
      } else {
        ++at;
      }
      continue;
    }
    if (at != image.records_end) image.gaps.push_back({image.records_end, at});
    at += record->size_bytes;
    image.records_end = at;
    if (record->type == RecordType::Start) marks_commits = (record->as<Start>().flags & Start::kMarksCommits) != 0;
    if (record->type == RecordType::Start || record->type == RecordType::Stop) running = record->type == Start::kType;
    if (image.gaps.empty() && (record->type == RecordType::Commit || !marks_commits)) {
      image.steps_end = at;
      image.running = running;
    }
  }
  // A file with neither a header nor a record has lost everything, which no cut-off write explains.
  if (image.header_rebuilt && image.records_end == sizeof(FileHeader)) {
    image.gaps.push_back({image.records_end, bytes.size()});
    image.records_end = bytes.size();
  }
}

// Calls visit(record, offset) for each readable record from an offset on, which is not after the first gap.
template <class Visit>
void for_each_record(const Image& image, std::size_t at, const Visit& visit) {
  for (auto gap = image.gaps.begin(); at < image.records_end;) {
    if (gap != image.gaps.end() && at == gap->from) {
      at = gap++->to;
      continue;
    }
    const Record record = decode_checked(std::string_view(image.bytes).substr(at));
    visit(record, at);
    at += record.size_bytes;
  }
}

// The last gap may have held a Lease. This one covers the order numbers that such a Lease could have allowed.
std::optional<Lease> lease_for_the_gap(const Image& image) {
  const Span gap = image.gaps.back();
  std::optional<Lease> latest;
  std::size_t block = 0;
  bool renewed = false;
  for_each_record(image, sizeof(FileHeader), [&](const Record& record, std::size_t offset) {
    if (record.type == RecordType::Lease) {
      latest = record.as<Lease>();
      block = latest->end_rank - latest->first_rank;
      renewed = offset >= gap.to;
    } else if (record.type == RecordType::Request) {
      const auto request = record.as<Request>();
      const bool took_a_number = request.order == request.serial && (request.flags & Request::kOwnNumber) == 0 &&
                                 request.disposition != Disposition::Adopted &&
                                 OrderNumber::parse(request.order_number.view());
      if (!took_a_number) return;
      const std::uint32_t rank = request.order_number.rank();
      if (!latest || rank < latest->first_rank || rank >= latest->end_rank) latest = Lease{rank, rank + 1};
    }
  });
  if (!latest || renewed) return std::nullopt;
  // The Request of an order is longer than this, which bounds the number of orders that the gap can have held.
  const std::size_t unread_orders = (gap.to - gap.from) / offsetof(Request, order_number);
  latest->end_rank = static_cast<std::uint32_t>(
      std::min<std::size_t>(latest->end_rank + std::max(block, unread_orders), OrderNumber::kCount));
  return latest;
}

std::string describe_halt(const Control& halt, std::string_view text) {
  const auto [by, user] = cut(text, '\t');
  std::string target = "everything";
  if (halt.scope == Scope::User) target = "user " + escaped(user);
  if (halt.scope == Scope::Account) target = fmt::format("account {}", raw(halt.account));
  return fmt::format("  halt of {}, by {}\n", target, escaped(by));
}

// The records that follow the whole steps in the new log. It adds what became of the old ones to the report.
std::string new_ending(const Image& image, std::string& report) {
  std::string kept;
  std::string halts;
  std::map<RecordType, std::size_t> kept_count;
  std::size_t dropped = 0;
  std::size_t resumes = 0;
  for_each_record(image, image.steps_end, [&](const Record& record, std::size_t offset) {
    const Action action = record.type == RecordType::Control ? record.as<Control>().action : Action{};
    if (action == Action::Halt) halts += describe_halt(record.as<Control>(), record.text);
    if (action == Action::Resume) ++resumes;
    if (action == Action::Halt || record.type == RecordType::Position || record.type == RecordType::Lease) {
      kept.append(image.bytes, offset, record.size_bytes);
      ++kept_count[record.type];
    } else if (record.type != RecordType::Commit) {
      ++dropped;
    }
  });
  report += fmt::format("Kept: everything before offset {}.\n", image.steps_end);
  report += fmt::format("Kept from after it: opening positions {}, leases of order numbers {}, halts {}.\n{}",
                        kept_count[RecordType::Position], kept_count[RecordType::Lease],
                        kept_count[RecordType::Control], halts);
  report += fmt::format("Not kept from after it: readable records {}, of which resumes {}.\n", dropped, resumes);

  // The next start takes a run with neither a Stop nor a ring for a power cut.
  const Stamp now = monotonic_now();
  Batch before;
  if (!image.running)
    before.add(Start{.at = now, .wall = wall_now(), .boot = boot_id(), .flags = Start::kMarksCommits});
  Batch after;
  if (const auto lease = lease_for_the_gap(image)) after.add(*lease);
  after.add(Control{.at = now, .action = Action::Halt, .scope = Scope::Everything}, "(salvage)\t").commit();
  return before.bytes() + kept + after.bytes();
}

std::string describe_dropped_fills(const Image& image) {
  struct Fills {
    OrderNumber number;
    std::int64_t lots = 0;
  };
  std::map<Serial, Fills> by_order;
  for_each_record(image, image.steps_end, [&](const Record& record, std::size_t) {
    if (record.type != RecordType::Event) return;
    const oms::Outcome outcome = record.as<Event>().outcome;
    if (!outcome.fill_qty) return;
    by_order[outcome.order].number = outcome.order_number;
    by_order[outcome.order].lots += outcome.fill_qty.lots;
  });
  if (by_order.empty()) return "No readable fill was left out.\n";

  // A change that was taken carries its order's terms, so it serves when the order's own Request is unreadable.
  std::map<std::pair<AccountId, std::string>, std::int64_t> net;
  for_each_record(image, sizeof(FileHeader), [&](const Record& record, std::size_t) {
    if (record.type != RecordType::Request) return;
    const auto request = record.as<Request>();
    if (request.disposition == Disposition::Rejected || request.disposition == Disposition::Abandoned) return;
    if (const auto fills = by_order.extract(request.order)) {
      const std::int64_t lots = fills.mapped().lots;
      net[{request.terms.account, escaped(record.text)}] += request.terms.side == Side::Buy ? lots : -lots;
    }
  });
  std::string text = "Net lots of the readable fills that were not kept:\n";
  for (const auto& [pair, lots] : net)
    text += fmt::format("  account {} {} {:+}\n", raw(pair.first), pair.second, lots);
  for (const auto& [order, fills] : by_order) {
    text += fmt::format("  order {} traded {}, but its account, symbol and side are unreadable\n",
                        escaped(fills.number.view()), fills.lots);
  }
  return text;
}

// Leaves in the image a log of what is safe to keep, and returns the report.
std::string cut_at_the_damage(Image& image, const fs::path& ring_dir) {
  constexpr std::size_t kMostGapsListed = 20;
  std::string report;
  for (const Span& gap : std::span(image.gaps).first(std::min(image.gaps.size(), kMostGapsListed))) {
    report += fmt::format("Unreadable: {} bytes at offset {}.\n", gap.to - gap.from, gap.from);
  }
  if (image.gaps.size() > kMostGapsListed) report += fmt::format("Unreadable: {} places in all.\n", image.gaps.size());

  const fs::path ring = Ring::path_for(ring_dir, image.header.file_id);
  const std::optional<std::string> from_ring = Ring::salvage(ring, image.header.file_id, image.records_end);
  if (from_ring) {
    report += fmt::format("The journal ring {} was read too, and is no longer needed.\n", ring.string());
  } else if (image.bytes.size() > image.records_end) {
    report += fmt::format("Unreadable: the last {} bytes.\n", image.bytes.size() - image.records_end);
  }
  image.bytes.replace(image.records_end, std::string::npos, from_ring.value_or(""));
  image.records_end = image.bytes.size();

  const std::string ending = new_ending(image, report);
  report += describe_dropped_fills(image);
  image.bytes.replace(image.steps_end, std::string::npos, ending);
  // A ring's offsets don't fit the new file. Under a new id, no start joins the two.
  std::random_device random;
  set_header(image, {.trading_day = image.header.trading_day,
                     .file_id = std::uniform_int_distribution<std::uint64_t>(1)(random)});
  return report +
         "The unreadable bytes may have held other fills, opening positions or halts.\n"
         "Everything is halted, by (salvage), and the next start proceeds as after a power cut. The exchange's replay\n"
         "brings back the orders and fills of the present trading day, but not those of an earlier one.\n"
         "Start the gateway. Then, as a risk admin, check `positions` against the exchange's, correct them with\n"
         "`position ACCOUNT SYMBOL LOTS`, check the halts in `status`, and `resume`.\n";
}

std::string read_whole_file(const fs::path& log) {
  const Descriptor file = open_file(log, O_RDONLY);
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) throw_errno("cannot read " + log.string());
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  for (std::size_t at = 0; at < bytes.size();) {
    const ssize_t count = ::read(file.get(), bytes.data() + at, bytes.size() - at);
    if (count < 0) throw_errno(fmt::format("cannot read {} at offset {}", log.string(), at));
    if (count == 0) throw std::runtime_error(log.string() + " changed while it was read");
    at += static_cast<std::size_t>(count);
  }
  return bytes;
}

void write_new_file(const fs::path& path, std::string_view bytes) {
  const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_EXCL);
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0) throw_errno("cannot write " + path.string());
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  if (::fsync(file.get()) != 0) throw_errno("cannot sync " + path.string());
}

// Returns the original's new name. It is linked and not moved, because a gateway that finds no log starts a new one.
fs::path replace_log(const fs::path& log, std::string_view bytes) {
  const auto sync_folder = [&] {
    if (::fsync(open_file(log.parent_path(), O_RDONLY).get()) != 0) throw_errno("cannot sync the folder of the log");
  };
  const fs::path draft = log.string() + ".new";
  fs::path original = log.string() + ".damaged";
  fs::remove(draft);
  try {
    write_new_file(draft, bytes);
    for (int count = 2; ::link(log.c_str(), original.c_str()) != 0; ++count) {
      if (errno != EEXIST) throw_errno("cannot keep the original as " + original.string());
      original = fmt::format("{}.damaged.{}", log.string(), count);
    }
    sync_folder();
    fs::rename(draft, log);
  } catch (const std::system_error&) {
    ::unlink(draft.c_str());
    throw;
  }
  sync_folder();
  return original;
}

// The log must be in its place, because that tells which log_dir to lock and which day it is.
std::pair<fs::path, std::uint32_t> find_log(const fs::path& log_or_folder) {
  const fs::path log =
      absolute(is_directory(log_or_folder) ? log_or_folder / kFileName : log_or_folder).lexically_normal();
  const std::string folder = log.parent_path().filename();
  const auto day = parse_integer<std::uint32_t>(folder);
  if (log.filename() != kFileName || folder.size() != 8 || !day) {
    throw std::runtime_error(fmt::format("{} is not a day's log; give LOG_DIR/yyyymmdd/{}, or its folder",
                                         log_or_folder.string(), kFileName));
  }
  struct stat status{};
  if (::stat(log.c_str(), &status) != 0) throw_errno("cannot open " + log.string());
  if (status.st_uid != ::geteuid()) {
    throw std::runtime_error(
        fmt::format("{} belongs to user id {}; run this as that user, or the gateway could not "
                    "read the new log",
                    log.string(), status.st_uid));
  }
  return {log, *day};
}

}  // namespace

std::string salvage(const fs::path& log_or_folder, const fs::path& ring_dir) {
  const auto [log, trading_day] = find_log(log_or_folder);
  const fs::path log_dir = log.parent_path().parent_path();
  const Descriptor lock = lock_log_dir(log_dir);
  Image image{read_whole_file(log)};
  mend_header(image, trading_day);
  if (image.header.version > kFormatVersion) {
    throw std::runtime_error(fmt::format("{} has log format {}, but this release reads up to {}; use a later one",
                                         log.string(), image.header.version, kFormatVersion));
  }
  mend_records(image);

  std::string report;
  if (image.repaired_bits != 0) report += fmt::format("Wrong bits repaired: {}.\n", image.repaired_bits);
  if (image.header_rebuilt) report += "The file header was unreadable, and is made anew.\n";
  const bool changed = !report.empty() || !image.gaps.empty();
  if (!image.gaps.empty()) {
    report += cut_at_the_damage(image, ring_dir);
  } else if (image.steps_end < image.bytes.size()) {
    report += fmt::format(
        "The last {} bytes are an incomplete step, as a kill or a power cut leaves. The next start cuts them off.\n",
        image.bytes.size() - image.steps_end);
  } else if (changed) {
    report += "No record of the file is lost.\n";
  }
  if (!changed) return fmt::format("{} is sound, and is left as it is.\n{}", log.string(), report);

  if (const fs::path latest = logs_in(log_dir).back(); latest != log) {
    report += fmt::format("The gateway goes on from the later log {}, so nothing here affects it.\n", latest.string());
  }
  const fs::path original = replace_log(log, image.bytes);
  return fmt::format("Salvaged {}. The original is kept as {}.\n{}", log.string(), original.string(), report);
}

}  // namespace ordergate::journal
