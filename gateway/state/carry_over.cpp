#include "gateway/state/carry_over.hpp"

#include <fmt/format.h>

#include <set>

#include "core/journal/reader.hpp"
#include "gateway/state/carried_reference.hpp"
#include "gateway/state/log_survey.hpp"
#include "gateway/state/reference_entries.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {
namespace {

using journal::Action;
using Standing = journal::LineStanding;

constexpr std::string_view kRoll = "(roll)";

class Handover {
 public:
  Handover(const State& closing, const Config& config, WallTime now, bool after_loss, bool watched_throughout)
      : closing_(closing),
        directory_(closing.directory()),
        config_(config),
        today_(config.trading.reference ? *config.trading.reference : closing.reference()),
        now_(now),
        after_loss_(after_loss),
        watched_throughout_(watched_throughout) {
    for (const oms::Book::EarlyEvent& event : closing.book().early_events().slots()) {
      if (event.before) early_events_[event.order].append(bytes_of(event.before)).append(bytes_of(event.after));
    }
  }

  CarryOver make(const journal::Rolled& rolled) && {
    add_marked(result_.records, entries_for_new_day(closing_, today_, now_, config_.calendar, kRoll),
               journal::Basis::Nothing, kRoll, {});
    add_positions();
    add_lines();
    // A mass cancel covers the orders before it. So those that are to be cancelled go first, and one follows them.
    if (add_orders(true)) add_control(Action::CancelAll, {}, kRoll);
    add_orders(false);
    add_stops();
    add_overrides();
    result_.records.add(rolled);
    return std::move(result_);
  }

 private:
  bool is_gone(oms::InstrumentIndex instrument) const {
    return has_expired(closing_.reference(), instrument, now_, config_.calendar);
  }

  void add_positions() {
    // The opening records are the start, because they also say what the configuration had for each pair.
    std::map<AccountAndSymbol, journal::Position> positions = closing_.openings().records();
    for (const oms::Holding& holding : closing_.exposure().holdings().slots()) {
      const AccountId account = directory_[holding.account].id;
      journal::Position& position = positions[{account, std::string(directory_[holding.instrument].symbol.view())}];
      position.account = account;
      position.lots = holding.position;
    }
    for (const auto& [pair, position] : positions) {
      if (position.lots != 0 || position.flags != 0) result_.records.add(position, pair.second);
    }
  }

  void add_lines() {
    const LineTable& lines = closing_.lines();
    for (std::size_t place = 0; place < std::min(lines.last_seq().size(), kMaxLines); ++place) {
      const auto index = static_cast<LineIndex>(place);
      if (lines[index] == StateShape::Line{}) continue;
      Standing standing = lines.standing(index);
      standing.set(Standing::kRolled, true);
      const bool lost_some = standing.has(Standing::kLostTail) || (after_loss_ && standing.has(Standing::kUp));
      if (lines.last_seq()[index] != 0 || closing_.book().open_on(index) != 0 || lost_some) add_numbers_to(standing);
      result_.records.add(journal::Line{.last_seq = lines.last_seq()[index],
                                        .fcm_id = lines[index].fcm_id,
                                        .session_id = lines[index].session_id,
                                        .line = index,
                                        .system_type = lines[index].system_type,
                                        .change = journal::LineChange::Carried,
                                        .standing = standing});
    }
  }

  void add_numbers_to(Standing& standing) const {
    const OrderNumbers& numbers = closing_.order_numbers();
    const RankSpan used =
        numbers.used(after_loss_).joined(numbers.under_prefix({standing.numbers_from, standing.numbers_to}));
    standing.numbers_from = used.from;
    standing.numbers_to = used.to;
  }

  // Returns whether there were any.
  bool add_orders(bool to_be_cancelled) {
    const Serial before = last_serial_;
    closing_.book().open_orders().for_each([&](std::uint32_t index) {
      const oms::Order& order = closing_.book().orders().slots()[index];
      if (closing_.wants_cancelled(order) != to_be_cancelled) return;
      is_configured(order) ? add_order(order, index) : give_up_on(order);
    });
    return last_serial_ != before;
  }

  bool is_configured(const oms::Order& order) const {
    bool has_lines = true;
    oms::for_each_route(order.fill_routes, [&](LineIndex line) {
      const auto is_it = [&](const LineConfig& each) { return StateShape::Line::of(each) == closing_.lines()[line]; };
      has_lines = has_lines && std::ranges::any_of(config_.lines, is_it);
    });
    const oms::Directory& today = today_.directory;
    return has_lines &&
           (closing_.has_logged_reference() || (today.find_account(order.terms.account) &&
                                                today.find_instrument(directory_[order.instrument].symbol.view())));
  }

  void give_up_on(const oms::Order& order) {
    bool saw_it_end = watched_throughout_ && !order.unanswered();
    oms::for_each_route(order.fill_routes, [&](LineIndex line) {
      // A line that this roll closed is watched too, but its run may well go on.
      const Standing& standing = closing_.lines().standing(line);
      saw_it_end = saw_it_end && standing.has(Standing::kWatched) && !standing.has(Standing::kClosedByRoll);
    });
    if (saw_it_end || (order.state == OrderState::Queued && !after_loss_)) return;
    to_halt_.insert(closing_.account_of(order));
    result_.alarms.push_back(fmt::format(
        "order {0} of account {1} was open in {2} at the end of the last log, but its symbol, account or line is no "
        "longer configured, so it can't be followed. The account is halted: reconcile, then `resume account {1}`",
        order.number.view(), raw(order.terms.account), closing_.symbol_of(order).view()));
  }

  void add_order(const oms::Order& order, std::uint32_t index) {
    last_serial_ = after(last_serial_);
    const FixOrder fix_order = closing_.fix() != nullptr ? (*closing_.fix())[index] : FixOrder{};
    journal::Request request{.terms = order.terms,
                             .tags = order.origin.tags,
                             .serial = last_serial_,
                             .order = last_serial_,
                             .session = session_of(order.user),
                             .id = add_cl_ord_id(fix_order.cl_ord_id),
                             .order_number = order.number,
                             .kind = RequestKind::New,
                             .disposition = journal::Disposition::Carried,
                             .line = order.state == OrderState::Queued ? journal::kNoLine : order.route,
                             .flags = journal::Request::kOwnNumber,
                             .trade_date = order.trade_date};
    note_legs(request, order.legs());
    result_.records.add(request, closing_.symbol_of(order).view());

    using Carried = journal::CarriedOrder;
    const bool line_unknown = order.unanswered() && index < closing_.line_unknown_below();
    const unsigned flags = (order.ends_filled ? Carried::kEndsFilled : 0U) |
                           (line_unknown ? Carried::kLineUnknown : 0U) |
                           (fix_order.ending == FixOrder::Ending::Cancelled ? Carried::kToldCancelled : 0U);
    const auto early = early_events_.find(index);
    result_.records.add(
        Carried{static_cast<std::uint64_t>(fix_order.filled_value),
                static_cast<std::int64_t>(fix_order.filled_value >> 64), order.fill_routes, order.open, order.filled,
                order.explained_to, fix_order.reduced, order.number, order.state, static_cast<std::uint8_t>(flags)},
        early == early_events_.end() ? "" : early->second.substr(0, journal::kMaxTextBytes));
  }

  // Each user's orders get one session, which no connection ever has.
  SessionId session_of(oms::UserIndex user) {
    if (user == oms::kNobody) return {};
    const auto [place, is_new] =
        sessions_.try_emplace(user, SessionId{static_cast<std::uint32_t>(sessions_.size() + 1)});
    if (is_new) result_.records.add(journal::Session{.session = place->second}, directory_[user].name + "\t(roll)");
    return place->second;
  }

  // The order keeps its latest ClOrdID, so that its session hears of it and can change it.
  RequestId add_cl_ord_id(const ClOrdIdEntry* entry) {
    if (entry == nullptr) return {};
    const std::string_view echo = closing_.fix()->echo_of(*entry);
    result_.records.add(journal::FixRequest{.key = closing_.fix()->sessions()[entry->session].key,
                                            .next_in = 1,
                                            .kind = journal::FixRequestKind::NewOrder,
                                            .side = entry->side,
                                            .flags = journal::FixRequest::kUsesUpId | journal::FixRequest::kIsRequest},
                        fmt::format("{}\t{}{}", entry->id.view(), echo.empty() ? "" : "\t", echo));
    return last_cl_ord_id_ = after(last_cl_ord_id_);
  }

  void add_stops() {
    for (const Stops::Stop& stop : closing_.stops().in_force()) {
      if (!is_gone(stop.target.instrument)) add_control(stop.action, stop.target, stop.by.view());
    }
    for (const oms::AccountIndex account : to_halt_) {
      const Target target{.scope = journal::Scope::Account, .account = account};
      if (!closing_.halt_status(target).halted) add_control(Action::Halt, target, "(gateway)");
    }
  }

  void add_overrides() {
    for (const oms::Overrides::Entry& entry : closing_.overrides().slots()) {
      if (is_gone(entry.place.instrument)) continue;
      const PlaceName place = PlaceName::of(entry.place, directory_);
      for (std::size_t i = 0; i < entry.limits.values.size(); ++i) {
        const auto limit = static_cast<oms::Limit>(i);
        if (!entry.limits.has(limit)) continue;
        result_.records.add(journal::LimitOverride{{}, entry.limits.value(limit), place.account, limit, place.is_user},
                            fmt::format("{}\t{}", entry.by.view(), place.name));
      }
    }
  }

  void add_control(Action action, const Target& target, std::string_view by) {
    const ControlRecord control(action, target, directory_, {});
    result_.records.add(control.fields, std::string(by).append("\t").append(control.name.view()));
  }

  const State& closing_;
  const oms::Directory& directory_;  // the closing day's
  const Config& config_;
  const ReferenceData& today_;
  WallTime now_;
  bool after_loss_;
  bool watched_throughout_;
  std::map<std::uint32_t, std::string> early_events_;  // by order, as a CarriedOrder has them
  std::map<oms::UserIndex, SessionId> sessions_;
  std::set<oms::AccountIndex> to_halt_;
  Serial last_serial_{};
  RequestId last_cl_ord_id_{};
  CarryOver result_;
};

}  // namespace

CarryOver carry_over(const std::filesystem::path& previous, const Config& config, WallTime now, bool after_roll) {
  LogSurvey survey(config);
  const journal::LogFile file(previous, config.journal.ring_dir,
                              [&](const journal::Record& record) { survey.note(record); });
  State closing(survey.shape());
  journal::Reader reader(previous);
  while (const auto record = reader.next()) closing.apply(*record);
  if (config.trading.reference == nullptr && !closing.has_logged_reference())
    throw std::runtime_error(config.trading.fault);

  const bool after_loss = file.resumption().may_have_lost;
  CarryOver result = Handover(closing, config, now, after_loss, after_roll)
                         .make({now, reader.header().trading_day, after_loss ? journal::Rolled::kAfterLoss : 0});
  result.ring = file.ring_path();
  return result;
}

}  // namespace ordergate::gateway
