// An HTTP request and its response, with only what the site looks at.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ordergate::web {

// A header that wasn't sent is empty.
struct Request {
  std::string method;
  std::string path;  // without its query
  std::string host;
  std::string origin;
  std::string content_type;
  std::string authorization;
  std::string body;
  std::string peer;  // the browser's IP address
};

enum class Status : std::uint16_t {
  Ok = 200,
  BadRequest = 400,
  NotLoggedOn = 401,
  Forbidden = 403,
  NotFound = 404,
  WrongMethod = 405,
  BodyTooLarge = 413,
  WrongContentType = 415,
  TooManyRequests = 429,
  HeaderTooLarge = 431,
  OutcomeUnknown = 502,  // the gateway may have got the command
  NotSent = 503,         // it has not
};

struct Response {
  Status status = Status::Ok;
  std::string body;
  std::string_view content_type = "application/json";
};

// {"error": why}
Response refusal(Status status, std::string_view why);

// Called once for each request, from any thread.
using Respond = std::function<void(Response)>;

}  // namespace ordergate::web
