#include "tests/support/certificates.hpp"

#include <stdexcept>

#include "tests/support/process.hpp"

namespace ordergate::test {
namespace {

void openssl(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "openssl");
  const Finished finished = run({arguments});
  if (finished.status != 0) throw std::runtime_error("openssl failed: " + finished.errors);
}

void request(const std::string& name, const std::string& key, std::vector<std::string> more) {
  more.insert(more.begin(), {"req", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-subj",
                             "/CN=" + name, "-keyout", key});
  openssl(more);
}

}  // namespace

Authority::Authority() {
  request(dir_.path().filename(), dir_ / "ca.key", {"-x509", "-days", "30", "-out", certificate()});
}

Authority::Issued Authority::issue(const std::string& name, const std::string& hosts, int days) const {
  Issued issued{dir_ / (name + ".pem"), dir_ / (name + ".key")};
  request(name, issued.key, {"-addext", "subjectAltName=" + hosts, "-out", dir_ / "request"});
  openssl({"x509", "-req", "-in", dir_ / "request", "-CA", certificate(), "-CAkey", dir_ / "ca.key", "-copy_extensions",
           "copy", "-days", std::to_string(days), "-out", issued.certificate});
  return issued;
}

}  // namespace ordergate::test
