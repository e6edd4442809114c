#include "core/protocol/native/crypto.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <stdexcept>

namespace ordergate::native {
namespace {

static_assert(kSha256Bytes == SHA256_DIGEST_LENGTH);

const unsigned char* in(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }
unsigned char* out(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
int size_of(std::string_view bytes) { return static_cast<int>(bytes.size()); }

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL cannot compute SHA-256, or give random bytes");
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(out(text), in(bytes), size_of(bytes));
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  if (EVP_DecodeBlock(out(bytes), in(text), size_of(text)) < 0) return {};
  bytes.resize(std::min(text.find('='), text.size()) * 3 / 4);
  return to_base64(bytes) == text ? bytes : std::string();
}

std::string hmac(std::string_view key, std::string_view message) {
  std::string digest(kSha256Bytes, '\0');
  require(HMAC(EVP_sha256(), key.data(), size_of(key), in(message), message.size(), out(digest), nullptr) != nullptr);
  return digest;
}

std::string sha256(std::string_view bytes) {
  std::string digest(kSha256Bytes, '\0');
  require(SHA256(in(bytes), bytes.size(), out(digest)) != nullptr);
  return digest;
}

std::string salted(const std::string& password, std::string_view salt, std::uint32_t iterations) {
  std::string key(kSha256Bytes, '\0');
  require(PKCS5_PBKDF2_HMAC(password.data(), size_of(password), in(salt), size_of(salt), static_cast<int>(iterations),
                            EVP_sha256(), size_of(key), out(key)) == 1);
  return key;
}

bool same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  require(RAND_bytes(out(bytes), size_of(bytes)) == 1);
  return bytes;
}

}  // namespace ordergate::native
