// Runs the console's commands on a client. One thread does everything: whenever it waits, it serves the link.
#pragma once

#include <csignal>

#include "client/console/burst.hpp"
#include "client/console/display.hpp"
#include "client/console/listing.hpp"
#include "client/console/tally.hpp"
#include "client/console/wording.hpp"

namespace ordergate::console {

// Set by Ctrl-C. It stops what the console is doing; whoever reads the commands clears it, or leaves.
extern volatile std::sig_atomic_t interrupted;

// The link is lost for good, and the console must end.
struct LinkLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A script waits for a lost link to come back. A person is told at once that it is down.
enum class Mode : std::uint8_t { Script, Interactive };

class Console final : client::Handler {
 public:
  Console(const client::Options& options, Mode mode, Display& display);

  // False after `quit`. Throws if the line is wrong or its command fails.
  bool execute(std::string_view line);
  // Serves the link for a moment. Returns whether `input` can be read.
  bool idle(int input);
  // Ends a script: waits for the answers, and throws if some never came.
  void finish();
  // Runs a command for Tab, without showing it. Nothing if the link is down, or the answer is not prompt.
  std::optional<Listing> ask_briefly(const std::string& line);
  // The one that `account` has chosen.
  std::optional<AccountId> account() const { return account_; }

 private:
  struct OpenCommand {
    RequestId id{};
    bool shown = true;              // otherwise the answer goes to `listing`
    bool first_table_only = false;  // the rest of the answer is not waited for
    TableAligner table;
    Listing listing;
    bool has_rows = false;
    bool done = false;
    std::optional<std::string> failure;
  };

  void run(const PlaceOrder& place);
  void run(const Reprice& reprice) { send_one({reprice.change}); }
  void run(const Reduce& reduce);
  void run(const CancelOne& cancel);
  void run(const ChooseAccount& choice);
  void run(const Set& set);
  void run(const Send& send);
  void run(const Batch& batch) { batch_size_ = batch.size; }
  void run(const Wait& wait);
  void run(const LogFlags& log);
  void run(const Remote& remote);
  void run(ShowConfig);
  void run(Help);
  void run(Nothing) {}
  void run(Quit) {}

  // Sends an everyday command's request, and waits for its answer.
  void send_one(const Request& request);
  void send_all(const Send& send, Burst& burst);
  bool submit(const Request& request, client::Write write);
  void close_burst(const Send& send, const Burst& burst);

  // Runs a typed command in its turn, and shows the answer. Returns why the gateway refused it, if it did.
  std::optional<std::string> run_at_gateway(const std::string& line);
  // Runs a command whose answer an everyday command depends on. Nothing if interrupted; throws if no answer comes.
  std::optional<Listing> look_up(const std::string& line, bool first_table_only = false);
  // Nothing if the link is down or is lost, if interrupted, or at `deadline`.
  std::optional<Listing> ask_unseen(const std::string& line, bool first_table_only, Stamp deadline);
  // Sends a command and waits for its end. It comes back not done if interrupted, or at `deadline`.
  OpenCommand ask(std::string_view line, OpenCommand command, Stamp deadline);
  // False if interrupted first, or at `deadline`.
  bool await_mass_cancel(Stamp deadline);

  // One turn of the link, which sleeps until something happens or `until` at the latest.
  void serve(Stamp until, int wake_on = -1);
  // False if interrupted first, or at `deadline`.
  template <class Condition>
  bool serve_until(Condition holds, Stamp deadline = kNever);
  // Until `awaited()` is 0, or has stood still for some seconds.
  template <class Count>
  void settle(Count awaited);
  // In a script, waits for the answers to the requests so far.
  void let_script_catch_up();
  void require_link();
  void print_unshown();
  std::string connection_text() const;
  std::string line_of(const client::Report& report, std::string_view symbol) const;
  Template& form(Form form) { return templates_[raw(form)]; }

  void on_answer(const client::Report& report, std::string_view symbol, client::RoundTrip trip) override;
  void on_report(const client::Report& report, std::string_view symbol) override;
  void on_rows(RequestId command, std::string_view lines) override;
  void on_done(RequestId command, bool failed, std::string_view text) override;
  void on_link(client::Link link, std::string_view reason) override;

  client::Options options_;
  Mode mode_;
  Zone zone_{"local"};
  Display& display_;
  std::array<Template, kForms.size()> templates_{Template(Form::TwfNew), Template(Form::TwfChg)};
  bool change_mistyped_ = false;  // a line that may have been meant for TwfChg was refused since it was last set
  std::uint32_t batch_size_ = 1;
  std::optional<AccountId> account_;

  Tally total_;
  RejectTally unshown_rejects_;
  std::optional<BurstTally> burst_;
  Stamp next_note_;  // of progress, or of what wasn't shown
  std::optional<OpenCommand> command_;
  std::size_t open_commands_ = 0;  // with those given up by Ctrl-C
  bool mass_cancel_ = false;       // one that this console ordered is not known to have finished
  Stamp down_since_ = kNever;
  std::string link_news_;

  client::Client client_;  // last, since it calls back while it logs on
};

}  // namespace ordergate::console
