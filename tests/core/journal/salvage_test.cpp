// What salvage makes of a log with wrong bits and with worse damage, and how a start refuses such a log.
#include "core/journal/salvage.hpp"

#include <gmock/gmock.h>

#include "core/journal/reference_records.hpp"
#include "core/journal/ring.hpp"
#include "tests/core/journal/scratch_log.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;
using test::read_file;
using test::write_file;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

struct Unknown {
  static constexpr auto kType = RecordType{200};
  std::uint64_t value = 7;
};

constexpr Control kHalt{.account = AccountId{11}, .action = Action::Halt, .scope = Scope::Account};
constexpr Control kResume{.account = AccountId{11}, .action = Action::Resume, .scope = Scope::Account};

Request order(std::uint32_t serial, std::uint32_t account, Side side, std::uint32_t rank = 0) {
  return {.terms = {.account = AccountId{account}, .side = side},
          .serial = Serial{serial},
          .order = Serial{serial},
          .order_number = OrderNumber::from_rank(rank),
          .kind = RequestKind::New,
          .disposition = Disposition::Sending};
}

Event fill(std::uint32_t order, std::uint16_t lots) {
  return {.outcome = {.order = Serial{order}, .fill_qty = Qty{lots}, .order_number = OrderNumber::from_rank(order)}};
}

// Two runs, both stopped cleanly.
Batch small_day() {
  Batch batch;
  batch.add(numbered(1), "TXFA7").add(kMarkingStart).add(Lease{0, 100}).commit();
  batch.add(Unknown{}).add(kHalt, "risk\t").commit().add(Stop{}).commit();
  batch.add(kMarkingStart).add(numbered(2)).commit();
  batch.add(kResume, "risk\t").add(Unknown{}).add(Lease{50, 150}).commit().add(Stop{}).commit();
  return batch;
}

// The bytes of each record.
std::vector<std::string> records_of(std::string_view log) {
  std::vector<std::string> records;
  for (log.remove_prefix(sizeof(FileHeader)); const auto record = decode(log);) {
    records.emplace_back(log.substr(0, record->size_bytes));
    log.remove_prefix(record->size_bytes);
  }
  return records;
}

std::string flipped(std::string bytes, std::size_t bit) {
  bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
  return bytes;
}

std::string ruined(std::string bytes, std::size_t offset) { return bytes.replace(offset, 4, "ruin"); }

struct DamagedLog : ScratchLog {
  explicit DamagedLog(const Batch& records) : ScratchLog(records) {}

  std::string salvage_as(const std::string& bytes) const {
    fs::remove(path);
    write_file(path, bytes);
    return salvage(path, folder.path());
  }

  // The log begins with `before`, and the record after that is ruined.
  std::string salvage_ruined_after(const Batch& before) const {
    return salvage_as(ruined(sound, sizeof(FileHeader) + before.bytes().size()));
  }

  Lease last_lease() const {
    Lease lease;
    for (Reader reader(path); const auto record = reader.next();) {
      if (record->type == Lease::kType) lease = record->as<Lease>();
    }
    return lease;
  }

  std::string sound = read_file(path);
  std::string original = path.string() + ".damaged";
};

TEST(Salvage, EverySingleWrongBit_IsRepairedToTheOriginalBytes) {
  DamagedLog log(small_day());
  for (std::size_t bit = 0; bit < log.sound.size() * 8; ++bit) {
    const std::string damaged = flipped(log.sound, bit);
    ASSERT_THAT(log.salvage_as(damaged), HasSubstr("Wrong bits repaired: 1.\nNo record of the file is lost")) << bit;
    ASSERT_EQ(read_file(log.path), log.sound) << bit;
    ASSERT_EQ(read_file(log.original), damaged) << bit;
    fs::remove(log.original);
  }
}

TEST(Salvage, OneWrongBitInTheHeaderAndInEachRecord_AreAllRepaired) {
  DamagedLog log(small_day().add(Limits{}, std::string(kMaxTextBytes, 'x')).commit());
  std::string damaged = flipped(log.sound, 3);
  std::size_t offset = sizeof(FileHeader);
  for (const std::string& record : records_of(log.sound)) {
    damaged = flipped(damaged, offset * 8 + record.size() * 4 + 1);
    offset += record.size();
  }
  EXPECT_THAT(log.salvage_as(damaged), HasSubstr("repaired: " + std::to_string(records_of(log.sound).size() + 1)));
  EXPECT_EQ(read_file(log.path), log.sound);
}

TEST(Salvage, TwoWrongBitsInARecord_AreNotTakenForOne) {
  DamagedLog log(small_day());
  constexpr std::size_t kFirstBit = sizeof(FileHeader) * 8;
  for (std::size_t bit = 1; bit < records_of(log.sound).front().size() * 8; ++bit) {
    EXPECT_THAT(log.salvage_as(flipped(flipped(log.sound, kFirstBit), kFirstBit + bit)),
                AllOf(HasSubstr("bytes at offset 32."), Not(HasSubstr("repaired"))));
    fs::remove(log.original);
  }
}

TEST(Salvage, WorseDamageAtEachRecord_KeepsWholeStepsAndWhatStandsAlone_AndHalts) {
  DamagedLog log(small_day());
  const std::vector<std::string> records = records_of(log.sound);
  const auto stands_alone = [](const Record& record) {
    return record.type == Position::kType || record.type == Lease::kType ||
           (record.type == Control::kType && record.as<Control>().action == Action::Halt);
  };
  std::size_t offset = sizeof(FileHeader);
  std::size_t whole = 0;  // the number of records in the whole steps so far
  for (std::size_t bad = 0; bad + 1 < records.size(); offset += records[bad++].size()) {
    SCOPED_TRACE(bad);
    if (bad == 1 || (bad > 1 && decode(records[bad - 1])->type == Commit::kType)) whole = bad;
    EXPECT_THAT(log.salvage_as(ruined(log.sound, offset)), HasSubstr("bytes at offset " + std::to_string(offset)));

    std::vector<std::string> expected;
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (i < whole || (i != bad && stands_alone(*decode(records[i])))) expected.push_back(records[i]);
    }
    std::vector<std::string> found = records_of(read_file(log.path));
    ASSERT_GE(found.size(), whole + 2);
    const Record halt = *decode(found[found.size() - 2]);
    EXPECT_EQ(std::tuple(halt.type, halt.as<Control>().action, halt.as<Control>().scope, halt.text),
              std::tuple(Control::kType, Action::Halt, Scope::Everything, "(salvage)\t"));
    // Salvage's own records are taken out: the halt, its Commit, and a Start or a Lease where one was needed.
    found.resize(found.size() - 2);
    std::erase_if(found, [&](const std::string& record) {
      const RecordType type = decode(record)->type;
      return (type == Start::kType || type == Lease::kType) && std::ranges::count(records, record) == 0;
    });
    EXPECT_EQ(found, expected);
    EXPECT_GE(log.last_lease().end_rank, 150U);

    EXPECT_THAT(salvage(log.path, log.folder.path()), EndsWith("is sound, and is left as it is.\n"));
    const LogFile::Resumption resumption = log.resume();
    EXPECT_TRUE(resumption.may_have_lost);
    EXPECT_EQ(resumption.torn_bytes, 0U);
  }
}

TEST(Salvage, OnlyLeaseIsUnreadable_OrderNumbersThatWereUsedAreStillCovered) {
  const Batch before = Batch().add(kMarkingStart).commit();
  DamagedLog log(Batch(before).add(Lease{500, 600}).commit().add(order(1, 10, Side::Buy, 507)).commit());
  log.salvage_ruined_after(before);
  EXPECT_EQ(log.last_lease().first_rank, 507U);
  EXPECT_GT(log.last_lease().end_rank, 507U);
}

TEST(Salvage, FillsAfterTheDamage_AreNettedByAccountAndSymbol) {
  const Batch before = Batch().add(kMarkingStart).add(order(1, 10, Side::Buy), "TXFA7").add(fill(1, 100)).commit();
  Batch all = before;
  all.add(order(2, 10, Side::Buy), "TXFA7").commit().add(fill(1, 5)).add(fill(2, 9)).commit();
  all.add(order(3, 10, Side::Sell), "TXFA7").add(fill(3, 2)).commit();
  all.add(order(4, 11, Side::Sell), "XJFL9").add(fill(4, 1)).add(fill(4, 3)).add(kHalt, "risk\t").commit();
  EXPECT_THAT(DamagedLog(all).salvage_ruined_after(before),
              AllOf(HasSubstr("\n  account 10 TXFA7 +3\n  account 11 XJFL9 -4\n  order 00002 traded 9, but"),
                    HasSubstr("halt of account 11, by risk\n"), HasSubstr("readable records 7,")));
}

TEST(Salvage, HaltsCloseOnlyAndOverridesAfterTheDamage_AreKeptInOrder_ButNotWhatLiftsOrCancels) {
  const Batch before = Batch().add(kMarkingStart).commit();
  Batch kept;
  kept.add(Control{.action = Action::Halt, .scope = Scope::Instrument}, "risk\tTXFA7");
  kept.add(Control{.account = AccountId{11}, .action = Action::CloseOnly, .scope = Scope::Account}, "risk\t");
  kept.add(LimitOverride{.value = 20, .account = AccountId{10}, .limit = oms::Limit::Position}, "risk\tTXFA7");
  kept.add(LimitOverride{.value = -1, .limit = oms::Limit::MessageRate, .is_user = 1}, "boss\tann");
  kept.add(LimitOverride{.limit = oms::Limit{200}}, "risk\t");
  Batch all = Batch(before).add(Unknown{}).commit().add(kept).add(kResume, "risk\t");
  DamagedLog log(all.add(Control{.action = Action::CancelAll, .scope = Scope::Product}, "risk\tTXF").commit());

  EXPECT_THAT(log.salvage_ruined_after(before),
              HasSubstr("halts 1, close-only 1, limit overrides 3.\n"
                        "  halt of symbol TXFA7, by risk\n"
                        "  close-only for account 11, by risk\n"
                        "  override of max_position for account 10 symbol TXFA7 set, by risk\n"
                        "  override of max_messages_per_second for user ann cleared, by boss\n"
                        "  override of an unknown limit for everything set, by risk\n"
                        "Not kept from after it: readable records 2, of which resumes 1.\n"));
  const std::string salvaged = read_file(log.path);
  EXPECT_THAT(salvaged.substr(sizeof(FileHeader)), testing::StartsWith(before.bytes() + kept.bytes()));
  EXPECT_EQ(records_of(salvaged).size(), 2U + 5U + 2U) << "only salvage's own halt and its Commit follow";
}

TEST(Salvage, RingOfAKilledRun_JoinsARepairedLog_AndIsReadIntoACutOne) {
  for (const bool one_bit : {true, false}) {
    DamagedLog log(Batch().add(numbered(1)).add(kMarkingStart).commit());
    const std::uint64_t id = Reader(log.path).header().file_id;
    Ring ring(Ring::path_for(log.folder.path(), id), id, log.sound.size(), kMaxRecordBytes);
    ASSERT_TRUE(ring.append(numbered(2)));
    ring.commit();
    constexpr std::size_t kStart = sizeof(FileHeader) + kNumberedBytes;
    log.salvage_as(one_bit ? flipped(log.sound, kStart * 8) : ruined(log.sound, kStart));
    EXPECT_EQ(log.resume().may_have_lost, !one_bit);
    EXPECT_THAT(log.visited, ElementsAre(1, 2));
  }
}

TEST(Salvage, RuinedHeader_IsMadeAnew_AndNoRecordIsLost) {
  DamagedLog log(small_day());
  EXPECT_THAT(log.salvage_as(ruined(ruined(log.sound, 0), 12)), HasSubstr("header was unreadable"));
  EXPECT_EQ(read_file(log.path), log.sound);
}

TEST(Salvage, FileWithNothingReadable_BecomesALogThatHalts) {
  for (const std::string& bytes : {std::string(), std::string(5000, '\0')}) {
    DamagedLog log({});
    EXPECT_THAT(log.salvage_as(bytes), HasSubstr("Everything is halted"));
    EXPECT_THAT(read_file(log.path), HasSubstr("(salvage)"));
    EXPECT_TRUE(log.resume().may_have_lost);
  }
}

TEST(Salvage, SoundOrMerelyTornLog_IsLeftAlone) {
  DamagedLog log(small_day());
  for (std::size_t size = sizeof(FileHeader); size <= log.sound.size(); ++size) {
    EXPECT_THAT(log.salvage_as(log.sound.substr(0, size)), HasSubstr("is sound"));
    EXPECT_EQ(read_file(log.path), log.sound.substr(0, size));
  }
  EXPECT_FALSE(fs::exists(log.original));
}

TEST(Salvage, EarlierOriginal_IsNotOverwritten_AndTheNewLogIsPrivate) {
  DamagedLog log(small_day());
  write_file(log.path.string() + ".new", "left by a salvage that was killed");
  log.salvage_as(flipped(log.sound, 300));
  EXPECT_THAT(log.salvage_as(flipped(log.sound, 400)), HasSubstr("kept as " + log.original + ".2."));
  EXPECT_EQ(read_file(log.original), flipped(log.sound, 300));
  EXPECT_EQ(read_file(log.original + ".2"), flipped(log.sound, 400));
  EXPECT_EQ(fs::status(log.path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_FALSE(fs::exists(log.path.string() + ".new"));
}

TEST(Salvage, OtherFileOrLaterFormat_IsRefused) {
  DamagedLog log({});
  EXPECT_THAT([&] { salvage(log.original, {}); }, ThrowsMessage<std::runtime_error>(HasSubstr("is not a day's log")));
  FileHeader later{.version = kFormatVersion + 1};
  later.crc = later.expected_crc();
  const std::string bytes = flipped(std::string(bytes_of(later)), 0);
  EXPECT_THAT([&] { log.salvage_as(bytes); }, ThrowsMessage<std::runtime_error>(HasSubstr("has log format 2")));
  EXPECT_EQ(read_file(log.path), bytes);
}

TEST(Salvage, RefusalAtStart_SaysWhatWouldBeLost_AndGivesTheCommand) {
  DamagedLog log(small_day());
  for (const std::size_t offset : {0U, 12U, 32U}) {
    write_file(log.path, flipped(log.sound, offset * 8));
    EXPECT_THAT([&] { LogFile(log.path, kUsualRingDir, [](const Record&) {}); },
                ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("is damaged at offset"), Not(HasSubstr("away")),
                                                        HasSubstr("positions, halts and open orders"),
                                                        EndsWith("oms-gateway salvage " + log.path.string()))));
  }
  EXPECT_THAT([&] { LogFile(log.path, "/Bob's rings", [](const Record&) {}); },
              ThrowsMessage<std::runtime_error>(EndsWith(R"( --ring-dir '/Bob'\''s rings')")));
}

}  // namespace
}  // namespace ordergate::journal
