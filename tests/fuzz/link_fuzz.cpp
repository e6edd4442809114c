// The link between the nodes of a pair: its frames, and what a stranger can get from a node.
#include <sys/socket.h>

#include "gateway/cluster/peer_link.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ordergate::fuzz {
namespace {

using gateway::PeerLink;
namespace link = gateway::link;

enum Part : std::uint8_t { kStream, kMessages, kParts };

std::string encoded(link::Type type, std::string_view fields, std::string_view text) {
  ByteQueue out(2 * link::kMaxTextBytes);
  link::encode(out, type, fields, text);
  return std::string(out.view());
}

// Each message as it came, and then why the stream is refused, if it is.
std::vector<std::string> messages_in(std::string_view stream, std::size_t piece_bytes) {
  std::vector<std::string> messages;
  try {
    for (std::string waiting; !stream.empty(); stream.remove_prefix(std::min(piece_bytes, stream.size()))) {
      waiting += stream.substr(0, piece_bytes);
      while (const auto message = link::decode(waiting)) {
        messages.push_back(waiting.substr(0, message->size_bytes));
        assert(encoded(message->type, message->fields, message->text) == messages.back());
        waiting.erase(0, message->size_bytes);
      }
    }
  } catch (const link::Broken& error) {
    messages.emplace_back(error.what());
  }
  return messages;
}

// Whoever doesn't know the secret is never trusted, and gets no message through.
void check_stranger(PeerLink::Side side, std::string_view stream) {
  static const gateway::ClusterConfig config{.secret = "not known to the fuzzer"};
  std::array<int, 2> ends{};
  [[maybe_unused]] const int failed = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
  assert(failed == 0);
  const Descriptor stranger(ends[0]);
  PeerLink node(side, Descriptor(ends[1]), {"127.0.0.1", 1}, config);
  send_some(stranger.get(), stream);
  try {
    while (node.receive() != 0) {
      [[maybe_unused]] const auto message = node.front();
      assert(!message);
      node.flush();
    }
  } catch (const link::Broken& error) {
    assert(is_printable(error.what()));
  }
  assert(!node.is_trusted());
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string greeting = encoded(link::Type::Greeting, bytes_of(link::Greeting{1}), "nonce");
  const std::string records = encoded(link::Type::Records, bytes_of(link::Records{32}), "bytes of a log");
  const auto message = [](link::Type type, std::string_view text) {
    return static_cast<char>(type) + piece({}) + piece(text);
  };
  return {std::string{kStream, 3} + greeting + records,
          static_cast<char>(kMessages) + message(link::Type::Greeting, "nonce") +
              message(link::Type::Proof, std::string(32, 'p')) + message(link::Type::Join, "a\n"),
          static_cast<char>(kMessages) + message(link::Type::Refusal, "no\n")};
}

void check(Input input) {
  std::string stream;
  if (input.byte() % kParts == kStream) {
    const std::size_t piece_bytes = input.byte() + 1U;
    stream = input.rest();
    assert(messages_in(stream, piece_bytes) == messages_in(stream, SIZE_MAX));
  } else {
    while (!input.empty()) {
      const auto type = static_cast<link::Type>(input.byte());
      const std::string_view fields = input.piece();
      stream += encoded(type, fields, input.piece());
    }
  }
  for (const auto side : {PeerLink::Side::Primary, PeerLink::Side::Standby}) check_stranger(side, stream);
}

}  // namespace ordergate::fuzz
