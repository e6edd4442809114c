#include "gateway/cluster/shipper.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostNewcomers = 8;
constexpr Nanos kPatienceForProof = 2s;
constexpr Nanos kPatienceForReading =
    120s;  // of a whole log, which a standby does before it joins and before it follows
constexpr Nanos kPatienceAtRoll = 5s;
constexpr Nanos kPatienceForLink = 10s;
constexpr Nanos kLongestAnswer = 500ms;
constexpr Nanos kHeartbeatEvery = 50ms;

// The first setting in which they differ, or nothing. One that only a later release knows is passed over.
std::string difference_between(std::string_view ours, std::string_view theirs) {
  const std::vector<std::string_view> their_lines = split(theirs, '\n');
  for (const std::string_view line : split(ours, '\n')) {
    const std::string_view key = cut(line, '=').first;
    const auto found = std::ranges::find(their_lines, key, [](std::string_view each) { return cut(each, '=').first; });
    if (line.empty() || found == their_lines.end() || *found == line) continue;
    return fmt::format("{} is {} on the primary, but {} on the standby", key, cut(line, '=').second,
                       escaped(cut(*found, '=').second));
  }
  return {};
}

}  // namespace

void Shipper::admit(Accepted accepted) {
  if (newcomers_.size() == kMostNewcomers) {
    const auto stranger =
        std::ranges::find_if(newcomers_, [](const Newcomer& each) { return !each.link->is_trusted(); });
    newcomers_.erase(stranger != newcomers_.end() ? stranger : newcomers_.begin());
  }
  newcomers_.push_back(
      {std::make_unique<PeerLink>(PeerLink::Side::Primary, std::move(accepted.socket), accepted.peer, context_.cluster),
       context_.host.now()});
}

std::size_t Shipper::poll() {
  const Stamp now = context_.host.now();
  std::size_t work = 0;
  try {
    if (standby_) work += serve(*standby_, now);
  } catch (const std::runtime_error& error) {
    told_.write(Severity::Warning, fmt::format("no link with the standby, node {}: {}", standby_->node, error.what()));
    standby_.reset();
    ++work;
  }
  newcomers_.remove_if([&](Newcomer& newcomer) {
    try {
      work += serve(newcomer, now);
      return newcomer.link == nullptr;
    } catch (const std::runtime_error& error) {
      told_.write(Severity::Warning, fmt::format("a connection to cluster.listen from {} has ended: {}",
                                                 newcomer.link->peer().host, error.what()));
      return true;
    }
  });
  return work;
}

std::size_t Shipper::serve(Newcomer& newcomer, Stamp now) {
  PeerLink& link = *newcomer.link;
  const std::size_t received = link.receive();
  const auto message = link.front();
  link.flush();
  if (message) {
    join(newcomer, *message, now);
  } else if (now - newcomer.since > (link.is_trusted() ? kPatienceForReading : kPatienceForProof)) {
    throw link::Broken("it doesn't answer");
  }
  return received;
}

void Shipper::join(Newcomer& newcomer, const link::Message& message, Stamp now) {
  PeerLink& link = *newcomer.link;
  const auto join = message.as<link::Join>();
  if (message.type != link::Type::Join || join.runs > message.text.size() / sizeof(Run)) {
    link.refuse("a message out of turn");
  }
  LogExtent extent{join.day, join.end};
  std::string_view text = message.text;
  for (; extent.runs.size() < join.runs; text.remove_prefix(sizeof(Run))) extent.runs.push_back(fields_from<Run>(text));
  const auto [node, settings] = cut(text, '\n');

  if (!is_valid_user_name(node)) link.refuse("cluster.node is no name");
  if (node == context_.cluster.node) link.refuse(fmt::format("both nodes have the cluster.node {}", node));
  if (join.term > term_) link.refuse("this node is no longer the primary");
  if (const std::string difference = difference_between(shared_settings(context_.config), settings);
      !difference.empty())
    link.refuse(difference);
  if (standby_ && standby_->node != node && keeps_up(now))
    link.refuse("the pair has a standby, node " + standby_->node);

  standby_ = std::make_unique<Standby>(
      Standby{.link = std::move(newcomer.link), .node = std::string(node), .extent = std::move(extent), .heard = now});
  link.pop(message);
  ack_.offset = 0;
}

std::size_t Shipper::serve(Standby& standby, Stamp now) {
  PeerLink& link = *standby.link;
  // Until a Gateway is open, the last records may be in a ring that nobody reads, and the standby would drop them.
  if (!standby.feed && live_.ring != nullptr) {
    standby.feed.emplace(context_.config.log_dir, live_, standby.extent, link);
    standby.heard = now = context_.host.now();
  }
  std::size_t work = 0;
  if (standby.feed) {
    const bool was_live = standby.feed->is_live();
    work += standby.feed->poll();
    if (!was_live && standby.feed->is_live()) standby.told_to_follow = now;
  }
  if (now >= standby.next_heartbeat && standby.told_to_follow == kNever) {
    link.send(link::Heartbeat{now});
    standby.next_heartbeat = now + kHeartbeatEvery;
  }
  link.flush();

  work += link.receive();
  for (std::optional<link::Message> message; (message = link.front()); link.pop(*message)) {
    if (message->type == link::Type::Ack) on(message->as<link::Ack>(), standby);
    standby.heard = now;
  }
  if (now - standby.heard > (standby.told_to_follow != kNever ? kPatienceForReading : kPatienceForLink)) {
    throw link::Broken("it doesn't answer");
  }
  return work;
}

void Shipper::on(const link::Ack& ack, Standby& standby) {
  if (ack.heartbeat > context_.host.now() || (ack.day == live_.day && ack.offset > live_.end())) {
    throw link::Broken("it confirms what we haven't sent");
  }
  const Stamp heartbeat = std::max(ack.heartbeat, ack_.heartbeat);
  ack_ = ack;
  ack_.heartbeat = heartbeat;
  if (standby.told_to_follow == kNever || confirmed() == 0) return;
  standby.told_to_follow = kNever;
  standby.has_followed = true;
  standby.followed_at = context_.host.now();
  told_.forget();
}

void Shipper::open(const LiveLog& log) {
  // A new run may begin with a step that is too long for the standby's ring, so it has to copy again.
  if (standby_ && standby_->feed && log.day == live_.day) standby_.reset();
  live_ = log;
}

void Shipper::close() noexcept { live_ = {.path = live_.path, .day = live_.day, .closed_end = live_.end()}; }

std::uint64_t Shipper::confirmed() const noexcept { return standby_ && ack_.day == live_.day ? ack_.offset : 0; }

bool Shipper::keeps_up(Stamp now) const noexcept {
  if (!standby_ || !standby_->has_followed) return false;
  if (standby_->told_to_follow != kNever) return now - standby_->told_to_follow < kPatienceAtRoll;
  const bool is_far_behind = confirmed() != 0 && live_.end() - confirmed() > context_.config.journal.ring_bytes;
  return now - std::max(ack_.heartbeat, standby_->followed_at) < kLongestAnswer && !is_far_behind;
}

bool Shipper::is_opening(Stamp now) const noexcept {
  return standby_ && (standby_->told_to_follow != kNever || now - standby_->followed_at < kLongestAnswer);
}

void Shipper::yield(const link::Yield& yield) try {
  if (!standby_) return;
  standby_->link->send(yield);
  standby_->link->flush();
} catch (const link::Broken&) {
  return;  // the standby takes over a second later
}

void Shipper::add_watched(std::vector<pollfd>& watched) const {
  if (standby_) watched.push_back(standby_->link->watched());
  for (const Newcomer& newcomer : newcomers_) watched.push_back(newcomer.link->watched());
}

}  // namespace ordergate::gateway
