// SharedClient for Python. Sending keeps the GIL: it never sleeps, and getting the GIL back can take milliseconds.
#include "client/python/native/bindings.hpp"
#include "client/python/native/shared_client.hpp"
#include "client/tls.hpp"

namespace ordergate::python {
namespace {

namespace py = pybind11;
using namespace py::literals;
using client::Submission;

constexpr std::int64_t kBusy = -1;
constexpr std::int64_t kLinkDown = -2;

// The request's id, or why it wasn't taken.
std::int64_t id_of(Submission submission) {
  if (submission) return raw(submission.id);
  if (submission.status == Submission::Status::BadText) {
    throw py::value_error("the text is too long for the gateway, or is not printable ASCII");
  }
  return submission.status == Submission::Status::Busy ? kBusy : kLinkDown;
}

template <std::size_t N>
void assign(FixedText<N>& field, std::string_view text) {
  if (!field.assign(text)) id_of({Submission::Status::BadText});
}

std::int64_t submit(SharedClient& client, Generation generation, std::string_view symbol, char side, std::uint16_t qty,
                    char price_type, std::int64_t price, std::uint32_t account, char time_in_force,
                    char position_effect, char session, std::string_view clordid, std::string_view usrdef,
                    std::string_view sub_account, std::uint32_t valid_ms) {
  client::NewOrder order{.terms = {.price = Price::from_millionths(price),
                                   .account = AccountId{account},
                                   .qty = Qty{qty},
                                   .side = Side{side},
                                   .price_type = PriceType{price_type},
                                   .time_in_force = TimeInForce{time_in_force},
                                   .position_effect = position_effect,
                                   .session = TradingSession{session}},
                         .valid_ms = valid_ms};
  assign(order.tags.client_order_id, clordid);
  assign(order.tags.user_data, usrdef);
  assign(order.sub_account, sub_account);
  return id_of(client.submit(generation, order, symbol));
}

std::int64_t change(SharedClient& client, Generation generation, std::uint32_t serial, std::string_view clordid,
                    std::string_view usrdef, char kind, std::int32_t qty, char price_type, std::int64_t price,
                    char time_in_force) {
  client::Change request{.price = Price::from_millionths(price),
                         .order = Serial{serial},
                         .qty = qty,
                         .kind = RequestKind{kind},
                         .price_type = PriceType{price_type},
                         .time_in_force = TimeInForce{time_in_force}};
  assign(request.tags.client_order_id, clordid);
  assign(request.tags.user_data, usrdef);
  return id_of(client.change(generation, request));
}

py::object reject_of(const client::Report& report) {
  if (report.reject == RejectCode::None) return py::none();
  return py::make_tuple(raw(report.reject), name_of(report.reject),
                        to_str(describe({report.reject, report.reject_limit, report.reject_actual})),
                        report.reject_limit, report.reject_actual);
}

py::list legs_of(const client::Report& report) {
  py::list legs;
  if (!report.has_legs()) return legs;
  for (const client::LegFill& leg : report.legs) {
    legs.append(py::make_tuple(to_str(leg.symbol.view()), word_for(leg.side), to_string(leg.price)));
  }
  return legs;
}

py::dict fields_of(const Event& event) {
  const client::Report& report = event.report;
  const bool has_price = report.price_type == PriceType::Limit || report.price != Price{};
  return py::dict("id"_a = event.is_own ? raw(report.id) : 0, "is_answer"_a = event.kind == Event::Kind::Answer,
                  "t0"_a = event.t0.time_since_epoch().count(), "event"_a = name_of(report.event),
                  "request"_a = name_of(report.request_kind),
                  "state"_a = report.state == OrderState::None ? "" : name_of(report.state),
                  "serial"_a = raw(report.order), "ordno"_a = to_str(report.order_number.view()),
                  "account"_a = raw(report.account), "user"_a = to_str(report.user.view()),
                  "symbol"_a = to_str(event.text), "side"_a = word_for(report.side),
                  "price"_a = has_price ? to_string(report.price) : "", "qty"_a = report.ordered.lots,
                  "open"_a = report.open.lots, "filled"_a = report.filled.lots, "fill_qty"_a = report.fill_qty.lots,
                  "fill_price"_a = to_string(report.fill_price), "legs"_a = legs_of(report),
                  "reject"_a = reject_of(report), "exchange_status"_a = report.exchange_status,
                  "clordid"_a = to_str(report.client_order_id()), "usrdef"_a = to_str(report.tags.user_data.view()),
                  "trade_date"_a = raw(report.trade_date), "time"_a = report.time.time_since_epoch().count(),
                  "exchange_time"_a = report.exchange_time.time_since_epoch().count());
}

py::tuple to_tuple(const Event& event) {
  constexpr std::array kLinks{"down", "up", "closed"};
  switch (event.kind) {
    case Event::Kind::Link:
      return py::make_tuple("link", event.generation, kLinks.at(raw(event.link)), to_str(event.text));
    case Event::Kind::Rows:
      return py::make_tuple("rows", event.generation, raw(event.command), to_str(event.text));
    case Event::Kind::Done:
      return py::make_tuple("done", event.generation, raw(event.command), event.failed, to_str(event.text));
    default:
      return py::make_tuple("report", event.generation, fields_of(event));
  }
}

py::list take(SharedClient& client, std::size_t most) {
  std::vector<Event> events;
  {
    const py::gil_scoped_release unlocked;
    events = client.take(most);
  }
  py::list taken;
  for (const Event& event : events) taken.append(to_tuple(event));
  return taken;
}

}  // namespace

void bind_client(py::module_& module) {
  module.attr("BUSY") = kBusy;
  module.attr("LINK_DOWN") = kLinkDown;
  py::class_<SharedClient>(module, "SharedClient")
      .def(py::init([](std::string address, std::string user, std::string password, bool follow, const std::string& ca,
                       const std::string& certificate, const std::string& key) {
        client::Options options{std::move(address), std::move(user), std::move(password), follow};
        if (client::is_tls_address(options.address) || !(ca + certificate + key).empty()) {
          options.tls = client::load_tls({ca, certificate, key});
        }
        return std::make_unique<SharedClient>(std::move(options));
      }))
      .def("submit", submit)
      .def("change", change)
      .def("command", [](SharedClient& client, Generation generation,
                         std::string_view line) { return id_of(client.command(generation, line)); })
      .def("take", take)
      .def("stop", &SharedClient::stop);
}

}  // namespace ordergate::python
