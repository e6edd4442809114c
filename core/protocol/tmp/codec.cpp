#include "core/protocol/tmp/codec.hpp"

#include <bit>
#include <concepts>
#include <cstring>
#include <type_traits>

namespace ordergate::tmp {
namespace {

constexpr std::size_t kUncountedBytes = 3;  // MsgLength leaves out itself and the checksum
constexpr std::size_t kLengthBytes = 2;
constexpr std::size_t kTypeOffset = 12;
constexpr std::uint8_t kTargetOrderLine = 4;
constexpr std::uint8_t kProtocolTmp = 1;

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

// From this host's order to the wire's, and back.
template <Scalar T>
T big_endian(T value) noexcept {
  if constexpr (sizeof(T) == 2) return static_cast<T>(__builtin_bswap16(static_cast<std::uint16_t>(value)));
  if constexpr (sizeof(T) == 4) return static_cast<T>(__builtin_bswap32(static_cast<std::uint32_t>(value)));
  if constexpr (sizeof(T) == 8) return static_cast<T>(__builtin_bswap64(static_cast<std::uint64_t>(value)));
  return value;
}

// The sum of a frame's bytes, in sixteen lanes. No frame is shorter than that.
char checksum(std::string_view bytes) noexcept {
  using Lanes [[gnu::vector_size(16)]] = std::uint8_t;
  constexpr Lanes kPlaces{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static_assert(kMinFrameBytes > sizeof(Lanes));
  const auto lanes_at = [&](std::size_t at) {
    Lanes lanes;
    std::memcpy(&lanes, bytes.data() + at, sizeof lanes);
    return lanes;
  };
  // The last sixteen bytes overlap those before them, so only the ones that are left over count.
  const std::size_t last = bytes.size() - sizeof(Lanes);
  const auto overlap = static_cast<std::uint8_t>((0 - last) % sizeof(Lanes));
  Lanes sums = kPlaces >= overlap ? lanes_at(last) : Lanes{};
  for (std::size_t at = 0; at < last; at += sizeof(Lanes)) sums += lanes_at(at);

  constexpr std::uint64_t kEvenBytes = 0x00FF'00FF'00FF'00FF;
  std::uint64_t pairs = 0;
  for (const std::uint64_t half : std::bit_cast<std::array<std::uint64_t, 2>>(sums)) {
    pairs += (half & kEvenBytes) + (half >> 8U & kEvenBytes);
  }
  return static_cast<char>(pairs * 0x0001'0001'0001'0001 >> 48U);
}

// Each layout below is written once and walked by a Reader or a Writer. The frame's size is checked before the walk.
struct Reader {
  const char* at;

  void bytes(void* field, std::size_t count) noexcept {
    std::memcpy(field, at, count);
    at += count;
  }
  template <Scalar T>
  void scalar(T& field) noexcept {
    bytes(&field, sizeof field);
    field = big_endian(field);
  }
  void constant(std::uint8_t /*value*/) noexcept { ++at; }
  void symbol_type(SymbolType& type, std::uint8_t offset) noexcept {
    const auto value = static_cast<std::uint8_t>(*at++ - offset);
    type = value <= raw(SymbolType::Text) ? SymbolType{value} : SymbolType::Unknown;
  }
};

struct Writer {
  char* at;

  void bytes(const void* field, std::size_t count) noexcept {
    std::memcpy(at, field, count);
    at += count;
  }
  template <Scalar T>
  void scalar(T field) noexcept {
    field = big_endian(field);
    bytes(&field, sizeof field);
  }
  void constant(std::uint8_t value) noexcept { scalar(value); }
  void symbol_type(SymbolType type, std::uint8_t offset) noexcept {
    scalar(static_cast<std::uint8_t>(raw(type) + offset));
  }
};

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

template <class Field>
void walk_one(auto& io, Field& field) noexcept {
  if constexpr (Scalar<Field>) {
    io.scalar(field);
  } else if constexpr (Is<Field, MsgTime>) {
    io.scalar(field.epoch_s);
    io.scalar(field.ms);
  } else {
    io.bytes(field.data(), field.size());
  }
}

void walk(auto& io, auto&... fields) noexcept { (walk_one(io, fields), ...); }

void header_layout(auto& io, auto& h) noexcept {
  walk(io, h.msg_seq_num, h.msg_time, h.message_type, h.session_fcm_id, h.session_id);
  if (!is_request(h.message_type)) walk(io, h.status_code);
}

void order_layout(auto& io, auto& m, bool long_symbol) noexcept {
  walk(io, m.exec_type, m.cm_id, m.fcm_id, m.ord_no.chars, m.ord_id, m.user_define);
  io.symbol_type(m.symbol_type, long_symbol ? 2 : 0);
  io.bytes(m.symbol.data(), kShortSymbolBytes);
  if (long_symbol) io.bytes(m.symbol.data() + kShortSymbolBytes, m.symbol.size() - kShortSymbolBytes);
  walk(io, m.price, m.qty, m.ivac_no, m.ivac_flag, m.side, m.pri_type, m.time_in_force, m.pos_eff);
}

// An R22 has a single product's fill in the place of the first leg.
void short_fill_layout(Reader& io, Report& m) noexcept {
  walk(io, m.leg_px[0], m.leg_px[1], m.leg_qty[0], m.leg_qty[1]);
  m.last_px = m.leg_px[0];
  m.last_qty = m.leg_qty[0];
}

void short_fill_layout(Writer& io, const Report& m) noexcept {
  const bool has_legs = m.leg_qty[1] != 0;
  walk(io, has_legs ? m.leg_px[0] : m.last_px, m.leg_px[1], has_legs ? m.leg_qty[0] : m.last_qty, m.leg_qty[1]);
}

void report_layout(auto& io, auto& m) noexcept {
  const MessageType type = m.header.message_type;
  if (type == MessageType::R02 || type == MessageType::R32) {
    order_layout(io, m, type == MessageType::R32);
    walk(io, m.last_px, m.last_qty, m.px_sub_total, m.cum_qty, m.leaves_qty, m.before_qty);
    walk(io, m.leg_side[0], m.leg_side[1], m.leg_px[0], m.leg_px[1], m.leg_qty[0], m.leg_qty[1]);
    walk(io, m.org_trans_time, m.transact_time);
    io.constant(kTargetOrderLine);
    walk(io, m.uniq_id, m.rpt_seq);
    io.constant(kProtocolTmp);
    return;
  }
  walk(io, m.exec_type, m.fcm_id, m.ord_no.chars, m.ord_id, m.user_define);
  if (type == MessageType::R03) return walk(io, m.rpt_seq, m.side);
  walk(io, m.side, m.pos_eff, m.leaves_qty, m.before_qty);
  short_fill_layout(io, m);
  walk(io, m.transact_time, m.uniq_id, m.rpt_seq);
  io.constant(kProtocolTmp);
  walk(io, m.price);
}

template <class M>
void body_layout(auto& io, M& m) noexcept {
  if constexpr (Is<M, L10>) {
    walk(io, m.start_in_bound_num);
  } else if constexpr (Is<M, L30>) {
    walk(io, m.append_no, m.end_out_bound_num, m.system_type, m.encrypt_method);
  } else if constexpr (Is<M, L40>) {
    walk(io, m.append_no, m.fcm_id, m.session_id, m.system_type, m.ap_code, m.key_value, m.request_start_seq,
         m.cancel_order_sec);
  } else if constexpr (Is<M, L41>) {
    walk(io, m.is_eof, m.file_size);
  } else if constexpr (Is<M, L50>) {
    walk(io, m.heart_bt_int, m.max_flow_ctrl_cnt);
  } else if constexpr (Is<M, R14>) {
    walk(io, m.request_id, m.bulletin_number, m.bulletin_time, m.system_type);
  } else if constexpr (Is<M, Request>) {
    order_layout(io, m, m.long_symbol);
    walk(io, m.order_source, m.info_source);
  } else if constexpr (Is<M, Report>) {
    report_layout(io, m);
  }
}

// The size of a frame without its `data`, for the messages that end in some; 0 for the others.
template <class Message>
constexpr std::size_t overhead_bytes() noexcept {
  if (Is<Message, L41>) return kL41OverheadBytes;
  if (Is<Message, R14>) return kR14OverheadBytes;
  return Is<Message, R18> ? kR18OverheadBytes : 0;
}

template <class Message>
bool carries(MessageType type) noexcept {
  if constexpr (Is<Message, Request>) {
    return is_request(type);
  } else if constexpr (Is<Message, Report>) {
    return is_report(type);
  } else {
    return type == Message::kType;
  }
}

template <class Message>
MessageType type_of(const Message& message) noexcept {
  if constexpr (Is<Message, Request>) {
    return message.long_symbol ? MessageType::R31 : MessageType::R01;
  } else if constexpr (Is<Message, Report>) {
    return message.header.message_type;
  } else {
    return Message::kType;
  }
}

MessageType type_in(std::string_view frame) noexcept { return static_cast<MessageType>(frame[kTypeOffset]); }

bool size_suits(MessageType type, std::size_t size) noexcept {
  if (const std::size_t fixed = frame_bytes(type)) return size == fixed;
  return size >= (type == MessageType::L41 ? kL41OverheadBytes : kMinFrameBytes) && size <= kMaxFrameBytes;
}

// False, with nothing read, unless the bytes have the type and the size of a Message.
template <class Message>
bool read_into(Message& message, std::string_view frame) noexcept {
  if (frame.size() < kMinFrameBytes) return false;
  const MessageType type = type_in(frame);
  if (!carries<Message>(type) || !size_suits(type, frame.size())) return false;
  // next_frame() lets a short R14 through, since a bulletin that can't be read is no reason to drop a line.
  constexpr std::size_t kOverhead = overhead_bytes<Message>();
  if (frame.size() < kOverhead) return false;
  if constexpr (std::derived_from<Message, OrderFields>) {
    message.long_symbol = type == MessageType::R31 || type == MessageType::R32;
    message.symbol_type = SymbolType::Unknown;
  }
  Reader reader{frame.data() + kLengthBytes};
  header_layout(reader, message.header);
  body_layout(reader, message);
  if constexpr (kOverhead != 0) message.data = {reader.at, frame.size() - kOverhead};
  return true;
}

}  // namespace

Frame next_frame(std::string_view stream) noexcept {
  if (stream.size() < kLengthBytes) return {};
  std::uint16_t length = 0;
  std::memcpy(&length, stream.data(), sizeof length);
  const std::size_t size = big_endian(length) + kUncountedBytes;
  if (size < kMinFrameBytes) return {Framing::BadLength};
  if (stream.size() <= kTypeOffset) return {};
  const MessageType type = type_in(stream);
  if (!size_suits(type, size)) return {Framing::BadLength, type};
  if (stream.size() < size) return {};
  const bool sound = checksum(stream.substr(0, size - 1)) == stream[size - 1];
  return {sound ? Framing::Complete : Framing::BadChecksum, type, stream.substr(0, size)};
}

std::optional<Header> decode_header(std::string_view frame) noexcept {
  if (frame.size() < kMinFrameBytes) return std::nullopt;
  Header header;
  Reader reader{frame.data() + kLengthBytes};
  header_layout(reader, header);
  return header;
}

template <class Message>
[[gnu::flatten]] std::optional<Message> decode(std::string_view frame) noexcept {
  std::optional<Message> message(std::in_place);
  if (!read_into(*message, frame)) message.reset();
  return message;
}

[[gnu::flatten]] Report decode_report(std::string_view frame) noexcept {
  Report report;
  if (!read_into(report, frame)) report.header = decode_header(frame).value_or(Header{});
  return report;
}

template <class Message>
[[gnu::flatten]] std::size_t encode(std::span<char> space, const Message& message) noexcept {
  Header header = message.header;
  header.message_type = type_of(message);
  std::size_t size = frame_bytes(header.message_type);
  constexpr std::size_t kOverhead = overhead_bytes<Message>();
  if constexpr (kOverhead != 0) size = kOverhead + message.data.size();
  if (!carries<Message>(header.message_type) || size > space.size() || size > kMaxFrameBytes) return 0;
  Writer writer{space.data()};
  writer.scalar(static_cast<std::uint16_t>(size - kUncountedBytes));
  header_layout(writer, header);
  body_layout(writer, message);
  if constexpr (kOverhead != 0) message.data.copy(writer.at, message.data.size());
  space[size - 1] = checksum({space.data(), size - 1});
  return size;
}

template std::optional<L10> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L10&) noexcept;
template std::optional<L20> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L20&) noexcept;
template std::optional<L30> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L30&) noexcept;
template std::optional<L40> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L40&) noexcept;
template std::optional<L41> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L41&) noexcept;
template std::optional<L42> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L42&) noexcept;
template std::optional<L50> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L50&) noexcept;
template std::optional<L60> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const L60&) noexcept;
template std::optional<R04> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const R04&) noexcept;
template std::optional<R05> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const R05&) noexcept;
template std::optional<R14> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const R14&) noexcept;
template std::optional<R18> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const R18&) noexcept;
template std::optional<Request> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const Request&) noexcept;
template std::optional<Report> decode(std::string_view) noexcept;
template std::size_t encode(std::span<char>, const Report&) noexcept;

}  // namespace ordergate::tmp
