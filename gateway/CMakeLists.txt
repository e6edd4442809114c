pkg_check_modules(libsystemd REQUIRED IMPORTED_TARGET libsystemd)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
# What a log can be rebuilt with. The analyser uses it too.
ordergate_library(ordergate_state FOLDERS config state
  PUBLIC ordergate_oms ordergate_journal ordergate_fix ordergate_native ordergate_tmp PRIVATE fmt::fmt)
ordergate_library(ordergate_gateway
  FOLDERS channels engine net history venue/tmp access/native access/fix admin app
  PUBLIC ordergate_state
  PRIVATE Boost::headers fmt::fmt spdlog::spdlog PkgConfig::libsystemd PkgConfig::prometheus)
target_include_directories(ordergate_gateway SYSTEM PRIVATE ${CONCURRENTQUEUE_INCLUDE_DIR})
ordergate_program(oms-gateway app/main.cpp ordergate_gateway)
