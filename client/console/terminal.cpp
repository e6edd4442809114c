#include <fmt/core.h>
#include <histedit.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "client/console/completion.hpp"
#include "client/console/input.hpp"

namespace ordergate::console {
namespace {

constexpr int kHistoryLines = 1000;

volatile std::sig_atomic_t terminal_changed = 0;  // resized, or given back after Ctrl-Z

// Zero if the terminal doesn't say.
std::size_t terminal_columns() {
  winsize window{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
  return window.ws_col;
}

// Side by side, in lines that the terminal needn't break in the middle of a word.
std::string lines_of(const std::vector<std::string>& choices) {
  const std::size_t columns = terminal_columns();
  std::string lines;
  std::size_t width = 0;
  for (const std::string& choice : choices) {
    const std::string word = std::string(trimmed(choice)) + "  ";
    if (columns != 0 && width != 0 && width + word.size() > columns) {
      lines += '\n';
      width = 0;
    }
    lines += word;
    width += word.size();
  }
  return lines.empty() ? lines : lines + '\n';
}

// libedit, reading its keys through the console's loop. Output that comes while a line is being typed erases that
// line, which is then drawn again below it.
class LineEditor {
 public:
  LineEditor(Console& console, Display& display) : console_(console), display_(display) {
    if (!editor_ || !history_) throw std::runtime_error("cannot start the line editor");
    HistEvent event;
    ::history(history_.get(), &event, H_SETSIZE, kHistoryLines);
    ::history(history_.get(), &event, H_SETUNIQUE, 1);
    EditLine* editor = editor_.get();
    ::el_set(editor, EL_CLIENTDATA, this);
    ::el_set(editor, EL_EDITOR, "emacs");
    ::el_set(editor, EL_HIST, ::history, history_.get());
    ::el_set(editor, EL_PROMPT, +[](EditLine* from) { return of(from).prompt_.data(); });
    ::el_set(editor, EL_GETCFN, +[](EditLine* from, wchar_t* key) { return of(from).read_key(*key); });
    // The narrow form would copy both strings, and never free them.
    ::el_wset(editor, EL_ADDFN, L"complete", L"", +[](EditLine* from, int) { return of(from).complete_word(); });
    ::el_set(editor, EL_BIND, "^I", "complete", nullptr);
    ::el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    // Not EL_SIGNAL, whose handlers pass every signal on to the whole process group.
    for (const int number : {SIGWINCH, SIGCONT}) std::signal(number, [](int) { terminal_changed = 1; });
  }

  // Nothing after Ctrl-D. Ctrl-C gives an empty line.
  std::optional<std::string> read_line() {
    int count = 0;
    const auto account = console_.account();
    prompt_ = account ? fmt::format("oms[{}]> ", raw(*account)) : "oms> ";
    display_.before_print = [this] { erase_line(); };
    const char* line = ::el_gets(editor_.get(), &count);
    display_.before_print = nullptr;
    if (line == nullptr || interrupted != 0 || failure_) {
      display_.print("\n");
      if (failure_) std::rethrow_exception(std::exchange(failure_, {}));
      return interrupted != 0 ? std::optional<std::string>("") : std::nullopt;
    }
    std::string text(trimmed(line));
    HistEvent event;
    if (!text.empty()) ::history(history_.get(), &event, H_ENTER, text.c_str());
    return text;
  }

 private:
  static LineEditor& of(EditLine* editor) {
    void* self = nullptr;
    ::el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<LineEditor*>(self);
  }

  // 1 for a key, 0 at the end of input, -1 to drop the line. No exception may pass through libedit.
  int read_key(wchar_t& key) noexcept {
    if (failure_) return -1;
    try {
      for (bool ready = false; !ready;) {
        ready = console_.idle(STDIN_FILENO);
        if (interrupted != 0) return -1;
        if (terminal_changed != 0) retake_terminal();
        display_.flush();
        redraw_line();
      }
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      return -1;
    }
    unsigned char byte = 0;
    if (::read(STDIN_FILENO, &byte, 1) != 1) return 0;
    key = byte < 0x80 ? byte : L'?';  // libedit would drop it, and Qty with a full-width digit would become Qty=
    return 1;
  }

  void retake_terminal() {
    terminal_changed = 0;
    ::el_set(editor_.get(), EL_PREP_TERM, 0);
    ::el_set(editor_.get(), EL_PREP_TERM, 1);
    ::el_resize(editor_.get());
    erase_line();
  }

  std::string_view before_cursor() const {
    const LineInfo* line = ::el_line(editor_.get());
    return {line->buffer, line->cursor};
  }

  void erase_line() {
    if (std::exchange(erased_, true)) return;
    const std::size_t columns = terminal_columns();
    const std::size_t rows_up = columns == 0 ? 0 : (prompt_.size() + before_cursor().size()) / columns;
    if (rows_up > 0) std::printf("\x1b[%zuA", rows_up);
    std::fputs("\r\x1b[J", stdout);
  }

  void redraw_line() {
    if (std::exchange(erased_, false)) ::el_set(editor_.get(), EL_REFRESH);
  }

  // Asking the gateway serves the link, which may print reports or throw. read_key() passes an exception on.
  unsigned char complete_word() noexcept {
    try {
      const std::string line(before_cursor());
      const Completion completion = complete(line, [&](const std::string& ask) { return console_.ask_briefly(ask); });
      redraw_line();
      return offer(completion);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      return CC_NORM;
    }
  }

  unsigned char offer(const Completion& completion) {
    const auto& [typed, choices, caveat] = completion;
    if (choices.empty() && caveat.empty()) return CC_ERROR;
    std::string common = choices.empty() ? "" : choices.front();
    for (const std::string& choice : choices) common.erase(std::ranges::mismatch(common, choice).in1, common.end());
    if (!caveat.empty() || (choices.size() > 1 && common.size() <= typed)) {
      display_.print(lines_of(choices));
      if (!caveat.empty()) display_.print(fmt::format("({})\n", caveat));
      redraw_line();
      return CC_NORM;
    }
    ::el_deletestr(editor_.get(), static_cast<int>(typed));
    ::el_insertstr(editor_.get(), common.c_str());
    return CC_REFRESH;
  }

  Console& console_;
  Display& display_;
  std::string prompt_;
  std::unique_ptr<History, void (*)(History*)> history_{::history_init(), ::history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{::el_init("oms-client", stdin, stdout, stderr), ::el_end};
  bool erased_ = false;
  std::exception_ptr failure_;
};

}  // namespace

int run_terminal(Console& console, Display& display) {
  LineEditor editor(console, display);
  for (;;) {
    interrupted = 0;
    try {
      const auto line = editor.read_line();
      if (!line || !console.execute(*line)) return 0;
    } catch (const LinkLost&) {
      throw;
    } catch (const std::runtime_error& error) {
      std::fflush(stdout);
      fmt::print(stderr, "error: {}\n", error.what());
    }
  }
}

}  // namespace ordergate::console
