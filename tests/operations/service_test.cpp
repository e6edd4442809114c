// The systemd units, and what the servers tell systemd.
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "core/platform/socket.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/operations/tools.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

// Stands where systemd would.
class NotifySocket {
 public:
  NotifySocket() {
    sockaddr_un address{.sun_family = AF_UNIX};
    path_.copy(address.sun_path, sizeof address.sun_path - 1);
    if (::bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) throw_errno(path_);
  }

  Launch for_program(Launch launch) const {
    launch.environment.push_back("NOTIFY_SOCKET=" + path_);
    return launch;
  }

  // All that has been heard, once that includes the text.
  std::string await(const std::string& text) {
    await_true(text, [&] {
      std::array<char, 512> bytes;
      while (const std::size_t size = receive_some(socket_.get(), bytes).value_or(0)) {
        heard_.append(bytes.data(), size) += '\n';
      }
      return heard_.find(text) != std::string::npos;
    });
    return heard_;
  }

 private:
  TempDir dir_;
  std::string path_ = dir_ / "notify";
  Descriptor socket_{::socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  std::string heard_;
};

TEST(Notice, Gateway_IsReadyOnlyOnceALineIsUp_AndSaysWhenItStops) {
  Rig rig;
  NotifySocket systemd;
  Process gateway(systemd.for_program(rig.gateway_launch()));
  EXPECT_THAT(systemd.await("STATUS=waiting for a line to log on\n"), Not(HasSubstr("READY")));
  rig.start_exchange();
  systemd.await("READY=1\nSTATUS=clients on " + rig.address() + '\n');
  EXPECT_THAT(rig.console(kSetOrder + "send TwfNew\n").output, HasSubstr("A0000 accepted"));
  EXPECT_EQ(gateway.stop(), 0);
  systemd.await("STOPPING=1\n");
}

TEST(Notice, Simulator_IsReadyOnceItListens) {
  NotifySocket systemd;
  const Address address{"127.0.0.1", free_port()};
  const Process exchange(
      systemd.for_program({{program("oms-exchange"), "--config", source_dir() / "config/exchange.yaml", "--set",
                            "listen=" + to_string(address)}}));
  systemd.await("READY=1\n");
  EXPECT_TRUE(connect_to(address, Process::kPatience));
}

class Unit : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!is_installed("systemd-analyze")) GTEST_SKIP() << "needs Debian's package systemd";
    replace("/usr/bin/", program("").string());
  }

  void replace(std::string_view text, std::string_view by) { unit_.replace(unit_.find(text), text.size(), by); }

  // An unknown key or a bad value is only a warning to systemd, so any output is a complaint.
  std::string complaints(Sets command) const {
    write_file(dir_ / name_, unit_);
    command.insert(command.begin(), "systemd-analyze");
    command.push_back(dir_ / name_);
    const Finished analysed = run({command});
    return analysed.status == 0 ? analysed.errors : analysed.output + analysed.errors + "failed";
  }

  std::string verify() const { return complaints({"verify", "--man=no", "--recursive-errors=no"}); }

 private:
  TempDir dir_;
  std::string name_ = "ordergate-" + GetParam() + ".service";
  std::string unit_ = read_file(source_dir() / "deploy/systemd" / name_);
};

TEST_P(Unit, PassesVerification_WhichAMistakeDoesNot) {
  EXPECT_EQ(verify(), "");
  replace("Restart=on-failure", "Restart=on-failur");
  replace("ProtectHome=", "ProtectHomes=");
  replace("oms-" + GetParam(), "oms-missing");
  EXPECT_THAT(verify(), testing::AllOf(HasSubstr("on-failur"), HasSubstr("ProtectHomes"), HasSubstr("oms-missing")));
}

TEST_P(Unit, ExposesLittle_WhichAsRootItWouldNot) {
  const Sets security{"security", "--offline=true", "--threshold=20"};  // of 100
  EXPECT_EQ(complaints(security), "");
  replace("\nUser=", "\n# User=");
  replace("CapabilityBoundingSet=\n", "");
  EXPECT_NE(complaints(security), "");
}

INSTANTIATE_TEST_SUITE_P(Service, Unit, testing::Values("gateway", "exchange", "web"));

TEST(Service, ItsUser_IsASystemUser) {
  if (!is_installed("systemd-sysusers")) GTEST_SKIP() << "needs Debian's package systemd";
  const TempDir root;
  fs::create_directory(root / "etc");
  const Finished made =
      run({{"systemd-sysusers", "--dry-run", "--root", root.path(), source_dir() / "deploy/systemd/ordergate.conf"}});
  EXPECT_EQ(made.status, 0);
  EXPECT_THAT(made.errors, testing::ContainsRegex("user 'ordergate'.* UID [0-9]{3} "));
}

}  // namespace
}  // namespace ordergate::test
