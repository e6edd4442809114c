// What the two nodes of a pair say to each other, and how it is framed. A message is a struct of fields and a text.
// A later release may add fields at the end, and kinds of message; a node ignores what it doesn't know.
#pragma once

#include <optional>
#include <stdexcept>

#include "core/base/byte_queue.hpp"
#include "core/base/fields.hpp"
#include "gateway/channels/standby_gate.hpp"

namespace ordergate::gateway::link {

inline constexpr std::size_t kMaxTextBytes = 65'536;

enum class Type : std::uint8_t {
  Greeting = 1,
  Proof = 2,
  Join = 3,
  Refusal = 4,
  Resume = 5,
  Records = 6,
  Follow = 7,
  Heartbeat = 8,
  Ack = 9,
  Check = 10,
  Yield = 11,
};

// Each side's first. Text: a nonce.
struct Greeting {
  static constexpr auto kType = Type::Greeting;
  std::uint32_t digest_version = 0;
};

// The standby's, and then the primary's. Text: an HMAC of both nonces under the secret.
struct Proof {
  static constexpr auto kType = Type::Proof;
};

// From the standby: how far its newest log goes. Text: its `runs` Run structs, its name, a line feed, and its shared
// settings.
struct Join {
  static constexpr auto kType = Type::Join;
  std::uint64_t term = 0;  // the latest that it knows of
  std::uint64_t end = 0;
  std::uint32_t day = 0;  // zero if it has no log
  std::uint32_t runs = 0;
};

// The connection ends. Text: why.
struct Refusal {
  static constexpr auto kType = Type::Refusal;
};

// From the primary: keep the log of this day up to the offset, and no later log. Zero is none of it.
struct Resume {
  static constexpr auto kType = Type::Resume;
  std::uint64_t offset = 0;
  std::uint32_t day = 0;
  std::uint32_t reserved = 0;
};

// Text: the next bytes of the log, cut anywhere.
struct Records {
  static constexpr auto kType = Type::Records;
  std::uint64_t offset = 0;
};

// The bytes so far end with a step, and hold all that the primary had committed when the standby joined.
struct Follow {
  static constexpr auto kType = Type::Follow;
};

struct Heartbeat {
  static constexpr auto kType = Type::Heartbeat;
  Stamp sent;  // by the primary's clock
};

// From the standby: what it has made safe, and the latest Heartbeat that came before those bytes were.
struct Ack {
  static constexpr auto kType = Type::Ack;
  Stamp heartbeat;
  std::uint64_t offset = 0;  // zero until it follows
  std::uint32_t day = 0;
  std::uint32_t reserved = 0;
  std::uint64_t checks_passed = 0;
  std::uint64_t checks_failed = 0;
};

// It comes just after the bytes up to its offset.
struct Check {
  static constexpr auto kType = Type::Check;
  StateCheck state;
};

// The primary has stopped on purpose, and the standby has all of its log.
struct Yield {
  static constexpr auto kType = Type::Yield;
  std::uint8_t lines_are_free = 0;  // the exchange has closed each connection
};

// Its views are into the bytes that it was read from.
struct Message {
  Type type{};
  std::size_t size_bytes = 0;
  std::string_view fields;
  std::string_view text;

  template <Fields Kind>
  Kind as() const noexcept {
    return fields_from<Kind>(fields);
  }
};

// The connection is of no further use.
struct Broken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// There must be room.
void encode(ByteQueue& out, Type type, std::string_view fields, std::string_view text) noexcept;
// The message at the front, or nothing if it is incomplete. Throws Broken for bytes that are none.
std::optional<Message> decode(std::string_view bytes);

}  // namespace ordergate::gateway::link
