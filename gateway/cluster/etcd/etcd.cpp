#include "gateway/cluster/etcd/etcd.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "core/protocol/native/crypto.hpp"
#include "gateway/cluster/etcd/http_client.hpp"

namespace ordergate::gateway {
namespace {

using Json = nlohmann::json;
using native::to_base64;

struct NotEtcds : std::exception {};

struct NotFound : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// gRPC's status codes.
constexpr std::int64_t kNotFound = 5;
// An invalid argument, permission denied, no space, a failed precondition, and no authentication.
constexpr std::array<std::int64_t, 5> kRefusals{3, 7, 8, 9, 16};

// etcd leaves out a field that is empty or zero.
std::string bytes_in(const Json& object, const char* name) {
  if (!object.contains(name)) return {};
  const auto& text = object.at(name).get_ref<const std::string&>();
  std::string bytes = native::from_base64(text);
  if (bytes.empty() && !text.empty()) throw NotEtcds();
  return bytes;
}

// etcd writes 64-bit numbers as strings.
std::int64_t number_in(const Json& object, const char* name) {
  if (!object.contains(name)) return 0;
  const auto number = parse_integer<std::int64_t>(object.at(name).get_ref<const std::string&>());
  if (!number) throw NotEtcds();
  return *number;
}

std::chrono::seconds ttl_in(const Json& object) {
  constexpr std::int64_t kMaxTtl = 9'000'000'000;  // etcd's own limit, which still fits in Nanos
  const std::int64_t ttl = number_in(object, "TTL");
  if (ttl > kMaxTtl) throw NotEtcds();
  return std::chrono::seconds(std::max<std::int64_t>(ttl, 0));
}

std::string text_of(Etcd::LeaseId lease) { return std::to_string(static_cast<std::int64_t>(lease)); }

Json keys_with(std::string prefix) {
  Json range{{"key", to_base64(prefix)}};
  ++prefix.back();
  range["range_end"] = to_base64(prefix);
  return range;
}

Json compare_for(const Etcd::Condition& condition) {
  const bool is_exact = condition.kind == Etcd::Condition::Kind::WrittenAt;
  Json compare = is_exact ? Json{{"key", to_base64(condition.key)}} : keys_with(condition.key);
  compare["target"] = "MOD";
  compare["result"] = is_exact ? "EQUAL" : "LESS";
  compare["mod_revision"] = std::to_string(is_exact ? condition.revision : condition.revision + 1);
  return compare;
}

Json request_for(const Etcd::Transaction& transaction) {
  Json request = Json::object();
  for (const Etcd::Condition& condition : transaction.conditions) request["compare"].push_back(compare_for(condition));
  for (const Etcd::Entry& put : transaction.puts) {
    request["success"].emplace_back()["request_put"] = {
        {"key", to_base64(put.key)}, {"value", to_base64(put.value)}, {"lease", text_of(put.lease)}};
  }
  for (const std::string& key : transaction.deletions) {
    request["success"].emplace_back()["request_delete_range"]["key"] = to_base64(key);
  }
  if (transaction.read_prefix.empty()) return request;
  for (const char* branch : {"success", "failure"}) {
    request[branch].emplace_back()["request_range"] = keys_with(transaction.read_prefix);
  }
  return request;
}

std::vector<Etcd::Entry> entries_in(const Json& responses) {
  if (!responses.is_array() || responses.empty()) throw NotEtcds();
  const Json& range = responses.back().at("response_range");
  std::vector<Etcd::Entry> entries;
  if (!range.contains("kvs")) return entries;
  for (const Json& each : range.at("kvs")) {
    entries.push_back({bytes_in(each, "key"), bytes_in(each, "value"), Etcd::LeaseId{number_in(each, "lease")},
                       number_in(each, "mod_revision")});
    if (entries.back().key.empty() || entries.back().revision <= 0) throw NotEtcds();
  }
  return entries;
}

Json parse_answer(const std::string& body) {
  constexpr int kMaxDepth = 16;
  return Json::parse(body, [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    if (depth > kMaxDepth) throw NotEtcds();
    return true;
  });
}

std::string excerpt_of(std::string_view text) { return escaped(trimmed(text).substr(0, 200)); }

}  // namespace

class Etcd::Session {
 public:
  Session(const ClusterConfig& config, Limits limits)
      : tls(config.etcd_tls), http(tls, limits.answer_bytes), urls_(config.etcd), call_time_(limits.call_time) {
    if (urls_.empty()) throw std::runtime_error("cluster.etcd must list at least one URL");
  }

  // Returns what `read` makes of the answer.
  template <class Read>
  auto call(std::string_view path, const Json& request, Stamp deadline, const Read& read) {
    const HttpClient::Reply reply = post(path, request.dump(), deadline);
    try {
      const Json whole = parse_answer(reply.body);
      if (whole.contains("error")) throw_error(whole);
      // The answer of a streaming call is wrapped.
      const Json& answer = whole.contains("result") ? whole.at("result") : whole;
      if (reply.status != 200 || !answer.at("header").contains("cluster_id")) throw NotEtcds();
      return read(answer);
    } catch (const Json::exception&) {
      throw_not_etcds(reply);
    } catch (const NotEtcds&) {
      throw_not_etcds(reply);
    }
  }

  const std::string& url() const noexcept { return urls_[current_]; }

  const TlsFiles tls;
  HttpClient http;

 private:
  HttpClient::Reply post(std::string_view path, const std::string& body, Stamp deadline) {
    for (std::size_t tried = 1;; ++tried) {
      const Nanos left = deadline - monotonic_now();
      if (left <= Nanos::zero()) throw EtcdUnreachable(leave_url("it answers too slowly"));
      HttpClient::Reply reply = http.post(url() + std::string(path), body, std::min(call_time_, left));
      if (reply.failure.empty()) return reply;
      const std::string failure = leave_url(escaped(reply.failure));
      if (reply.was_sent || reply.timed_out || tried == urls_.size()) throw EtcdUnreachable(failure);
    }
  }

  [[noreturn]] void throw_error(const Json& whole) {
    const bool is_of_stream = whole.at("error").is_object();
    const Json& error = is_of_stream ? whole.at("error") : whole;
    const auto code = error.at(is_of_stream ? "grpc_code" : "code").get<std::int64_t>();
    const std::string message = excerpt_of(error.at("message").get_ref<const std::string&>());
    if (code == kNotFound) throw NotFound(fmt::format("etcd at {}: {}", url(), message));
    if (std::ranges::count(kRefusals, code) != 0) throw std::runtime_error(leave_url(message));
    throw EtcdUnreachable(leave_url(message));
  }

  [[noreturn]] void throw_not_etcds(const HttpClient::Reply& reply) {
    throw EtcdUnreachable(leave_url(fmt::format("the answer is not etcd's (HTTP {}: '{}'); check cluster.etcd",
                                                reply.status, excerpt_of(reply.body))));
  }

  // Moves on to the next URL, and returns the message about the one that failed.
  std::string leave_url(std::string_view cause) {
    std::string message = fmt::format("etcd at {}: {}", url(), cause);
    current_ = (current_ + 1) % urls_.size();
    return message;
  }

  std::vector<std::string> urls_;
  Nanos call_time_;
  std::size_t current_ = 0;
};

Etcd::Etcd(const ClusterConfig& config, Limits limits) : session_(std::make_unique<Session>(config, limits)) {}

Etcd::~Etcd() = default;

Etcd::Outcome Etcd::transact(const Transaction& transaction, Stamp deadline) {
  return session_->call("/v3/kv/txn", request_for(transaction), deadline, [&](const Json& answer) {
    Outcome outcome{answer.value("succeeded", false), number_in(answer.at("header"), "revision")};
    if (outcome.revision <= 0 || outcome.revision == INT64_MAX) throw NotEtcds();
    if (!transaction.read_prefix.empty()) outcome.entries = entries_in(answer.at("responses"));
    for (const Entry& entry : outcome.entries) {
      if (!entry.key.starts_with(transaction.read_prefix)) throw NotEtcds();
    }
    return outcome;
  });
}

Etcd::Lease Etcd::grant(std::chrono::seconds ttl, Stamp deadline) {
  return session_->call("/v3/lease/grant", {{"TTL", std::to_string(ttl.count())}}, deadline, [](const Json& answer) {
    const Lease lease{LeaseId{number_in(answer, "ID")}, ttl_in(answer)};
    if (lease.id == LeaseId::None || lease.ttl.count() == 0) throw NotEtcds();
    return lease;
  });
}

std::chrono::seconds Etcd::keep_alive(LeaseId lease, Stamp deadline) {
  return session_->call("/v3/lease/keepalive", {{"ID", text_of(lease)}}, deadline, ttl_in);
}

void Etcd::revoke(LeaseId lease, Stamp deadline) try {
  session_->call("/v3/lease/revoke", {{"ID", text_of(lease)}}, deadline, [](const Json& /*answer*/) {});
} catch (const NotFound&) {
  return;
}

void Etcd::abandon() noexcept { session_->http.abandon(); }

const std::string& Etcd::url() const noexcept { return session_->url(); }

std::string Etcd::command_to_delete(std::string_view key) const {
  const TlsFiles& tls = session_->tls;
  std::string command = fmt::format("etcdctl del {} --endpoints={}", key, url());
  if (!tls.authorities.empty()) command += " --cacert=" + tls.authorities;
  if (!tls.certificate.empty()) command += fmt::format(" --cert={} --key={}", tls.certificate, tls.key);
  return escaped(command);
}

}  // namespace ordergate::gateway
