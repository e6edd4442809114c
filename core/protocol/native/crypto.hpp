// OpenSSL's primitives on strings of bytes, for SCRAM, the link between two nodes, and etcd's keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ordergate::native {

inline constexpr std::size_t kSha256Bytes = 32;

std::string to_base64(std::string_view bytes);
// Empty if it isn't base64.
std::string from_base64(std::string_view text);

// These throw if OpenSSL fails. The first three are on SHA-256, and salted() is PBKDF2.
std::string hmac(std::string_view key, std::string_view message);
std::string sha256(std::string_view bytes);
std::string salted(const std::string& password, std::string_view salt, std::uint32_t iterations);
std::string random_bytes(std::size_t count);

// Its time doesn't show where they differ.
bool same_secret(std::string_view a, std::string_view b);

}  // namespace ordergate::native
