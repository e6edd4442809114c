#include "tests/quickfix/initiator.hpp"

#include <quickfix/FileStore.h>
#include <quickfix/SSLSocketInitiator.h>
#include <quickfix/Session.h>
#include <quickfix/SocketInitiator.h>

#ifdef ORDERGATE_CHECKS_LEAKS
#include <sanitizer/lsan_interface.h>
#endif

namespace ordergate {
namespace quickfix {
namespace {

// Some keys are read from the defaults and some from the session, so both get all.
FIX::SessionSettings settings_of(const std::string& text, const std::map<std::string, std::string>& overrides) {
  std::istringstream stream(text);
  const FIX::SessionSettings given(stream);
  FIX::Dictionary defaults = given.get();
  FIX::Dictionary session = given.get(*given.getSessions().begin());
  for (const auto& each : overrides) {
    defaults.setString(each.first, each.second);
    session.setString(each.first, each.second);
  }
  FIX::SessionSettings settings;
  settings.set(defaults);
  settings.set(
      {session.getString(FIX::BEGINSTRING), session.getString(FIX::SENDERCOMPID), session.getString(FIX::TARGETCOMPID)},
      session);
  return settings;
}

void set_all(FIX::Message& message, const Fields& fields) {
  for (const auto& field : fields) {
    if (FIX::Message::isHeaderField(field.first)) {
      message.getHeader().setField(field.first, field.second);
    } else {
      message.setField(field.first, field.second);
    }
  }
}

}  // namespace

class Initiator::Engine : FIX::NullApplication, FIX::LogFactory, FIX::NullLog {
 public:
  Engine(const FIX::SessionSettings& settings, Fields logon) : logon_(std::move(logon)), store_(settings) {
    FIX::Application& application = *this;
    FIX::LogFactory& logs = *this;
    if (settings.get().has("SSLProtocol")) {
      initiator = std::make_unique<FIX::SSLSocketInitiator>(application, store_, settings, logs);
    } else {
      initiator = std::make_unique<FIX::SocketInitiator>(application, store_, settings, logs);
    }
  }

  Transcript transcript;
  FIX::Session* session = nullptr;

 private:
  void onCreate(const FIX::SessionID& id) override { session = FIX::Session::lookupSession(id); }
  void onLogon(const FIX::SessionID& /*id*/) override { ++transcript.logons; }
  void toAdmin(FIX::Message& message, const FIX::SessionID& /*id*/) override {
    if (message.getHeader().getField(FIX::FIELD::MsgType) == FIX::MsgType_Logon) set_all(message, logon_);
  }
  void fromApp(const FIX::Message& message, const FIX::SessionID& /*id*/) noexcept override {
    transcript.delivered.push_back(message.toString());
  }

  FIX::Log* create() override { return this; }
  FIX::Log* create(const FIX::SessionID& /*id*/) override { return this; }
  void destroy(FIX::Log* /*log*/) override {}
  void onIncoming(const std::string& message) override { transcript.received.push_back(message); }
  void onOutgoing(const std::string& message) override { transcript.sent.push_back(message); }
  void onEvent(const std::string& event) override { transcript.events.push_back(event); }

  Fields logon_;
  FIX::FileStoreFactory store_;

 public:
  std::unique_ptr<FIX::Initiator> initiator;  // last, since it calls us as it ends
};

Initiator::Initiator(const std::string& settings, const std::map<std::string, std::string>& overrides, Fields logon)
    : engine_(std::make_unique<Engine>(settings_of(settings, overrides), std::move(logon))) {}

Initiator::~Initiator() = default;

void Initiator::poll() {
#ifdef ORDERGATE_CHECKS_LEAKS
  const __lsan::ScopedDisabler of_quickfix;  // it never frees its list of certificate authorities
#endif
  engine_->initiator->poll();
}

bool Initiator::logged_on() const { return engine_->session->isLoggedOn(); }

void Initiator::log_out() { engine_->session->logout(); }

void Initiator::send(const std::string& type, const Fields& fields) {
  FIX::Message message;
  message.getHeader().setField(FIX::MsgType(type));
  set_all(message, fields);
  engine_->session->send(message);
}

const Transcript& Initiator::transcript() const { return engine_->transcript; }

}  // namespace quickfix
}  // namespace ordergate
