#include "gateway/access/native/native_handshake.hpp"

#include <fmt/core.h>

#include "gateway/net/tls_handshake.hpp"

namespace ordergate::gateway {

NativeHandshake::NativeHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context,
                                 NativeClients& clients)
    : ScramHandshake(std::move(connection), context), clients_(clients) {
  this->connection().farewell = append_logout;
}

void NativeHandshake::on_input() {
  if (is_client_hello(connection().input())) return refuse("it speaks TLS, which only tls.listen does");
  const native::Frame frame = next_frame(connection());
  if (frame.status == native::Frame::Status::Incomplete) return connection().read_more();
  if (frame.status == native::Frame::Status::Malformed) return refuse("malformed frame: not this protocol");
  if (step() == Step::AwaitFirstMessage && frame.type == native::MessageType::Logon) {
    on_logon(frame);
  } else if (step() == Step::AwaitProof && frame.type == native::MessageType::Proof) {
    take_proof(frame.text);
  } else {
    return refuse(fmt::format("message type {} before the logon is complete", raw(frame.type)));
  }
  connection().consume(frame.size_bytes);
}

void NativeHandshake::on_logon(const native::Frame& frame) {
  if (const auto version = fields_from<std::uint16_t>(frame.fields); version != native::kVersion) {
    return refuse(fmt::format("protocol version {}; this gateway speaks {}", version, native::kVersion));
  }
  const auto logon = frame.as<native::Logon>();
  if (!logon || !take_first_message(frame.text)) return refuse("malformed Logon");
  logon_ = *logon;
}

void NativeHandshake::send_challenge(const std::string& challenge) {
  send_frame(connection(), native::Challenge{}, challenge);
  connection().flush();
  on_input();
}

void NativeHandshake::on_proved(oms::UserIndex user, const std::string& server_final) {
  if (clients_.has_room_for(user, logon_)) return clients_.add(hand_over(), user, logon_, server_final);
  refuse(fmt::format("clients.max_connections is {}, and all are in use", context().config.clients.max_connections),
         false);
}

}  // namespace ordergate::gateway
