#include "core/protocol/native/scram.hpp"

#include "core/base/text.hpp"
#include "core/protocol/native/crypto.hpp"

namespace ordergate::native {
namespace {

constexpr std::size_t kKeyBytes = kSha256Bytes;
constexpr std::size_t kTokenBytes = 18;
constexpr std::string_view kScheme = "SCRAM-SHA-256";
constexpr std::string_view kNoBinding = "n,,";

std::string exclusive_or(std::string a, std::string_view b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<char>(a[i] ^ b[i]);
  return a;
}

// The value of the message's attribute number `index` if it has this name; otherwise empty.
std::string_view attribute(std::string_view message, std::size_t index, char name) {
  const auto parts = split(message, ',');
  return index < parts.size() && parts[index].starts_with(std::string{name, '='}) ? parts[index].substr(2) : "";
}

std::optional<std::uint32_t> parse_iterations(std::string_view text) {
  const auto count = parse_integer<std::uint32_t>(text);
  return count && *count >= Verifier::kMinIterations && *count <= Verifier::kMaxIterations ? count : std::nullopt;
}

}  // namespace

std::string random_token() { return to_base64(random_bytes(kTokenBytes)); }

Verifier Verifier::from_password(std::string_view password, std::string_view salt, std::uint32_t iterations) {
  const std::string key = salted(std::string(password), salt, iterations);
  return {iterations, std::string(salt), sha256(hmac(key, "Client Key")), hmac(key, "Server Key")};
}

Verifier Verifier::decoy(std::string_view user, std::string_view secret) {
  return {kMinIterations, to_base64(hmac(secret, user).substr(0, kTokenBytes)), sha256(random_token()),
          sha256(random_token())};
}

std::optional<Verifier> Verifier::parse(std::string_view text) {
  const auto parts = split(text, '$');
  if (parts.size() != 3 || parts[0] != kScheme) return std::nullopt;
  const auto recipe = split(parts[1], ':');
  const auto keys = split(parts[2], ':');
  if (recipe.size() != 2 || keys.size() != 2) return std::nullopt;
  const Verifier verifier{parse_iterations(recipe[0]).value_or(0), from_base64(recipe[1]), from_base64(keys[0]),
                          from_base64(keys[1])};
  const bool whole = verifier.iterations != 0 && !verifier.salt.empty() && verifier.stored_key.size() == kKeyBytes &&
                     verifier.server_key.size() == kKeyBytes;
  return whole ? std::optional(verifier) : std::nullopt;
}

bool Verifier::accepts(std::string_view password) const {
  return same_secret(from_password(password, salt, iterations).stored_key, stored_key);
}

std::string to_string(const Verifier& verifier) {
  return std::string(kScheme) + '$' + std::to_string(verifier.iterations) + ':' + to_base64(verifier.salt) + '$' +
         to_base64(verifier.stored_key) + ':' + to_base64(verifier.server_key);
}

ScramClient::ScramClient(std::string_view user, std::string password, std::string nonce)
    : password_(std::move(password)), nonce_(std::move(nonce)), first_bare_("n=") {
  for (const char c : user) first_bare_ += c == ',' ? "=2C" : c == '=' ? "=3D" : std::string(1, c);
  first_bare_ += ",r=" + nonce_;
}

std::string ScramClient::first_message() const { return std::string(kNoBinding) + first_bare_; }

std::optional<std::string> ScramClient::final_message(std::string_view server_first) {
  const std::string nonce(attribute(server_first, 0, 'r'));
  const std::string salt = from_base64(attribute(server_first, 1, 's'));
  const auto iterations = parse_iterations(attribute(server_first, 2, 'i'));
  if (!nonce.starts_with(nonce_) || salt.empty() || !iterations) return std::nullopt;

  const std::string key = salted(password_, salt, *iterations);
  const std::string client_key = hmac(key, "Client Key");
  const std::string without_proof = "c=" + to_base64(kNoBinding) + ",r=" + nonce;
  const std::string transcript = first_bare_ + ',' + std::string(server_first) + ',' + without_proof;
  expected_final_ = "v=" + to_base64(hmac(hmac(key, "Server Key"), transcript));
  return without_proof + ",p=" + to_base64(exclusive_or(client_key, hmac(sha256(client_key), transcript)));
}

bool ScramClient::trusts(std::string_view server_final) const {
  return !expected_final_.empty() && same_secret(server_final, expected_final_);
}

std::optional<ScramServer> ScramServer::begin(std::string_view client_first) {
  // "y" is a client that could bind to a channel, and takes it that we can't.
  if (!client_first.starts_with(kNoBinding) && !client_first.starts_with("y,,")) return std::nullopt;
  ScramServer server;
  server.header_ = client_first.substr(0, kNoBinding.size());
  server.client_first_bare_ = client_first.substr(kNoBinding.size());
  server.user_ = attribute(server.client_first_bare_, 0, 'n');  // our users' names hold nothing that needs escaping
  server.nonce_ = attribute(server.client_first_bare_, 1, 'r');
  if (server.user_.empty() || server.nonce_.empty()) return std::nullopt;
  return server;
}

std::string ScramServer::first_message(Verifier verifier, std::string_view nonce) {
  verifier_ = std::move(verifier);
  nonce_ += nonce;
  server_first_ = "r=" + nonce_ + ",s=" + to_base64(verifier_.salt) + ",i=" + std::to_string(verifier_.iterations);
  return server_first_;
}

std::optional<std::string> ScramServer::final_message(std::string_view client_final) const {
  const std::size_t proof_at = client_final.rfind(",p=");
  if (proof_at == std::string_view::npos) return std::nullopt;
  if (attribute(client_final, 0, 'c') != to_base64(header_) || attribute(client_final, 1, 'r') != nonce_) {
    return std::nullopt;
  }
  const std::string proof = from_base64(client_final.substr(proof_at + 3));
  if (proof.size() != kKeyBytes) return std::nullopt;

  const std::string transcript =
      client_first_bare_ + ',' + server_first_ + ',' + std::string(client_final.substr(0, proof_at));
  const std::string client_key = exclusive_or(proof, hmac(verifier_.stored_key, transcript));
  if (!same_secret(sha256(client_key), verifier_.stored_key)) return std::nullopt;
  return "v=" + to_base64(hmac(verifier_.server_key, transcript));
}

}  // namespace ordergate::native
