// What each path gives, and to whom: the page's files to anybody, and the gateway's answers only to a logon, and only
// from the page's own origin. Owned by the server's thread.
#pragma once

#include <filesystem>
#include <map>

#include "client/web/logons.hpp"

namespace ordergate::web {

// By their paths in a URL.
using PageFiles = std::map<std::string, Response, std::less<>>;

// Throws if one can't be read.
PageFiles read_page_files(const std::filesystem::path& folder, const std::filesystem::path& chart_library);

class Site {
 public:
  Site(PageFiles files, client::Options gateway, bool has_tls)
      : files_(std::move(files)), logons_(std::move(gateway)), has_tls_(has_tls) {}

  void handle(const Request& request, Respond respond);
  void every_second();

 private:
  std::optional<Response> refusal_of_call(const Request& request) const;
  void call(const Request& request, Respond& respond);

  PageFiles files_;
  Logons logons_;
  bool has_tls_;
};

}  // namespace ordergate::web
