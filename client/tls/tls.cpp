#include "client/tls.hpp"

#include <poll.h>

#include <stdexcept>

#include "client/encryption.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/tls_stream.hpp"

namespace ordergate::client {
namespace {

class TlsLink final : public EncryptedLink {
 public:
  TlsLink(const TlsContext& context, int socket, const std::string& host) : stream_(context, host), socket_(socket) {}
  TlsLink(const TlsLink&) = delete;
  TlsLink& operator=(const TlsLink&) = delete;
  ~TlsLink() override { stream_.end_output(socket_); }

  // Returns why it failed, or nothing. Our last bytes may be left for the first send().
  std::string shake_hands(Stamp deadline) {
    for (;;) {
      const TlsStream::Progress progress = stream_.shake_hands();
      const bool is_open = send({}).has_value();
      if (progress != TlsStream::Progress::NeedsMore) return stream_.failure();
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - monotonic_now());
      if (left.count() <= 0) return "no answer in time";
      pollfd wanted{socket_, static_cast<short>(has_unsent() ? POLLIN | POLLOUT : POLLIN)};
      ::poll(&wanted, 1, static_cast<int>(left.count()));
      // A gateway that is flooded may hang up. The next receive() says so, and the logon is then tried again.
      if (!is_open || !take_from_socket()) return {};
    }
  }

  std::optional<std::size_t> send(std::string_view bytes) noexcept override {
    return stream_.send_some(socket_, bytes);
  }

  std::optional<std::size_t> receive(std::span<char> space) override {
    const bool is_open = take_from_socket();
    const auto count = stream_.decrypt(space);
    return !is_open && count == 0U ? std::nullopt : count;
  }

  bool has_unsent() const noexcept override { return !stream_.unsent().empty(); }
  bool has_input() const noexcept override { return stream_.has_input(); }
  std::string failure() const override { return stream_.failure(); }

 private:
  bool take_from_socket() noexcept {
    const auto count = receive_some(socket_, stream_.space_for_received());
    stream_.on_received(count.value_or(0));
    return count.has_value();
  }

  TlsStream stream_;
  int socket_;
};

class LoadedTls final : public Tls {
 public:
  explicit LoadedTls(const TlsOptions& options)
      : context_(TlsContext::Side::Client, {options.certificate, options.key, options.ca}) {}

  std::unique_ptr<EncryptedLink> shake_hands(int socket, const Address& gateway, Nanos timeout) const override {
    auto link = std::make_unique<TlsLink>(context_, socket, gateway.host);
    const std::string failure = link->shake_hands(monotonic_now() + timeout);
    if (!failure.empty()) throw std::runtime_error("no TLS with " + to_string(gateway) + ": " + failure);
    return link;
  }

 private:
  TlsContext context_;
};

}  // namespace

std::shared_ptr<const Tls> load_tls(const TlsOptions& options) { return std::make_shared<const LoadedTls>(options); }

}  // namespace ordergate::client
