#include "client/web/site.hpp"

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"
#include "core/platform/whole_file.hpp"

namespace ordergate::web {
namespace {

constexpr std::size_t kMaxFileBytes = 4 << 20;
constexpr std::string_view kScript = "text/javascript; charset=utf-8";

// Another site could point its own name at 127.0.0.1, and the browser would then let it read us. With TLS, the
// certificate prevents that.
bool names_loopback(const std::string& host) {
  auto address = Address::parse(host);
  if (!address) address = Address::parse(host + ":80");
  return address &&
         (equal_ignoring_case(address->host, "localhost") || (is_numeric(*address) && is_loopback(*address)));
}

}  // namespace

PageFiles read_page_files(const std::filesystem::path& folder, const std::filesystem::path& chart_library) {
  const std::map<std::filesystem::path, std::string_view> types{
      {".css", "text/css; charset=utf-8"}, {".js", kScript}, {".svg", "image/svg+xml"}};
  if (!exists(chart_library))
    throw std::runtime_error(chart_library.string() + " is missing; install Debian's package libjs-chart.js");
  PageFiles files{
      {"/", {Status::Ok, read_whole_file(folder / "index.html", kMaxFileBytes), "text/html; charset=utf-8"}},
      {"/chart.min.js", {Status::Ok, read_whole_file(chart_library, kMaxFileBytes), kScript}}};
  for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(folder)) {
    const auto type = types.find(file.extension());
    if (type == types.end()) continue;
    files["/" + file.lexically_relative(folder).string()] = {Status::Ok, read_whole_file(file, kMaxFileBytes),
                                                             type->second};
  }
  return files;
}

void Site::handle(const Request& request, Respond respond) {
  if (!has_tls_ && !names_loopback(request.host))
    return respond(refusal(Status::Forbidden, "without a certificate, open this page as localhost or 127.0.0.1"));
  if (const auto file = files_.find(request.path); file != files_.end())
    return respond(request.method == "GET" ? file->second : refusal(Status::WrongMethod, "a file takes only GET"));
  if (auto refused = refusal_of_call(request)) return respond(std::move(*refused));
  try {
    call(request, respond);
  } catch (const std::invalid_argument& error) {
    respond(refusal(Status::BadRequest, error.what()));
  }
}

void Site::every_second() { logons_.tidy(monotonic_now()); }

// A browser names the origin of every POST. A program that names none is held by its token alone.
std::optional<Response> Site::refusal_of_call(const Request& request) const {
  constexpr std::array<std::string_view, 4> kCalls{"/api/logon", "/api/logoff", "/api/command", "/api/cancel"};
  if (std::ranges::find(kCalls, request.path) == kCalls.end())
    return refusal(Status::NotFound, "there is no such page");
  if (request.method != "POST") return refusal(Status::WrongMethod, "a call takes only POST");
  if (!request.origin.empty() && request.origin != (has_tls_ ? "https://" : "http://") + request.host)
    return refusal(Status::Forbidden, "a call must come from this page");
  if (!equal_ignoring_case(trimmed(cut(request.content_type, ';').first), "application/json"))
    return refusal(Status::WrongContentType, "a call's Content-Type must be application/json");
  return std::nullopt;
}

// `respond` is moved only after the body has been understood.
void Site::call(const Request& request, Respond& respond) {
  const Stamp now = monotonic_now();
  if (request.path == "/api/logon") {
    const Credentials credentials = credentials_in(request.body);
    return logons_.log_on(credentials, request.peer, now, std::move(respond));
  }
  const auto [scheme, token] = cut(request.authorization, ' ');
  GatewayLink* const link = scheme == "Bearer" ? logons_.find(token, now) : nullptr;
  if (link == nullptr) return respond(refusal(Status::NotLoggedOn, "you are not logged on"));
  if (request.path == "/api/logoff") {
    logons_.log_off(token);
    return respond({Status::Ok, "{}"});
  }
  Job job{.asked_at = now};
  if (request.path == "/api/cancel") {
    job.work = order_number_in(request.body);
  } else {
    job.work = command_in(request.body);
  }
  // The person may have been told long ago that there was no answer, and have acted on that.
  if (const auto asked = time_asked_in(request.body); asked && wall_now() - *asked > JobRunner::kLongestWait)
    return respond(refusal(Status::NotSent, "it was held up on its way to oms-web"));
  job.respond = std::move(respond);
  link->submit(std::move(job));
}

}  // namespace ordergate::web
