#include "tests/e2e/rig/trader.hpp"

#include "core/platform/clock.hpp"

namespace ordergate::test {

client::NewOrder limit_order(Side side, std::uint16_t lots, std::int64_t price, std::uint32_t account) {
  return {.terms = {.price = Price::from_millionths(price * Price::kOne),
                    .account = AccountId{account},
                    .qty = {lots},
                    .side = side}};
}

client::Change change_of(const client::Report& order, RequestKind kind, std::int32_t qty, std::int64_t price) {
  return {.price = Price::from_millionths(price * Price::kOne),
          .qty = qty,
          .order_number = order.order_number,
          .kind = kind};
}

Trader::Trader(const Rig& rig, const std::string& user, bool follow)
    : Trader(client::Options{rig.address(), user, user == "demo" ? "demo" : "secret", follow}) {}

Trader::Trader(const client::Options& options) : client_(std::make_unique<client::Client>(options, *this)) {}

void Trader::poll_until(const std::function<bool()>& done) {
  for (const Stamp deadline = monotonic_now() + Process::kPatience; !done();
       client_->poll(std::chrono::milliseconds(2))) {
    if (monotonic_now() < deadline) continue;
    throw std::runtime_error("the trader waited in vain, with " + std::to_string(client_->in_flight()) +
                             " requests in flight; its link: " + link_news.back());
  }
}

RequestId Trader::submit(const std::function<client::Submission()>& attempt) {
  client::Submission submission{};
  poll_until([&] { return static_cast<bool>(submission = attempt()); });
  return submission.id;
}

RequestId Trader::send(const client::NewOrder& order, std::string_view symbol) {
  return submit([&] { return client_->submit(order, symbol); });
}

RequestId Trader::send(const client::Change& change) {
  return submit([&] { return client_->change(change); });
}

client::Report Trader::ask(const client::NewOrder& order, std::string_view symbol) {
  return answer_to(send(order, symbol));
}

client::Report Trader::ask(const client::Change& change) { return answer_to(send(change)); }

client::Report Trader::answer_to(RequestId id) {
  poll_until([&] { return answers.contains(id); });
  return answers.at(id);
}

void Trader::await_all_answers() {
  poll_until([&] { return client_->in_flight() == 0; });
}

Trader::Reply Trader::command(std::string_view line) {
  reply_ = {};
  replied_ = false;
  submit([&] { return client_->command(line); });
  poll_until([&] { return replied_; });
  return reply_;
}

void Trader::await_command(std::string_view line, std::string_view text) {
  poll_until([&] {
    const Reply reply = command(line);
    return (reply.rows + reply.text).find(text) != std::string::npos;
  });
}

void Trader::on_answer(const client::Report& report, std::string_view /*symbol*/, client::RoundTrip /*trip*/) {
  if (!answers.emplace(report.id, report).second) throw std::logic_error("a request was answered twice");
  heard.push_back(report);
}

void Trader::on_report(const client::Report& report, std::string_view /*symbol*/) { heard.push_back(report); }

void Trader::on_rows(RequestId /*command*/, std::string_view lines) { reply_.rows += lines; }

void Trader::on_done(RequestId /*command*/, bool failed, std::string_view text) {
  reply_.failed = failed;
  reply_.text = text;
  replied_ = true;
}

void Trader::on_link(client::Link /*link*/, std::string_view reason) { link_news.emplace_back(reason); }

}  // namespace ordergate::test
