#include "tests/gateway/simulation/rig/fix_audit.hpp"

#include <cmath>
#include <set>

#include "tests/gateway/simulation/rig/audit.hpp"

namespace ordergate::simulation {
namespace {

bool is_one_of(const std::string& letter, std::string_view letters) {
  return !letter.empty() && letters.find(letter) != std::string_view::npos;
}

// The label of the request that it answers for good, if any.
std::string answered_by(const FixMessage& message) {
  if (message[150] == "I") return message[790];
  const bool answers = message[35] != "8" || is_one_of(message[150], message[41].empty() ? "08" : "45");
  return answers ? message[11] : "";
}

// Without what differs between a report and its copy.
std::string body_of(const FixMessage& report) {
  std::string text = report.text();
  text.erase(text.find("|10=")).erase(0, text.find("|37="));
  if (report[797] == "Y") text.erase(text.find("|797=Y"), 6);
  if (!report[60].empty()) text.erase(text.find("|60="), 4 + report[60].size());
  return report[11] + text;
}

class FixAuditor {
 public:
  explicit FixAuditor(World& world) : world_(world) {}

  std::string run(const FixTrader& trader, const FixTrader& drop_copy) {
    for (const FixTrader* each : {&trader, &drop_copy}) {
      breaches_ += each->breaches;
      require(each->logged_on() && !each->has_gap(), each->comp_id(), "has not caught up");
      world_.power_cuts() == 0 ? check_reports(*each) : check_fills(*each, each == &drop_copy);
    }
    check_rejects(trader);
    if (world_.power_cuts() != 0) return breaches_;
    check_answers(trader);
    check_copies(trader, drop_copy);
    return breaches_;
  }

 private:
  // An order as its reports have told it.
  struct Told {
    std::uint32_t filled = 0;
    std::uint32_t leaves = 0;
    double value = 0;
    bool ended = false;
  };

  void require(bool holds, std::string_view subject, std::string_view breach) {
    if (!holds) breaches_.append(subject).append(" ").append(breach) += '\n';
  }

  void check_answers(const FixTrader& trader) {
    std::multiset<std::string> answered;
    for (const FixMessage& message : trader.delivered) {
      answered.insert(answered_by(message));
      // An order that never left the queue is answered by its cancellation.
      const std::string order = message[message[41].empty() ? 11 : 41];
      if (message[150] == "4" && !answered.contains(order)) answered.insert(order);
    }
    for (const FixTrader::Sent& sent : trader.sent) {
      if (!is_one_of(sent.fields.substr(0, 1), "DFGHq")) continue;
      const FixMessage request(test::fix_frame("35=" + sent.fields + '|'));
      const std::size_t answers = answered.count(request[request[35] == "H" ? 790 : 11]);
      require(answers == 1, sent.fields, "has " + std::to_string(answers) + " answers");
    }
  }

  void check_reports(const FixTrader& client) {
    std::set<std::string> exec_ids;
    std::map<std::string, Told> orders;
    for (const FixMessage& report : client.delivered) {
      if (report[35] != "8") continue;
      require(report[150] == "I" ? report[17] == "0" : exec_ids.insert(report[17]).second, report.text(),
              "has a wrong or repeated ExecID");
      if (report[37] != "NONE") check_report(report, orders[report[37]]);
    }
    for (const auto& [number, told] : orders) {
      const sim::Order* found = at_exchange(number);
      const sim::Order truth = found != nullptr ? *found : sim::Order{};
      require(told.filled == truth.filled.lots && told.leaves == truth.leaves.lots, number,
              "is not at the exchange as " + client.comp_id() + " was last told");
    }
  }

  // A report may then come twice. An adopted order has left its session, but not the drop copy.
  void check_fills(const FixTrader& client, bool sees_all) {
    std::set<std::string> exec_ids;
    std::map<std::string, std::uint32_t> filled;
    for (const FixMessage& report : client.delivered) {
      if (report[150] == "F" && exec_ids.insert(report[17]).second) filled[report[37]] += report.number(32);
    }
    const auto& orders = world_.state().book().orders();
    for (const oms::Order& order : orders.slots()) {
      if (!sees_all && (*world_.state().fix())[orders.index_of(order)].cl_ord_id == nullptr) continue;
      const std::string number(order.number.view());
      require(filled[number] == order.filled.lots, number, "has other fills than " + client.comp_id() + " was told");
    }
  }

  void check_rejects(const FixTrader& trader) {
    std::set<std::string> rejected;
    for (const FixMessage& report : trader.delivered) {
      if (report[150] == "8") rejected.insert(report[11]);
    }
    for (const auto& [era, request] : world_.logged_requests()) {
      const std::string label(request.tags.client_order_id.view());
      if (request.kind != RequestKind::New || request.order_number.empty() || !rejected.contains(label)) continue;
      require(at_exchange(std::string(request.order_number.view())) == nullptr, label, "was rejected, but is live");
    }
  }

  const sim::Order* at_exchange(const std::string& number) const {
    return world_.exchange.matcher().find({Market::Futures, 279, *OrderNumber::parse(number)});
  }

  void check_report(const FixMessage& report, Told& told) {
    const std::string& text = report.text();
    if (report[150] == "F") {
      told.filled += report.number(32);
      told.value += report.number(32) * std::stod(report[31]);
    }
    told.leaves = report.number(151);
    const double average = told.filled == 0 ? 0 : told.value / told.filled;
    require(report.number(14) == told.filled, text, "has a CumQty that is not the sum of the fills");
    require(std::abs(std::stod(report[6]) - average) < 0.6e-6, text, "has an AvgPx that is not that of the fills");
    const bool live = is_one_of(report[39], "01A6E");
    require(live == (told.leaves != 0), text, "has a LeavesQty that doesn't fit its OrdStatus");
    require(!(live || report[39] == "2") || report.number(38) == told.filled + told.leaves, text, "doesn't add up");
    require(!(live && told.ended), text, "brings a finished order back to life");
    told.ended = told.ended || !live;
  }

  void check_copies(const FixTrader& trader, const FixTrader& drop_copy) {
    std::set<std::string> copies;
    for (const FixMessage& copy : drop_copy.delivered) {
      require(copy.says("35=8|797=Y"), copy.text(), "is no copy");
      copies.insert(body_of(copy));
    }
    for (const FixMessage& report : trader.delivered) {
      // No copy is made of a refusal for want of room in the log.
      if (report[35] != "8" || report[150] == "I" || report.says("37=NONE|58=log_unavailable*")) continue;
      require(copies.contains(body_of(report)), report.text(), "has no copy");
    }
  }

  World& world_;
  std::string breaches_;
};

}  // namespace

std::string audit_with_fix(World& world, FixTrader& trader, FixTrader& drop_copy) {
  come_to_rest(world);
  for (FixTrader* each : {&trader, &drop_copy}) {
    if (!each->connected()) world.connect(*each);
    world.settle();
    each->post("0");  // shows the gateway what was numbered while the Logon was under way
  }
  const std::string breaches = audit(world);
  return breaches + FixAuditor(world).run(trader, drop_copy);
}

}  // namespace ordergate::simulation
