#include <gmock/gmock.h>

#include "client/console/burst.hpp"
#include "client/console/completion.hpp"
#include "client/console/tally.hpp"
#include "client/console/wording.hpp"
#include "core/base/fields.hpp"

namespace ordergate::console {
namespace {

using namespace std::chrono_literals;
using client::Change;
using client::NewOrder;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kNew =
    "set  TwfNew BrkId=8610|Symbol=XJFL9|PosEff=O|Pri=8000|Qty=33|Side=B|IvacNo=10|TimeInForce=R\n"
    "set TwfChg BrkId=8610|Market=f|SessionId=N|OrdNo=A0000\n";

// The requests that a script of `set` and `send` makes, starting from those templates.
std::vector<Request> requests_of(const std::string& script) {
  std::array forms{Template(Form::TwfNew), Template(Form::TwfChg)};
  std::vector<Request> requests;
  const std::string whole = std::string(kNew) + script;
  for (const std::string_view line : split(whole, '\n')) {
    const Command command = parse_command(line);
    if (const auto* set = std::get_if<Set>(&command)) forms[raw(set->form)].set(set->assignments);
    if (const auto* send = std::get_if<Send>(&command)) {
      Burst burst(*send, forms[raw(send->form)]);
      for (std::uint32_t i = 0; i < send->count; ++i) requests.push_back(burst.at(i, {}));
    }
  }
  return requests;
}

std::vector<std::string> lines_of(const std::string& script) {
  std::vector<std::string> lines;
  for (const Request& request : requests_of(script)) lines.push_back(line_for(request, {}).substr(11));
  return lines;
}

std::string error_of(const std::string& script) {
  try {
    requests_of(script);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_errors(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [script, error] : cases) EXPECT_THAT(error_of(script), HasSubstr(error)) << script;
}

TEST(Set, EveryFieldOfTwfNew_ReachesTheRequest) {
  const Request request = requests_of(
      "SET twfnew kind=N|MARKET=o|SessionId=a|OrdNo=Zz019|IvacNo=0050|IvacNoFlag=2|SubacNo=sub|Symbol=TXO|side=s|"
      "PosEff=9|Pri=-109.25|Qty=65535|TimeInForce=F|OrderSource=D|InfoSource=123|VaTimeMS=250|ClOrdId='a|b'|"
      "UsrDef=\"x y\"\nsend TwfNew")[0];
  const auto order = std::get<NewOrder>(request.message);
  const OrderTerms terms{Price::from_millionths(-109'250'000),
                         AccountId{50},
                         Qty{65535},
                         Side::Sell,
                         PriceType::Limit,
                         TimeInForce::Fok,
                         '9',
                         '2',
                         'D',
                         {{'1', '2', '3'}},
                         TradingSession::AfterHours};
  EXPECT_EQ(bytes_of(order.terms), bytes_of(terms));
  EXPECT_EQ(order.market, Market::Options);
  EXPECT_EQ(order.valid_ms, 250U);
  EXPECT_THAT((std::array{request.symbol.view(), order.order_number.view(), order.broker.view(),
                          order.sub_account.view(), order.tags.client_order_id.view(), order.tags.user_data.view()}),
              ElementsAre("TXO", "Zz019", "8610", "sub", "a|b", "x y"));
}

TEST(Set, EveryFieldOfTwfChg_ReachesTheRequest) {
  const auto change = std::get<Change>(
      requests_of("set TwfChg IniSNO=7|Pri=1.5|TimeInForce=I|ClOrdId=c|UsrDef=u\nsend TwfChg")[0].message);
  const Change expected{.price = Price::from_millionths(1'500'000),
                        .tags = {{{'c'}}, {{'u'}}},
                        .order = Serial{7},
                        .order_number = *OrderNumber::parse("A0000"),
                        .broker = *BrokerId::from("8610"),
                        .kind = RequestKind::Reprice,
                        .price_type = PriceType::Limit,
                        .time_in_force = TimeInForce::Ioc,
                        .market = Market::Futures,
                        .session = TradingSession::Day};
  EXPECT_EQ(bytes_of(change), bytes_of(expected));
}

TEST(Set, ValueThatDoesNotParseWholeOrFit_IsRefusedByName) {
  for (const std::string field :
       {"Qty=70000",     "Qty=0",           "Qty=-1",         "Qty=1.5",       "Qty=1O",
        "Pri=8,000",     "Pri=4294975296",  "Pri=1e3",        "Pri=0.0000001", "TimeInForce=Z",
        "Side=BS",       "IvacNo=10000000", "BrkId=12345678", "OrdNo=A000",    "ClOrdId=12345678901234567",
        "InfoSource=99", "VaTimeMS=-1",     "Kind=D",         "IvacNoFlag=12", "Symbol=\x1b[2J"}) {
    EXPECT_THAT(error_of("set TwfNew " + field), HasSubstr(field.substr(0, field.find('=')) + " is '")) << field;
  }
}

TEST(Set, WithOneBadField_ChangesNothing) {
  Template form(Form::TwfNew);
  form.set({{"Qty", "1"}});
  EXPECT_THROW(form.set({{"Qty", "2"}, {"Pri", "x"}}), InputError);
  EXPECT_EQ(form.text(), "TwfNew Qty=1");
}

TEST(Set, ShownTemplate_CanBeTypedBack) {
  Template form(Form::TwfNew);
  form.set({{"UsrDef", "say \"a|b\""}, {"ClOrdId", "#1"}, {"Qty", "1"}});
  Template copy(Form::TwfNew);
  copy.set(std::get<Set>(parse_command("set " + form.text())).assignments);
  EXPECT_EQ(copy.get("UsrDef"), "say \"a|b\"");
  EXPECT_EQ(copy.get("ClOrdId"), "#1");
}

TEST(Send, PriceTypes_DifferByLetterCase) {
  EXPECT_THAT(lines_of("set TwfNew Pri=\nsend TwfNew 2 |PriType=M,m"),
              ElementsAre(HasSubstr("@ market "), HasSubstr("@ protected ")));
}

TEST(Send, BlankKind_IsInferred) {
  EXPECT_THAT(lines_of("send TwfChg\nsend TwfChg 3 |Qty=0,-2,5\nsend TwfChg |Qty=0|Pri=0\nsend TwfChg |PriType=m"),
              ElementsAre("cancel OrdNo=A0000", "cancel OrdNo=A0000", "reduce Qty=-2 OrdNo=A0000",
                          "reduce Qty=5 OrdNo=A0000", "reprice @ 0 OrdNo=A0000", "reprice @ protected OrdNo=A0000"));
}

TEST(Send, ExplicitKind_LeavesOutValuesOfEarlierRequests) {
  const auto change =
      std::get<Change>(requests_of("set TwfChg Pri=8001|Qty=-1\nset TwfChg Kind=D\nsend TwfChg")[0].message);
  EXPECT_EQ(change.kind, RequestKind::Cancel);
  EXPECT_EQ(change.price, Price{});
  EXPECT_EQ(change.qty, 0);
}

TEST(Send, Typos_NeverBecomeACancel) {
  expect_errors({{"set TwfChg Qty=abc", "Qty is 'abc'"},
                 {"set TwfChg Pri=abc", "Pri is 'abc'"},
                 {"set TwfChg Qty=-0", "Qty is '-0'"},
                 {"set TwfChg Qty=65536", "Qty is '65536'"},
                 {"set TwfChg Qty=#5", "needs quotes"},
                 {"set TwfChg Qty=0 5", "unexpected '5'"},
                 {"set TwfChg Qty", "has no value"},
                 {"set TwfChg Qyt=1", "no field 'Qyt'"},
                 {"set TwfChg Qty=1|qty=0", "given twice"},
                 {"set TwfChg ClOrdId=x Qty=-1", "put | between fields"},
                 {"set TwfChg ClOrdId=x,Qty=-1", "put | between fields"},
                 {"set TwfChg ClOrdId=\"x|Qty=-1", "never closed"},
                 {"set TwfChg Kind=D|Qty=-1", "cancels the whole order"},
                 {"set TwfChg Kind=D\nset TwfChg Pri=8001", "cancels the whole order"},
                 {"set TwfChg Kind=C\nsend TwfChg", "Kind=C needs a Qty"},
                 {"set TwfChg Kind=P\nsend TwfChg", "Pri is blank"},
                 {"set TwfChg TimeInForce=I\nsend TwfChg", "only with a price"},
                 {"send TwfChg 1 Qty=-1", "the group is"},
                 {"send TwfChg 1 -1", "the group is"},
                 {"send TwfChg 3 g |Qty=-1,,-2", "empty value"},
                 {"send TwfChg 2 g |Qty=1,000", "without separators"}});
}

TEST(Send, IncompleteOrContradictoryTemplate_IsRefused) {
  expect_errors({{"set TwfNew Side=\nsend TwfNew", "Side is blank"},
                 {"set TwfNew Pri=\nsend TwfNew", "Pri is blank"},
                 {"set TwfNew PriType=M\nsend TwfNew", "takes no price"},
                 {"set TwfChg Pri=1|Qty=1\nsend TwfChg", "can't change together"},
                 {"set TwfChg OrdNo=\nsend TwfChg", "names no order"}});
}

TEST(Send, GroupNumbersFromOne_AndListsCycleSideBySide) {
  EXPECT_THAT(lines_of("send TwfNew 4 g |Side=B,S|Qty=1,2,3"),
              ElementsAre("new buy 1 XJFL9 @ 8000 TimeInForce=R IvacNo=10 ClOrdId=g:1",
                          "new sell 2 XJFL9 @ 8000 TimeInForce=R IvacNo=10 ClOrdId=g:2",
                          "new buy 3 XJFL9 @ 8000 TimeInForce=R IvacNo=10 ClOrdId=g:3",
                          "new sell 1 XJFL9 @ 8000 TimeInForce=R IvacNo=10 ClOrdId=g:4"));
}

TEST(Send, Plus_StepsOrdNoBeforeEachRequest) {
  EXPECT_THAT(lines_of("set TwfChg OrdNo=A000y\nsend TwfChg 2 d +"),
              ElementsAre("cancel OrdNo=A000z ClOrdId=d:1", "cancel OrdNo=A0010 ClOrdId=d:2"));
}

TEST(Send, WhatALaterRequestWouldBreak_IsRefusedBeforeTheFirst) {
  EXPECT_EQ(error_of("send TwfNew 99 thirteenchars"), "accepted");
  expect_errors({{"send TwfNew 100 thirteenchars", "over 16 characters"},
                 {"send TwfNew 1 g |Qty=1,70000", "Qty is '70000'"},
                 {"send TwfNew 2 g |PriType=L,M", "takes no price"},
                 {"send TwfNew 2 g |ClOrdId=a,b", "the group sets ClOrdId"},
                 {"send TwfNew 2 g +", "which is blank"},
                 {"set TwfChg IniSNO=1\nsend TwfChg 2 g +", "IniSNO names one order"},
                 {"set TwfChg OrdNo=zzzzy\nsend TwfChg 2 g +", "past zzzzz"}});
}

TEST(Grammar, Pace_TakesFractionsOfAMillisecond) {
  const auto send = std::get<Send>(parse_command("send TwfNew 20000/0.1 s1  # ten a millisecond"));
  EXPECT_EQ(send.count, 20'000U);
  EXPECT_EQ(send.interval, 100us);
  EXPECT_EQ(send.group, "s1");
}

TEST(Grammar, WrongLines_NameTheCause) {
  expect_errors({{"sned TwfNew", "unknown command 'sned'"},
                 {"send TwfOld", "must be TwfNew or TwfChg"},
                 {"send TwfNew 0", "the count is"},
                 {"send TwfNew 1O0", "the count is"},
                 {"send TwfNew 1,000", "the count is"},
                 {"send TwfNew 100000001", "the count is"},
                 {"send TwfNew 10/", "the interval"},
                 {"send TwfNew 10/5ms", "the interval"},
                 {"send TwfNew 100000000/86400000", "over a year"},
                 {"send TwfNew 10 /5", "the group is"},
                 {"send TwfNew 1 a b", "unexpected 'b'"},
                 {"batch 0", "the batch size"},
                 {"wait -1", "the time-out"},
                 {"lf z", "hexadecimal"},
                 {"quit now", "unexpected 'now'"},
                 {"# comment\rsend TwfNew", "lone CR"},
                 {std::string("l\0f\0", 4), "UTF-8"},
                 {std::string(kMaxLineBytes + 1, ' '), "bytes long"}});
}

TEST(Grammar, BomCrlfBlanksAndComments_ChangeNothing) {
  EXPECT_EQ(lines_of("\xef\xbb\xbf# title\r\n\r\n\tset TwfNew Qty = 2 | Side=S |\t# two\r\nSEND twfnew\r"),
            lines_of("set TwfNew Qty=2|Side=S\nsend TwfNew"));
}

TEST(Grammar, GatewayCommands_GoWithKeywordsInLowerCase) {
  EXPECT_EQ(std::get<Remote>(parse_command("Orders  Symbol=XJFL9 # all")).line, "orders symbol=XJFL9");
  EXPECT_EQ(std::get<Remote>(parse_command("HALT User Ann")).line, "halt user Ann");
  EXPECT_EQ(std::get<Remote>(parse_command("order A000a")).line, "order A000a");
}

TEST(Grammar, RiskAdminsCommands_KeepTheCaseOfSymbolsUsersAndOrderNumbers) {
  for (const auto& [typed, sent] : std::initializer_list<std::pair<const char*, const char*>>{
           {"CANCEL ALL # mine", "cancel all"},
           {"cancel All Account=10 Product=TXF", "cancel all account=10 product=TXF"},
           {"Halt Symbol TXFA7", "halt symbol TXFA7"},
           {"Resume Symbol TXFA7", "resume symbol TXFA7"},
           {"Close-Only Account 10", "close-only account 10"},
           {"Instruments Product=TXO state=open", "instruments product=TXO state=open"},
           {"Limit", "limit"},
           {"limit Account=10 Symbol=TXFA7 Max_Position=Clear", "limit account=10 symbol=TXFA7 max_position=clear"},
           {"limit User=Ann max_messages_per_second=5", "limit user=Ann max_messages_per_second=5"}}) {
    EXPECT_EQ(std::get<Remote>(parse_command(typed)).line, sent);
  }
  EXPECT_EQ(std::get<CancelOne>(parse_command("Cancel A000a")).order_number.view(), "A000a");
}

TEST(Grammar, MistypedCancel_IsNeverSent) {
  expect_errors({{"cancel", "the order number is missing"},
                 {"cancel A001", "'A001' is neither"},
                 {"cancel account=10", "is neither"},
                 {"cancel A0001 A0002", "unexpected 'A0002'"},
                 {"cancel all 10", "unexpected '10'"},
                 {"cancel all account= 10", "unexpected 'account='"},
                 {"cancel all acount=10", "unexpected 'acount=10'"}});
}

TEST(Address, TakesBothSpellings) {
  EXPECT_EQ(parse_address("[::1]:6601").address, "[::1]:6601");
  const client::Options options = parse_address("dn=localhost:6601|ClosedReopen=5");
  EXPECT_EQ(options.address, "localhost:6601");
  EXPECT_EQ(options.reconnect_delay, 5s);
  EXPECT_THROW(parse_address("a:1|Reopen=5"), InputError);
  EXPECT_THROW(parse_address("a:1|b:2"), InputError);
}

TEST(Completion, OffersWhatFitsThePlace) {
  EXPECT_THAT(complete("se").choices, ElementsAre("sell ", "set ", "send "));
  EXPECT_THAT(complete("send twfc").choices, ElementsAre("TwfChg "));
  EXPECT_THAT(complete("set TwfNew Qty=1|pri").choices, ElementsAre("PriType=", "Pri="));
  EXPECT_EQ(complete("set TwfNew Qty=1|pri").typed, 3U);
  EXPECT_THAT(complete("send TwfNew 1 S").choices, IsEmpty());
  EXPECT_THAT(complete("orders state=p").choices, ElementsAre("state=partly-filled "));
  EXPECT_THAT(complete("halt a").choices, ElementsAre("account "));
}

TEST(Completion, KnowsTheRiskAdminsCommands) {
  EXPECT_THAT(complete("lim").choices, ElementsAre("limits ", "limit "));
  EXPECT_THAT(complete("limit account=10 max_g").choices, ElementsAre("max_group_position="));
  EXPECT_THAT(complete("limit max_margin=c").choices, ElementsAre("max_margin=clear "));
  EXPECT_THAT(complete("limit account=").choices, IsEmpty());
  EXPECT_THAT(complete("instruments g").choices, ElementsAre("group="));
  EXPECT_THAT(complete("instruments market=").choices, ElementsAre("market=futures ", "market=options "));
  EXPECT_THAT(complete("instruments state=d").choices, ElementsAre("state=dropped "));
  EXPECT_THAT(complete("resume s").choices, ElementsAre("symbol "));
  EXPECT_THAT(complete("close-only ").choices, ElementsAre("account "));
  EXPECT_THAT(complete("cancel all account=10 p").choices, ElementsAre("product="));
  EXPECT_THAT(complete("cancel A0001 ").choices, IsEmpty());
}

TEST(Tables, ShortPages_AreAlignedTogether_AndTheCellsEscaped) {
  TableAligner aligner;
  for (const char* page : {"no\tqty\nA\t1\n", "B0000\t2\n\n", "a\tb\n\x1b\t\n"}) EXPECT_EQ(aligner.gather(page), "");
  EXPECT_EQ(aligner.rest(), "no     qty\nA      1\nB0000  2\n\na     b\n\\x1b\n");
}

TEST(Tables, LongOne_IsShownAsItComes_AndKeepsItsWidths) {
  TableAligner aligner;
  const std::string wide(TableAligner::kGatheredBytes, 'w');
  EXPECT_EQ(aligner.gather("ordno\t" + wide + '\n'), "ordno  " + wide + '\n');
  EXPECT_EQ(aligner.gather("B\t2\n"), "");
  EXPECT_EQ(aligner.rest(), "B      2\n");
}

TEST(BurstSummary, StatesCountsRateAndPercentiles) {
  BurstTally tally;
  tally.sent = 1002;
  for (int i = 1000; i > 0; --i) tally.count({}, {Stamp(500ms - i * 1us), Stamp(500ms)});
  tally.count({.reject = RejectCode::NotReceived}, {Stamp(0s), Stamp(9s)});
  EXPECT_EQ(tally.summary(),
            "sent=1002 accepted=1000 rejected=1 unanswered=1 in 0.500 s, 2000/s; "
            "round trip us: 50%=501 99%=991 99.9%=1000 max=1000");
}

}  // namespace
}  // namespace ordergate::console
