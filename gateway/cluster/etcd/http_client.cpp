#include "gateway/cluster/etcd/http_client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace ordergate::gateway {
namespace {

struct Transfer {
  std::size_t max_body_bytes = 0;
  bool is_too_long = false;
  HttpClient::Reply reply;
};

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  transfer.is_too_long = transfer.reply.body.size() + size > transfer.max_body_bytes;
  if (transfer.is_too_long) return 0;
  transfer.reply.body.append(bytes, size);
  return size;
}

// When a reused connection ends without an answer, libcurl would send the request again on a new one.
int allow_one_sending(void* context, char* /*peer*/, char* /*local*/, int /*peer_port*/, int /*local_port*/) {
  return std::exchange(static_cast<Transfer*>(context)->reply.was_sent, true) ? CURL_PREREQFUNC_ABORT
                                                                              : CURL_PREREQFUNC_OK;
}

// libcurl's own sockets would be inherited by the program that a promotion runs.
curl_socket_t open_private_socket(void* /*context*/, curlsocktype /*purpose*/, curl_sockaddr* address) {
  return ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

CURL* new_easy_handle() {
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  return kStarted == CURLE_OK ? curl_easy_init() : nullptr;
}

}  // namespace

struct HttpClient::Handles {
  CURLcode run(const std::atomic<bool>& is_abandoned) const {
    for (int running = 0; !is_abandoned && curl_multi_perform(multi.get(), &running) == CURLM_OK;) {
      int left = 0;
      if (const CURLMsg* done = curl_multi_info_read(multi.get(), &left)) return done->data.result;
      if (running == 0 || curl_multi_poll(multi.get(), nullptr, 0, 100, nullptr) != CURLM_OK) break;
    }
    return CURLE_FAILED_INIT;
  }

  std::array<char, CURL_ERROR_SIZE> error{};
  // Without this, libcurl waits for leave to send a long body.
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{curl_slist_append(nullptr, "Expect:"),
                                                             curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> easy{new_easy_handle(), curl_easy_cleanup};
  // It keeps the connections, and its wait can be ended from another thread.
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi{curl_multi_init(), curl_multi_cleanup};
};

HttpClient::HttpClient(const TlsFiles& tls, std::size_t max_body_bytes)
    : handles_(std::make_unique<Handles>()), max_body_bytes_(max_body_bytes) {
  CURL* const easy = handles_->easy.get();
  if (easy == nullptr || !handles_->multi || !handles_->headers) throw std::runtime_error("cannot set up libcurl");
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode code = curl_easy_setopt(easy, option, value); code != CURLE_OK) {
      throw std::runtime_error(fmt::format("cannot set up libcurl: {}", curl_easy_strerror(code)));
    }
  };
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_PROXY, "");
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_HTTPHEADER, curl_slist_append(handles_->headers.get(), "Content-Type: application/json"));
  set(CURLOPT_ERRORBUFFER, handles_->error.data());
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_PREREQFUNCTION, allow_one_sending);
  set(CURLOPT_OPENSOCKETFUNCTION, open_private_socket);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
  set(CURLOPT_QUICK_EXIT, 1L);  // a time-out doesn't wait for the look-up of a name to end
#endif
  set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  if (!tls.certificate.empty()) {
    set(CURLOPT_SSLCERT, tls.certificate.c_str());
    set(CURLOPT_SSLKEY, tls.key.c_str());
  }
  if (!tls.authorities.empty()) {
    set(CURLOPT_CAINFO, tls.authorities.c_str());
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));  // and not the system's as well
  }
}

HttpClient::~HttpClient() = default;

HttpClient::Reply HttpClient::post(const std::string& url, const std::string& body, Nanos timeout) {
  CURL* const easy = handles_->easy.get();
  // To libcurl, zero is no limit.
  const long timeout_ms = std::max<long>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count(), 1);
  Transfer transfer{max_body_bytes_};
  handles_->error.front() = '\0';
  curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body.data());
  curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, timeout_ms);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, &transfer);

  curl_multi_add_handle(handles_->multi.get(), easy);
  const CURLcode code = handles_->run(is_abandoned_);
  curl_multi_remove_handle(handles_->multi.get(), easy);

  Reply& reply = transfer.reply;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &reply.status);
  reply.timed_out = code == CURLE_OPERATION_TIMEDOUT;
  if (transfer.is_too_long) {
    reply.failure = fmt::format("the answer is longer than {} bytes", max_body_bytes_);
  } else if (reply.timed_out) {
    reply.failure = fmt::format("no answer within {} ms", timeout_ms);
  } else if (code == CURLE_ABORTED_BY_CALLBACK) {
    reply.failure = "the connection ended without an answer";
  } else if (code != CURLE_OK) {
    reply.failure = handles_->error.front() != '\0' ? handles_->error.data() : curl_easy_strerror(code);
  }
  return std::move(reply);
}

void HttpClient::abandon() noexcept {
  is_abandoned_ = true;
  curl_multi_wakeup(handles_->multi.get());
}

}  // namespace ordergate::gateway
