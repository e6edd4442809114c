// The client's side of Rc, without I/O. Like f9omstw's client, it knows forms and fields only from the layouts that the
// server sends. A program that includes this links ordergate_rc and ordergate_native.
#pragma once

#include <map>
#include <stdexcept>
#include <vector>

#include "core/base/text.hpp"
#include "core/protocol/native/scram.hpp"
#include "core/protocol/rc/frame.hpp"

namespace ordergate::test {

inline std::string rc_order(const std::string& label, int lots = 1, const std::string& more = "Side=B|IvacNo=10") {
  return "TwfNew Symbol=TXFA7|Pri=23000|ClOrdId=" + label + "|Qty=" + std::to_string(lots) + '|' + more;
}

struct RcReport {
  std::string form;
  std::uint64_t serial = 0;
  std::uint64_t reference = 0;
  std::map<std::string, std::string> fields;

  // "TwfOrd:TwfNew f2|3" for "OrdSt|LeavesQty".
  std::string show(std::string_view names) const {
    std::string text = form;
    char separator = ' ';
    for (const std::string_view name : split(names, '|')) {
      const auto found = fields.find(std::string(name));
      if (found != fields.end()) text += std::exchange(separator, '|') + found->second;
    }
    return text;
  }
  bool operator==(const RcReport&) const = default;
};

class RcPeer {
 public:
  struct Options {
    std::string user = "demo";
    std::string password = "demo";
    bool checksums = true;
  };

  // It logs on, asks for the configuration and confirms a new day by itself.
  explicit RcPeer(const Options& options)
      : unsent(rc::greeting(options.checksums)), checksums_(options.checksums), scram_(options.user, options.password) {
    send(rc::Function::Hello, [](rc::ItemWriter items) { items.string("tests").string("RcPeer"); });
  }

  template <class Write>
  void send(rc::Function function, Write write) {
    std::string items;
    write(rc::ItemWriter(items));
    rc::append_frame(unsent, function, items, checksums_);
  }

  // The two items of a request that is written as "TwfNew Qty=1|Side=B".
  std::string items_of(std::string_view request) const {
    const auto [name, assignments] = cut(request, ' ');
    const auto form = std::ranges::find(request_forms_, name, &Form::name);
    std::vector<std::string_view> values(form->fields.size());
    for (const std::string_view assignment : split(assignments, '|')) {
      const auto field = std::ranges::find(form->fields, cut(assignment, '=').first);
      values.at(static_cast<std::size_t>(field - form->fields.begin())) = cut(assignment, '=').second;
    }
    std::string cells;
    for (const std::string_view value : values) cells.append(value) += '\x01';
    std::string items;
    rc::ItemWriter(items).count(static_cast<std::uint64_t>(form - request_forms_.begin()) + 1).string(cells);
    return items;
  }
  void post(std::string_view request) { rc::append_frame(unsent, rc::Function::Orders, items_of(request), checksums_); }
  void post_subscription(std::uint64_t first, std::uint64_t filter) {
    send(rc::Function::Orders,
         [&](rc::ItemWriter items) { items.count(0).count(2).time(day).count(first).count(filter); });
  }

  void receive(std::string_view bytes) {
    unread_ += bytes;
    std::string_view rest = unread_;
    if (!greeted_ && rest.starts_with(rc::greeting(checksums_))) {
      rest.remove_prefix(rc::greeting(checksums_).size());
      greeted_ = true;
    }
    while (greeted_) {
      const rc::Frame frame = rc::next_frame(rest, checksums_, SIZE_MAX);
      if (frame.status == rc::Frame::Status::Incomplete) break;
      rc::ItemReader items(frame.items);
      require(frame.status == rc::Frame::Status::Whole, "a bad frame");
      take(frame.function, items);
      require(items.empty(), "spare items");
      rest.remove_prefix(frame.size_bytes);
    }
    unread_.erase(0, unread_.size() - rest.size());
  }

  std::string unsent;
  bool keeps_reports = true;
  std::size_t report_count = 0;
  std::vector<RcReport> reports;
  std::optional<std::int64_t> logon_result;
  std::optional<std::string> logout;
  std::size_t configurations = 0;
  WallTime day;
  std::uint64_t host = 0;
  std::string tables;
  std::optional<std::uint64_t> caught_up_to;
  std::vector<std::pair<WallTime, WallTime>> heartbeats;  // the server's time, and ours

 private:
  struct Form {
    std::string name;
    std::vector<std::string> fields;
  };

  static void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error("the Rc server sent " + otherwise);
  }

  void take(rc::Function function, rc::ItemReader& items) {
    if (function == rc::Function::Hello) {
      require(items.string() && items.string() && items.string() == "SCRAM-SHA-256", "a bad hello");
      send(rc::Function::Logon,
           [&](rc::ItemWriter out) { out.string("SCRAM-SHA-256").string(scram_.first_message()); });
    } else if (function == rc::Function::Logon) {
      take_logon(items);
    } else if (function == rc::Function::Logout) {
      logout = items.string().value();
    } else if (function == rc::Function::Heartbeat) {
      heartbeats.push_back({items.time().value(), items.time().value()});
    } else if (const std::uint64_t form = items.count().value(); form != 0) {
      take_report(report_forms_.at(form - 1), items);
    } else {
      take_control(items);
    }
  }

  void take_logon(rc::ItemReader& items) {
    logon_result = items.integer();
    const std::string_view message = items.string().value();
    if (logon_result == 1) {
      send(rc::Function::Logon, [&](rc::ItemWriter out) { out.string(scram_.final_message(message).value()); });
    } else if (logon_result == 0) {
      require(scram_.trusts(message) && items.string(), "a bad signature");
      send(rc::Function::Orders, [](rc::ItemWriter out) { out.count(0).count(0); });
    }
  }

  void take_control(rc::ItemReader& items) {
    const std::uint64_t kind = items.count().value();
    const WallTime its_day = items.time().value();
    if (kind == 1) {
      require(its_day > day, "a day that is not new");
      return send(rc::Function::Orders, [&](rc::ItemWriter out) { out.count(0).count(1).time(its_day); });
    }
    if (kind == 2) {
      require(its_day == day, "the end of another day's replay");
      caught_up_to = items.count();
      return;
    }
    require(items.string().has_value(), "no path");
    day = its_day;
    host = items.count().value();
    take_layouts(items.string().value());
    tables = items.string().value();
    caught_up_to.reset();
    ++configurations;
  }

  void take_layouts(std::string_view text) {
    request_forms_.clear();
    report_forms_.clear();
    for (std::string_view rest = text; !rest.empty(); rest = trimmed(cut(rest, '}').second)) {
      const auto [head, body] = cut(cut(rest, '}').first, '{');
      Form& form = (head.find("REQ.") != std::string_view::npos ? request_forms_ : report_forms_).emplace_back();
      form.name = cut(head, '.').second;
      for (const std::string_view line : split(body, '\n')) {
        if (!line.empty()) form.fields.emplace_back(cut(line, '\t').second);
      }
    }
  }

  void take_report(const Form& form, rc::ItemReader& items) {
    const std::uint64_t serial = items.count().value();
    const std::uint64_t reference = items.count().value();
    const std::string_view text = items.string().value();
    ++report_count;
    if (!keeps_reports) return;
    const auto cells = split(text, '\x01');
    require(cells.size() == form.fields.size(), "a report that doesn't fit " + form.name);
    RcReport& report = reports.emplace_back(RcReport{form.name, serial, reference});
    for (std::size_t i = 0; i < cells.size(); ++i) report.fields[form.fields[i]] = cells[i];
  }

  bool checksums_;
  native::ScramClient scram_;
  std::string unread_;
  bool greeted_ = false;
  std::vector<Form> request_forms_;
  std::vector<Form> report_forms_;
};

}  // namespace ordergate::test
