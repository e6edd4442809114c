pkg_check_modules(libsystemd REQUIRED IMPORTED_TARGET libsystemd)
pkg_check_modules(libcurl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
# What a log can be rebuilt with. The analyser uses it too.
ordergate_library(ordergate_state FOLDERS config state
  PUBLIC ordergate_oms ordergate_journal ordergate_fix ordergate_native ordergate_tmp PRIVATE fmt::fmt)
ordergate_library(ordergate_etcd FOLDERS cluster/etcd
  PUBLIC ordergate_state PRIVATE fmt::fmt PkgConfig::libcurl nlohmann_json::nlohmann_json)
ordergate_library(ordergate_gateway
  FOLDERS channels engine net history venue/tmp access/native access/fix access/rc admin cluster app
  PUBLIC ordergate_state ordergate_etcd ordergate_rc
  PRIVATE Boost::headers fmt::fmt spdlog::spdlog PkgConfig::libsystemd PkgConfig::prometheus)
target_include_directories(ordergate_gateway SYSTEM PRIVATE ${CONCURRENTQUEUE_INCLUDE_DIR})
ordergate_program(oms-gateway app/main.cpp ordergate_gateway)
ordergate_order_path(
  access/native/native_client.cpp access/native/native_clients.cpp access/rc/rc_client.cpp
  app/oms_core.cpp engine/execution_handler.cpp
  engine/line_supervisor.cpp engine/market_hours.cpp engine/outcomes.cpp engine/request_checks.cpp
  engine/request_handler.cpp engine/request_log.cpp engine/router.cpp state/state.cpp venue/tmp/line_reader.cpp
  venue/tmp/tmp_line.cpp venue/tmp/tmp_translation.cpp venue/tmp/tmp_venue.cpp)
