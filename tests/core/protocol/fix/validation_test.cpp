// What a session does with a message that is wrong: it ignores it, rejects it, or ends.
#include "tests/core/protocol/fix/session_fixture.hpp"

namespace ordergate::fix {
namespace {

using test::with_check_sum;
using test::with_soh;

const std::string kRestOfHeader = "49=DEMO|56=ORDERGATE|34=2|52=20270104-01:00:00|";
const std::string kBody = "35=1|" + kRestOfHeader + "112=garbled|";
const std::string kLength = "9=" + std::to_string(kBody.size()) + '|';

class FixValidation : public FixSession {
 protected:
  // Each of these begins with a session of its own.
  void expect_ignored(const std::string& bytes) {
    SCOPED_TRACE(test::with_bars(bytes));
    SetUp();
    acceptor().receive(bytes);
    send(2, order("a"));
    EXPECT_EQ(taken(), "a");
    EXPECT_TRUE(hears({}));
  }

  void expect_frame_rejected(const std::string& frame, const std::string& reject) {
    SCOPED_TRACE(test::with_bars(frame));
    SetUp();
    acceptor().receive(frame);
    send(3, order("z"));
    EXPECT_TRUE(hears({"45=2|" + reject}));
    EXPECT_EQ(taken(), "z") << "it is counted, but not carried out";
  }

  void expect_rejected(const std::string& fields, const std::string& reject) {
    expect_frame_rejected(message(2, fields), reject);
  }

  void expect_fatal(const std::string& frame, const std::string& reject) {
    SCOPED_TRACE(test::with_bars(frame));
    SetUp();
    acceptor().receive(frame);
    EXPECT_TRUE(hears({"35=3|45=2|" + reject, "35=5"}));
    EXPECT_EQ(expected(), 3U);
    EXPECT_EQ(taken(), "");
    EXPECT_TRUE(ended());
  }

  void expect_taken(const std::string& frame) {
    SCOPED_TRACE(test::with_bars(frame));
    SetUp();
    acceptor().receive(frame);
    EXPECT_TRUE(hears({}));
    EXPECT_EQ(taken(), "a");
  }
};

// Case 2d, 3c
TEST_F(FixValidation, Garbage_IsIgnored) {
  expect_ignored("hello\r\n");
  expect_ignored(std::string(100, '\0'));
  expect_ignored(test::fix_frame(kBody).substr(0, 40));
}

// Case 2m
TEST_F(FixValidation, WrongBodyLength_IsIgnored) {
  for (const std::size_t length : {std::size_t{0}, kBody.size() - 1, kBody.size() + 1, std::size_t{5000}}) {
    expect_ignored(with_check_sum("8=FIX.4.4|9=" + std::to_string(length) + '|' + kBody));
  }
  expect_ignored(with_check_sum("8=FIX.4.4|9=|" + kBody));
}

// Case 2t
TEST_F(FixValidation, FirstThreeFieldsOutOfOrder_AreIgnored) {
  expect_ignored(with_check_sum(kLength + "8=FIX.4.4|" + kBody));
  expect_ignored(with_check_sum("8=FIX.4.4|35=0|" + kLength + kRestOfHeader));
  expect_ignored(test::fix_frame(kRestOfHeader + "35=0|"));
}

// Case 3b, 3e
TEST_F(FixValidation, WrongCheckSum_IsIgnored) {
  const std::string right = test::fix_frame(kBody);
  const std::string summed = right.substr(0, right.size() - 7);
  const std::string sum = right.substr(right.size() - 4, 3);
  for (const std::string& trailer :
       {std::string("10=256|"), "10=0" + sum + '|', "10=" + sum.substr(1) + '|', "10=" + sum, "58=x|10=" + sum + '|'}) {
    expect_ignored(summed + with_soh(trailer));
  }
}

// Case 2d, 2b
TEST_F(FixValidation, GarbledOrder_IsAskedForWhenTheNextShowsTheGap) {
  std::string damaged = message(2, order("a"));
  damaged[damaged.find("23000")] = '3';
  acceptor().receive(damaged + message(3, order("b")));
  EXPECT_TRUE(hears({"35=2|7=2"}));
  send(2, again(order("a")));
  EXPECT_EQ(taken(), "ab");
}

// Case 2f
TEST_F(FixValidation, FirstSentAfterItWasSentAgain_IsFatal) {
  expect_fatal(message(2, test::sent_before(kMorning + 1s, order("a"))), "371=122|373=10");
}

// Case 2g
TEST_F(FixValidation, PossibleDuplicateWithoutOrigSendingTime_IsRejected) {
  expect_rejected("F|43=Y|11=b|41=a", "35=3|371=122|373=1");
  send(2, "F|43=Y|11=b|41=a");
  EXPECT_TRUE(hears({"35=3|45=2|371=122|373=1"}));
  EXPECT_EQ(expected(), 4U) << "a late one was counted before";
}

// Case 2i
TEST_F(FixValidation, AnotherVersion_GetsALogout) {
  acceptor().receive(test::fix_frame(kBody, "FIX.4.2"));
  EXPECT_TRUE(hears({"35=5|58=Incorrect BeginString*"}));
}

// Case 2k
TEST_F(FixValidation, AnotherCompId_IsFatal) {
  expect_fatal(test::client_message("OTHER", 2, kMorning, order("a")), "371=49|373=9");
  expect_fatal(test::fix_frame("35=0|49=DEMO|56=ordergate|34=2|52=20270104-01:00:00|"), "371=56|373=9");
}

// Case 2n, 2o
TEST_F(FixValidation, SendingTimeOverTwoMinutesOff_IsFatal) {
  for (const int sign : {-1, 1}) {
    expect_taken(test::client_message("DEMO", 2, kMorning + sign * 120s, order("a")));
    expect_fatal(test::client_message("DEMO", 2, kMorning + sign * 120'001ms, order("a")), "371=52|373=10");
  }
  expect_fatal(test::fix_frame("35=0|49=DEMO|56=ORDERGATE|34=2|52=99990104-01:00:00|"), "373=10");
}

TEST_F(FixValidation, NoMsgSeqNum_GetsALogout) {
  send_body("35=0|49=DEMO|56=ORDERGATE|52=20270104-01:00:00|");
  EXPECT_TRUE(hears({"35=5|58=Required tag missing: 34"}));
}

// Case 2q
TEST_F(FixValidation, UndefinedMsgType_IsRejected) {
  expect_rejected("*", "35=3|372=*|373=11");
  expect_rejected("ZZ", "35=3|372=ZZ|373=11");
  expect_rejected("AEX", "35=3|372=|373=11");
}

// Case 2r
TEST_F(FixValidation, MsgTypeThatTheGatewayLacks_GetsABusinessReject) {
  expect_rejected("V|262=quotes|263=0|264=1|146=2|55=TXFA7|55=MXFA7", "35=j|372=V|380=3");
  expect_rejected("E|66=list|73=2|11=a|453=1|448=x|11=b|453=1|448=y", "35=j|372=E|380=3");
  expect_rejected("AD|568=all|569=0", "35=j|372=AD|380=3");
  expect_rejected("<|584=all|585=7", "35=3|373=11");
  expect_rejected("U7", "35=j|372=U7|380=3");
}

// Case 14a
TEST_F(FixValidation, UndefinedTag_IsRejectedUnlessItIsAUsersOwn) {
  expect_rejected(order("a") + "|999=x", "35=3|371=999|372=D|373=0");
  expect_rejected(order("a") + "|1138=1", "35=3|371=1138|373=0");
  expect_rejected(order("a") + "|0=x", "35=3|373=0");
  expect_rejected(order("a") + "|-1=x", "35=3|373=0");
  expect_rejected(order("a") + "|4294967307=x", "35=3|373=0");
  expect_taken(message(2, order("a") + "|5000=x|9999=y|20002=z"));
}

// Case 14b
TEST_F(FixValidation, MissingTag_IsRejected) {
  for (const std::string tag : {"11", "55", "54", "38", "40"}) {
    std::string fields = order("a");
    const std::size_t at = fields.find('|' + tag + '=');
    expect_rejected(fields.erase(at, fields.find('|', at + 1) - at), "35=3|373=1|371=" + tag);
  }
  expect_rejected("F|11=b", "35=3|373=1|371=41");
  expect_rejected("G|11=b|38=1", "35=3|373=1|371=41");
  expect_rejected("q|11=b", "35=3|373=1|371=530");
  expect_rejected("AF|584=a", "35=3|372=AF|373=1|371=585");
  expect_rejected("AN|724=0", "35=3|372=AN|373=1|371=710");
  expect_rejected("1", "35=3|373=1|371=112");
  expect_rejected("2|7=1", "35=3|373=1|371=16");
  expect_rejected("4|123=Y", "35=3|373=1|371=36");
  expect_frame_rejected(test::fix_frame("35=0|49=DEMO|34=2|52=20270104-01:00:00|"), "35=3|373=1|371=56");
  expect_frame_rejected(test::fix_frame("35=0|49=DEMO|56=ORDERGATE|34=2|"), "35=3|373=1|371=52");
}

// Case 14c
TEST_F(FixValidation, TagOfAnotherMessage_IsRejected) {
  expect_rejected("0|55=TXFA7", "35=3|371=55|373=2");
  expect_rejected(order("a") + "|41=b", "35=3|371=41|373=2");
  expect_rejected(order("a") + "|440=other", "35=3|371=440|373=2");
  expect_rejected("0|21=1", "35=3|371=21|373=2");
}

// Case 14d
TEST_F(FixValidation, TagWithoutAValue_IsRejected) {
  expect_rejected(order("a") + "|1=", "35=3|371=1|373=4");
  expect_rejected(order("a") + "|21=", "35=3|371=21|373=4");
  expect_rejected("", "35=3|371=35|373=4");
}

// Case 14e
TEST_F(FixValidation, ValueOutOfRange_IsRejected) {
  expect_rejected(order("a") + "|59=9", "35=3|371=59|373=5");
  expect_rejected("q|11=a|530=8", "35=3|371=530|373=5");
  for (const std::string field : {"21=4", "18=1 f", "167=FUTURE", "201=2", "528=Z", "581=5", "847=4"}) {
    expect_rejected(order("a") + '|' + field, "35=3|373=5|371=" + field.substr(0, field.find('=')));
  }
  expect_rejected(order("a") + "|453=1|448=x|452=23", "35=3|371=452|373=5");
  expect_rejected("F|11=b|41=a|40=Z", "35=3|371=40|373=5");
}

// Case 14f
TEST_F(FixValidation, ValueOfTheWrongFormat_IsRejected) {
  expect_rejected("G|11=b|41=a|38=two", "35=3|371=38|373=6");
  for (const std::string field : {"21=12", "18=12", "15=NT$", "75=20270230", "114=yes", "126=soon", "200=2027-01",
                                  "200=202713", "202=high", "453=-1", "470=TWN", "582=x", "1028=maybe"}) {
    expect_rejected(order("a") + '|' + field, "35=3|373=6|371=" + field.substr(0, field.find('=')));
  }
  expect_rejected("F|11=b|41=a|38=two", "35=3|371=38|373=6");
  expect_rejected("0|369=last", "35=3|371=369|373=6");
  expect_rejected("0|43=maybe", "35=3|371=43|373=6");
  expect_frame_rejected(test::fix_frame("35=0|49=DEMO|56=ORDERGATE|34=2|52=01:00:00|"), "35=3|371=52|373=6");
}

// Case 14g
TEST_F(FixValidation, HeaderBodyAndTrailerOutOfOrder_AreRejected) {
  expect_frame_rejected(test::fix_frame("35=1|112=x|" + kRestOfHeader), "35=3|371=49|373=14");
  expect_rejected(order("a") + "|50=desk", "35=3|371=50|373=14");
  expect_rejected("1|93=1|89=s|112=x", "35=3|371=112|373=14");
}

// Case 14h
TEST_F(FixValidation, RepeatedTag_IsRejected) {
  expect_rejected(order("a") + "|38=100", "35=3|371=38|373=13");
  expect_rejected(order("a") + "|21=1|21=2", "35=3|371=21|373=13");
  expect_rejected(order("a") + "|336=DAY|336=NIGHT", "35=3|371=336|373=13");
  expect_rejected("0|35=1", "35=3|371=35|373=13");
  expect_rejected("0|34=3", "35=3|371=34|373=13");
}

// Case 14i
TEST_F(FixValidation, WrongCountOfAGroup_IsRejected) {
  expect_rejected(order("a") + "|453=2|448=x|447=D|452=1", "35=3|371=453|373=16");
  expect_rejected(order("a") + "|453=1|448=x|448=y", "35=3|371=453|373=16");
  expect_taken(message(2, order("a") + "|453=2|448=x|447=D|452=1|448=y|447=D|452=3"));
  expect_taken(message(2, order("a") + "|453=0|21=1"));
  expect_rejected(order("a") + "|386=3|336=DAY|336=NIGHT", "35=3|371=386|373=16");
  expect_rejected(order("a") + "|386=3|336=DAY|336=NIGHT|59=0", "35=3|371=386|373=16");
  expect_rejected(order("a") + "|453=2|448=x|802=2|523=y|448=z", "35=3|371=802|373=16");
  expect_rejected(order("a") + "|78=1|79=x|539=1|524=y|804=2|545=z|80=1", "35=3|371=804|373=16");
  expect_rejected("0|627=2|628=HUB", "35=3|371=627|373=16");
  expect_taken(message(2, order("a") + "|453=2|448=x|802=2|523=y|803=1|523=z|803=4000|448=w|452=1|59=0"));
}

// Case 14j
TEST_F(FixValidation, GroupThatBeginsWithAnotherField_IsRejected) {
  expect_rejected(order("a") + "|453=1|452=1|448=x", "35=3|371=452|373=15");
  expect_rejected(order("a") + "|453=2|448=x|452=1|452=3|448=y", "35=3|371=452|373=15");
  expect_rejected(order("a") + "|448=x", "35=3|371=448|373=15");
}

// Case 14k
TEST_F(FixValidation, DelimiterInAText_IsRejected) { expect_rejected(order("a") + "|58=one|two", "35=3"); }

// Case 14m
TEST_F(FixValidation, MissingConditionalTag_GetsABusinessReject) {
  expect_rejected("D|11=a|55=TXFA7|54=1|38=1|40=2", "35=j|372=D|379=a|380=5");
  expect_rejected("q|11=a|530=1", "35=j|372=q|379=a|380=5");
}

// Case 14n, 17h
TEST_F(FixValidation, EncryptedSection_IsRejected) { expect_rejected("0|90=3|91=a|b", "35=3|371=91|373=7"); }

// Case 15
TEST_F(FixValidation, FieldsInAnyOrder_AreTaken) {
  const std::string header = "35=D|52=20270104-01:00:00|34=2|57=desk|56=ORDERGATE|49=DEMO|";
  expect_taken(test::fix_frame(header + "44=1|40=2|38=1|54=1|55=X|11=a|"));
  expect_taken(test::fix_frame("35=H|20001=5|" + kRestOfHeader + "11=a|"));
}

// Case 17c
TEST_F(FixValidation, Signature_IsPassedOver) { expect_taken(message(2, order("a") + "|93=3|89=a|b")); }

// Case 17d
TEST_F(FixValidation, WrongSignatureLength_IsRejected) { expect_rejected(order("a") + "|93=9|89=a", "35=3|371=93"); }

// Case 18b
TEST_F(FixValidation, ThirdPartyAddress_IsRejected) {
  expect_rejected("H|115=FUND|11=a", "35=3|371=115|373=9");
  expect_rejected("H|128=BROKER|11=a", "35=3|371=128|373=9");
}

}  // namespace
}  // namespace ordergate::fix
