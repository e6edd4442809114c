#include "gateway/app/passwd.hpp"

#include <unistd.h>

#include <iostream>

#include "gateway/config/config.hpp"

namespace ordergate::gateway {
namespace {

std::string prompt(const std::string& text) {
  const char* typed = ::getpass(text.c_str());
  return typed != nullptr ? typed : "";
}

std::string read_password(const std::string& user) {
  if (::isatty(STDIN_FILENO) != 0) {
    std::string password = prompt("New password for " + user + ": ");
    if (password != prompt("Again: ")) throw std::runtime_error("the two passwords differ");
    return password;
  }
  std::string line;
  std::getline(std::cin, line);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

}  // namespace

std::string make_verifier(const std::string& user) {
  if (!is_valid_user_name(user)) throw std::runtime_error("a user's name " + std::string(kNameRule));
  const std::string password = read_password(user);
  if (password.empty() || !is_printable(password)) {
    throw std::runtime_error("the password must be printable ASCII, and not empty");
  }
  return to_string(native::Verifier::from_password(password, native::random_token()));
}

}  // namespace ordergate::gateway
