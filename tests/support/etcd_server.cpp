#include "tests/support/etcd_server.hpp"

#include <unistd.h>

namespace ordergate::test {
namespace {

// In memory if it can be, so that a busy disk doesn't time a call out.
std::filesystem::path data_folder(const TempDir& dir) {
  if (::access("/dev/shm", W_OK) != 0) return dir / "etcd";
  return "/dev/shm/etcd-" + dir.path().filename().string();
}

}  // namespace

bool EtcdServer::is_installed() { return run({{"sh", "-c", "command -v etcd"}}).status == 0; }

EtcdServer::EtcdServer(const Authority* authority)
    : data_(data_folder(dir_)),
      url_((authority != nullptr ? "https://127.0.0.1:" : "http://127.0.0.1:") + std::to_string(free_port())) {
  const std::string peer_url = "http://127.0.0.1:" + std::to_string(free_port());
  arguments_ = {"etcd",
                "--name=test",
                "--data-dir=" + data_.string(),
                "--listen-client-urls=" + url_,
                "--advertise-client-urls=" + url_,
                "--listen-peer-urls=" + peer_url,
                "--initial-advertise-peer-urls=" + peer_url,
                "--initial-cluster=test=" + peer_url,
                "--heartbeat-interval=50",
                "--election-timeout=500",
                "--logger=zap"};
  if (authority != nullptr) {
    const Authority::Issued issued = authority->issue("etcd");
    arguments_.insert(arguments_.end(), {"--cert-file=" + issued.certificate, "--key-file=" + issued.key,
                                         "--trusted-ca-file=" + authority->certificate(), "--client-cert-auth"});
  }
  try {
    start();
  } catch (const std::runtime_error&) {
    discard();
    throw;
  }
}

EtcdServer::~EtcdServer() { discard(); }

void EtcdServer::discard() {
  stop();
  std::error_code ignored;
  std::filesystem::remove_all(data_, ignored);
}

void EtcdServer::start() {
  process_.emplace(Launch{arguments_});
  process_->await("serving client traffic");
}

}  // namespace ordergate::test
