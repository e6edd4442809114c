// A program on the client library, which keeps all that it hears. Its waits throw rather than hang.
#pragma once

#include <functional>

#include "client/client.hpp"
#include "tests/e2e/rig/rig.hpp"

namespace ordergate::test {

// In XJFL9 unless sent otherwise; the price is in whole units.
client::NewOrder limit_order(Side side, std::uint16_t lots, std::int64_t price = 8000, std::uint32_t account = 10);
client::Change change_of(const client::Report& order, RequestKind kind, std::int32_t qty = 0, std::int64_t price = 0);

class Trader : public client::Handler {
 public:
  struct Reply {
    bool failed = false;
    std::string rows;
    std::string text;
  };

  explicit Trader(const Rig& rig, const std::string& user = "demo", bool follow = false);
  explicit Trader(const client::Options& options);

  // These return once the request is on its way.
  RequestId send(const client::NewOrder& order, std::string_view symbol = "XJFL9");
  RequestId send(const client::Change& change);
  // These return its answer.
  client::Report ask(const client::NewOrder& order, std::string_view symbol = "XJFL9");
  client::Report ask(const client::Change& change);
  Reply command(std::string_view line);

  client::Report answer_to(RequestId id);
  void await_all_answers();
  void poll_until(const std::function<bool()>& done);
  // Until the command's rows and closing line hold the text.
  void await_command(std::string_view line, std::string_view text);

  client::Client& client() { return *client_; }

  std::map<RequestId, client::Report> answers;
  std::vector<client::Report> heard;  // answers and all other reports, in order
  std::vector<std::string> link_news;

 private:
  RequestId submit(const std::function<client::Submission()>& attempt);
  void on_answer(const client::Report& report, std::string_view symbol, client::RoundTrip trip) override;
  void on_report(const client::Report& report, std::string_view symbol) override;
  void on_rows(RequestId command, std::string_view lines) override;
  void on_done(RequestId command, bool failed, std::string_view text) override;
  void on_link(client::Link link, std::string_view reason) override;

  Reply reply_;
  bool replied_ = false;
  std::unique_ptr<client::Client> client_;
};

}  // namespace ordergate::test
