// A command's answer as the native protocol sends it: Rows frames, and then a Done.
#pragma once

#include "gateway/access/native/native_translation.hpp"
#include "gateway/channels/commands.hpp"

namespace ordergate::gateway {

// Owned by the service thread.
class AnswerFrames {
 public:
  AnswerFrames(std::uint32_t command_id, Answer answer) : command_id_(command_id), answer_(std::move(answer)) {}

  Page next() {
    const AnswerPage answer = answer_();
    Page page{.last = answer.closing.has_value()};
    for (std::string_view rest = answer.rows; !rest.empty();) {
      const std::size_t size = rest.rfind('\n', Page::kEnoughBytes) + 1;
      add_frame(page, native::Rows{command_id_}, rest.substr(0, size));
      rest.remove_prefix(size);
    }
    if (answer.closing) {
      add_frame(page, native::Done{command_id_, answer.failed ? native::Done::kFailed : 0},
                escaped(*answer.closing).substr(0, Page::kEnoughBytes));
    }
    return page;
  }

 private:
  std::uint32_t command_id_;
  Answer answer_;
};

}  // namespace ordergate::gateway
