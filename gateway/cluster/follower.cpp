#include "gateway/cluster/follower.hpp"

#include <fmt/core.h>

#include "gateway/state/digest.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kRedialAfter = 100ms;
constexpr Nanos kRedialAfterFault = 5s;  // a copy that fails would otherwise be made ten times a second
constexpr Nanos kPatienceForConnection = 2s;
constexpr Nanos kPatienceForPrimary = 10s;  // it reads its whole log before it answers a Join
constexpr std::size_t kMostRuns = 1024;

}  // namespace

std::size_t Follower::poll(const PairRoles* primary) {
  if (link_ && (primary == nullptr || primary->term != primary_.term || primary->address != primary_.address))
    hang_up();
  const Stamp now = context_.host.now();
  if (primary == nullptr || (!link_ && now < dial_at_ && primary->term == primary_.term)) return 0;
  const auto fail = [&](Severity severity, const char* why, Nanos pause) {
    told_.write(severity,
                fmt::format("no link with the primary, node {} at {}: {}", primary->primary, primary->address, why));
    hang_up();
    dial_at_ = now + pause;
    return std::size_t{1};
  };
  try {
    if (!link_) dial(*primary, now);
    const std::size_t work = serve(*link_);
    if (yield_) hang_up();
    if (link_ && now - std::max(heard_, dialled_) > (has_joined_ ? kPatienceForPrimary : kPatienceForConnection)) {
      throw link::Broken("it doesn't answer");
    }
    return work;
  } catch (const link::Broken& error) {
    const bool is_failing = copy_.replica() != nullptr && copy_.replica()->is_failing();
    return fail(Severity::Warning, error.what(), is_failing ? kRedialAfterFault : kRedialAfter);
  } catch (const std::runtime_error& error) {
    return fail(Severity::Error, error.what(), kRedialAfterFault);
  }
}

void Follower::dial(const PairRoles& primary, Stamp now) try {
  if (primary.term != primary_.term) {
    yield_.reset();
    heard_ = now;  // it isn't silent until it has had the time to answer
  }
  primary_ = primary;
  const auto address = Address::parse(primary.address);
  if (!address || !is_numeric(*address)) throw std::runtime_error("that is no address");
  link_ =
      std::make_unique<PeerLink>(PeerLink::Side::Standby, context_.host.dial(*address, {}), *address, context_.cluster);
  dialled_ = now;
} catch (const std::runtime_error& error) {
  throw link::Broken(error.what());
}

void Follower::hang_up() noexcept {
  if (yield_) dial_at_ = kNever;  // until there is a new term
  link_.reset();
  has_joined_ = owes_ack_ = false;
  phase_ = Phase::Joining;
  ack_ = {.checks_passed = ack_.checks_passed, .checks_failed = ack_.checks_failed};
}

std::size_t Follower::serve(PeerLink& link) {
  if (follows() && copy_.replica()->is_failing()) link.refuse("the standby's log cannot be written");
  const std::size_t received = link.receive();
  std::size_t taken = 0;
  for (std::optional<link::Message> message; commit() && (message = link.front()); ++taken) {
    take(link, *message);
    link.pop(*message);
  }
  if (link.is_trusted() && !has_joined_) join(link);
  confirm(link);
  apply();
  if (taken != 0) heard_ = context_.host.now();
  return received + taken;
}

// False while the disk is behind. The messages then wait, and the primary soon goes on alone.
bool Follower::commit() {
  if (!follows()) return true;
  Replica& replica = *copy_.replica();
  const bool is_done = replica.commit();
  owes_ack_ = owes_ack_ || replica.end() != ack_.offset;
  return is_done;
}

void Follower::join(PeerLink& link) {
  LogExtent extent = copy_.extent();
  const std::size_t count = std::min(extent.runs.size(), kMostRuns);
  std::string text;
  for (const Run& run : std::span(extent.runs).last(count)) text += bytes_of(run);
  text += context_.cluster.node + '\n' + shared_settings(context_.config);
  link.send(link::Join{primary_.term, extent.end, extent.day, static_cast<std::uint32_t>(count)}, text);
  has_joined_ = true;
  dialled_ = context_.host.now();
}

void Follower::take(PeerLink& link, const link::Message& message) {
  switch (message.type) {
    case link::Type::Records:
      return take_records(message);
    case link::Type::Heartbeat:
      ack_.heartbeat = message.as<link::Heartbeat>().sent;
      owes_ack_ = true;
      break;
    case link::Type::Resume: {
      if (!has_joined_) throw link::Broken("it sent a message out of turn");
      const auto resume = message.as<link::Resume>();
      confirm(link);
      copy_.resume(resume.day, resume.offset);
      phase_ = Phase::Copying;
      next_offset_ = copy_.copied();
      break;
    }
    case link::Type::Follow:
      if (phase_ != Phase::Copying) throw link::Broken("it sent a message out of turn");
      copy_.follow(primary_);
      phase_ = Phase::Following;
      owes_ack_ = true;
      told_.forget();
      context_.log.write(Severity::Info, fmt::format("following node {}, with {} orders so far", primary_.primary,
                                                     copy_.replica()->state().book().orders().size()));
      break;
    case link::Type::Check:
      if (follows() && link.can_compare_states()) check(message.as<link::Check>().state);
      break;
    case link::Type::Yield:
      yield_ = message.as<link::Yield>();
      break;
    default:
      break;
  }
}

void Follower::take_records(const link::Message& message) {
  if (phase_ == Phase::Joining || message.as<link::Records>().offset != next_offset_) {
    throw link::Broken("it sent records out of turn");
  }
  follows() ? copy_.replica()->take(message.text) : copy_.copy(message.text);
  next_offset_ += message.text.size();
}

void Follower::check(const StateCheck& theirs) {
  apply();
  const Replica& replica = *copy_.replica();
  if (theirs.offset != replica.end()) return;
  if (partial_digest_of(replica.state(), theirs.part) == theirs.digest) {
    ++ack_.checks_passed;
    return;
  }
  ++ack_.checks_failed;
  copy_.close_replica();
  throw std::runtime_error(
      fmt::format("its state differs from ours at offset {} of the log, so ours is built again. Please report this",
                  theirs.offset));
}

void Follower::confirm(PeerLink& link) {
  if (std::exchange(owes_ack_, false)) {
    ack_.day = copy_.day();
    ack_.offset = follows() ? copy_.replica()->end() : 0;
    link.send(ack_);
  }
  link.flush();
}

// A State that has refused a record is of no further use.
void Follower::apply() try {
  if (follows()) copy_.replica()->apply();
} catch (const std::runtime_error&) {
  copy_.close_replica();
  throw;
}

void Follower::add_watched(std::vector<pollfd>& watched) const {
  if (link_) watched.push_back(link_->watched());
}

}  // namespace ordergate::gateway
