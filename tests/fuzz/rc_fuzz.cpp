// Rc's parser: a client's stream, the items of a call, and the text of a request.
#include <algorithm>

#include "core/protocol/rc/report.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ordergate::fuzz {
namespace {

using namespace rc;

enum Part : char { kStream, kItems, kNewOrder, kChange, kParts };

// Whatever the request holds, its refusal is one frame with the cells of its form.
void check_echo(RequestForm form, const Request& request, const Fault& fault) {
  ReportWriter writer;
  const std::string_view bytes =
      writer.frame_of(Echo{.form = form, .request = request, .abandoned = Error{1, fault.rule}});
  const Frame frame = next_frame(bytes, true, kMaxFrameBytes);
  assert(frame.status == Frame::Status::Whole && frame.size_bytes == bytes.size());
  ItemReader items(frame.items);
  for (int i = 0; i < 3; ++i) assert(items.count());
  const auto cells = split(items.string().value(), kCellEnd);
  assert(items.empty() && cells.size() == (form == RequestForm::TwfNew ? 23U : 16U));
  assert(std::ranges::all_of(cells, is_printable));
}

void check_request(const RequestText& text) {
  Request request;
  const Fault fault = read_request(text, request);
  check_echo(text.form, request, fault);
  assert(request.symbol.valid() && request.tags.client_order_id.valid() && request.tags.user_data.valid());
  if (const auto sent = time_of_sending(request.tags)) assert(*sent > WallTime{});
  if (fault) return;
  auto cells = split(text.cells, kCellEnd);
  cells.resize(20);
  if (text.form == RequestForm::TwfNew) {
    assert(request.kind == RequestKind::New && parse_integer<int>(cells[15]) == request.terms.qty.lots);
    assert(request.terms.price_type != PriceType::Limit || Price::parse(cells[14]) == request.terms.price);
  } else if (request.kind == RequestKind::Cancel) {
    assert((cells[1].empty() || parse_integer<int>(cells[1]) == 0) && cells[2].empty() && cells[3].empty());
  }
}

void check_call(std::string_view items) {
  const Call call = read_call(items);
  const auto* requests = std::get_if<Requests>(&call);
  if (requests == nullptr) return;
  for (ItemReader pairs(requests->pairs); !pairs.empty();) check_request(next_request(pairs).value());
}

// What is read can be written, and is then read as the same.
void check_values(std::string_view bytes) {
  std::string again;
  if (const auto text = ItemReader(bytes).string()) {
    ItemWriter(again).string(*text);
    assert(ItemReader(again).string() == text);
  } else if (const auto time = ItemReader(bytes).time()) {
    ItemWriter(again).time(*time);
    assert(ItemReader(again).time() == time);
  } else if (const auto number = ItemReader(bytes).integer()) {
    ItemWriter(again).integer(*number);
    assert(ItemReader(again).integer() == number);
  }
}

// The frames in a stream that arrives in pieces of this size, and how it ends.
std::vector<std::string> frames_in(std::string_view stream, std::size_t piece_bytes) {
  std::vector<std::string> frames;
  std::optional<bool> checksums;
  for (std::string waiting; !stream.empty(); stream.remove_prefix(std::min(piece_bytes, stream.size()))) {
    waiting += stream.substr(0, piece_bytes);
    if (!checksums) {
      const Greeting greeted = read_greeting(waiting);
      if (greeted.status == Greeting::Status::Foreign) return {"foreign"};
      if (greeted.status == Greeting::Status::Incomplete) continue;
      checksums = greeted.checksums;
      waiting.erase(0, greeted.size_bytes);
    }
    for (Frame frame;
         (frame = next_frame(waiting, *checksums, kMaxLogonFrameBytes)).status != Frame::Status::Incomplete;) {
      if (frame.status != Frame::Status::Whole) {
        frames.push_back(describe_fault(frame, kMaxLogonFrameBytes));
        return frames;
      }
      frames.push_back(static_cast<char>(frame.function) + std::string(frame.items));
      waiting.erase(0, frame.size_bytes);
    }
  }
  return frames;
}

std::string cells_of(std::string text) {
  std::ranges::replace(text, '|', kCellEnd);
  return text;
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string order =
      cells_of("N|f|N|1799024400000100|g:1|8610|B0001|TXFA7|10|desk|1|B|O|L|23000.5|3|R|A|999|50");
  const std::string change = cells_of("|0||||f|N|mine|d:1|8610|A0000|1");
  std::string batch;
  ItemWriter(batch).null().count(2).count(1).string(order).count(2).string(change);
  std::string subscription;
  ItemWriter(subscription).count(0).count(2).time(WallTime(std::chrono::milliseconds(1500))).count(1).count(0x102);
  std::vector<std::string> all{static_cast<char>(kItems) + batch, static_cast<char>(kItems) + subscription,
                               static_cast<char>(kNewOrder) + order, static_cast<char>(kChange) + change};
  for (const bool checksums : {true, false}) {
    all.push_back(std::string{kStream, 2}.append(greeting(checksums)));
    for (const std::string& items : {subscription, batch}) append_frame(all.back(), Function::Orders, items, checksums);
  }
  return all;
}

void check(Input input) {
  const int part = input.byte() % kParts;
  if (part == kNewOrder) return check_request({RequestForm::TwfNew, input.rest()});
  if (part == kChange) return check_request({RequestForm::TwfChg, input.rest()});
  if (part == kItems) {
    check_values(input.rest());
    return check_call(input.rest());
  }
  const std::size_t piece_bytes = input.byte() + 1U;
  const std::vector<std::string> frames = frames_in(input.rest(), piece_bytes);
  assert(frames == frames_in(input.rest(), SIZE_MAX));
  for (const std::string& frame : frames) check_call(std::string_view(frame).substr(1));
}

}  // namespace ordergate::fuzz
