#include "client/web/http_server.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fmt/chrono.h>

#include <list>
#include <map>
#include <utility>  // Boost 1.74's Asio uses std::exchange without including this

#include "core/base/text.hpp"
#include "core/platform/socket.hpp"

namespace ordergate::web {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

// The page may load its own files and call its own server, and nothing else. No string can become markup or script.
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

Request request_from(http::request<http::string_body> message, const std::string& peer) {
  const std::string target(message.target());
  return {.method = std::string(message.method_string()),
          .path = std::string(cut(target, '?').first),
          .host = std::string(message[http::field::host]),
          .origin = std::string(message[http::field::origin]),
          .content_type = std::string(message[http::field::content_type]),
          .authorization = std::string(message[http::field::authorization]),
          .body = std::move(message.body()),
          .peer = peer};
}

http::response<http::string_body> message_from(Response response) {
  http::response<http::string_body> message;
  message.result(static_cast<unsigned>(response.status));
  message.set(http::field::content_type, std::string(response.content_type));
  message.set(http::field::date, fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr))));
  message.set(http::field::cache_control, "no-store");
  message.set("Content-Security-Policy", kContentPolicy);
  message.set("Cross-Origin-Opener-Policy", "same-origin");
  message.set("Cross-Origin-Resource-Policy", "same-origin");
  message.set("Referrer-Policy", "same-origin");
  message.set("X-Content-Type-Options", "nosniff");
  message.body() = std::move(response.body);
  message.prepare_payload();
  return message;
}

// Reads a request, waits for its response, writes that, and begins again. It lives while one of those is under way.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, std::string peer, const HttpServer::Handler& handler)
      : socket_(std::move(socket)), peer_(std::move(peer)), handler_(handler) {}

  void start(asio::ssl::context* tls) {
    if (tls == nullptr) return read();
    tls_.emplace(socket_, *tls)
        .async_handshake(asio::ssl::stream_base::server, [self = shared_from_this()](const error_code& error) {
          if (!error) self->read();
        });
  }

  const std::string& peer() const noexcept { return peer_; }
  bool is_open() const noexcept { return socket_.is_open(); }
  // Since when it has waited for the browser. While the site owes it a response, that is the far future.
  Clock::time_point waiting_since() const noexcept { return waiting_since_; }

  void close() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

 private:
  using Completion = std::function<void(const error_code&, std::size_t)>;

  Completion then(void (Connection::*step)(const error_code&)) {
    waiting_since_ = Clock::now();
    return [self = shared_from_this(), step](const error_code& error, std::size_t) { ((*self).*step)(error); };
  }

  void read() {
    auto& parser = parser_.emplace();
    parser.header_limit(HttpServer::kMaxHeaderBytes);
    parser.body_limit(HttpServer::kMaxBodyBytes);
    if (tls_) return http::async_read(*tls_, input_, parser, then(&Connection::on_read));
    http::async_read(socket_, input_, parser, then(&Connection::on_read));
  }

  void on_read(const error_code& error) {
    keep_alive_ = !error && parser_->keep_alive();
    if (error) return refuse(error);
    waiting_since_ = Clock::time_point::max();
    // The response may come from another thread, so that one hands it over, together with its hold on this object.
    handler_(request_from(parser_->release(), peer_),
             [self = shared_from_this(), executor = socket_.get_executor()](Response response) mutable {
               asio::post(executor, [self = std::move(self), response = std::move(response)]() mutable {
                 self->write(std::move(response));
               });
             });
  }

  void refuse(const error_code& error) {
    if (error == http::error::body_limit) {
      write(refusal(Status::BodyTooLarge, fmt::format("a body may have {} bytes", HttpServer::kMaxBodyBytes)));
    } else if (error == http::error::header_limit) {
      write(refusal(Status::HeaderTooLarge, fmt::format("a header may have {} bytes", HttpServer::kMaxHeaderBytes)));
    } else if (error.category() == make_error_code(http::error::bad_method).category() &&
               error != http::error::end_of_stream) {
      write(refusal(Status::BadRequest, "this is not HTTP: " + error.message()));
    }
  }

  void write(Response response) {
    output_ = message_from(std::move(response));
    output_.keep_alive(keep_alive_);
    if (tls_) return http::async_write(*tls_, output_, then(&Connection::on_written));
    http::async_write(socket_, output_, then(&Connection::on_written));
  }

  void on_written(const error_code& error) {
    output_ = {};
    if (!error && keep_alive_) read();
  }

  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  std::string peer_;
  const HttpServer::Handler& handler_;
  boost::beast::flat_buffer input_{HttpServer::kMaxHeaderBytes + HttpServer::kMaxBodyBytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> output_;
  bool keep_alive_ = false;
  Clock::time_point waiting_since_ = Clock::now();
};

}  // namespace

class HttpServer::Loop {
 public:
  Loop(Descriptor listener, const TlsContext* tls) {
    const bool is_v6 = local_address(listener).host.find(':') != std::string::npos;
    acceptor_.assign(is_v6 ? tcp::v6() : tcp::v4(), listener.release());
    // Asio takes over one reference.
    if (tls != nullptr && SSL_CTX_up_ref(tls->handle()) == 1) tls_.emplace(tls->handle());
  }

  void run(Handler handler, std::function<void()> every_second) {
    handler_ = std::move(handler);
    every_second_ = std::move(every_second);
    signals_.async_wait([this](const error_code&, int) { io_.stop(); });
    accept();
    tick();
    io_.run();
  }

 private:
  void accept() {
    is_accepting_ = true;
    acceptor_.async_accept(peer_, [this](const error_code& error, tcp::socket socket) {
      is_accepting_ = false;
      if (error) return;  // such as no descriptor being left; tick() tries again
      if (make_room()) {
        const auto connection = std::make_shared<Connection>(std::move(socket), peer_.address().to_string(), handler_);
        connections_.push_back(connection);
        connection->start(tls_ ? &*tls_ : nullptr);
      }
      accept();
    });
  }

  std::vector<std::shared_ptr<Connection>> open_connections() {
    std::vector<std::shared_ptr<Connection>> open;
    std::erase_if(connections_, [&](const std::weak_ptr<Connection>& each) {
      const auto connection = each.lock();
      if (connection == nullptr || !connection->is_open()) return true;
      open.push_back(connection);
      return false;
    });
    return open;
  }

  // The host with the most connections loses the one that has waited longest, so a flood displaces only its own.
  bool make_room() {
    const auto open = open_connections();
    if (open.size() < kMaxConnections) return true;
    std::map<std::string, int> count_by_host;
    for (const auto& each : open) ++count_by_host[each->peer()];
    const auto displaced = std::ranges::min(
        open, {}, [&](const auto& each) { return std::pair(-count_by_host[each->peer()], each->waiting_since()); });
    if (displaced->waiting_since() == Clock::time_point::max()) return false;
    displaced->close();
    return true;
  }

  void tick() {
    for (const auto& each : open_connections()) {
      if (each->waiting_since() < Clock::now() - kPatience) each->close();
    }
    if (!is_accepting_) accept();
    every_second_();
    timer_.expires_after(std::chrono::seconds(1));
    timer_.async_wait([this](const error_code&) { tick(); });
  }

  asio::io_context io_;
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  asio::steady_timer timer_{io_};
  tcp::acceptor acceptor_{io_};
  tcp::endpoint peer_;  // of the connection being accepted
  bool is_accepting_ = false;
  std::optional<asio::ssl::context> tls_;
  std::list<std::weak_ptr<Connection>> connections_;
  Handler handler_;
  std::function<void()> every_second_;
};

HttpServer::HttpServer(Descriptor listener, const TlsContext* tls)
    : loop_(std::make_unique<Loop>(std::move(listener), tls)) {}

HttpServer::~HttpServer() = default;

void HttpServer::run(Handler handler, std::function<void()> every_second) {
  loop_->run(std::move(handler), std::move(every_second));
}

}  // namespace ordergate::web
