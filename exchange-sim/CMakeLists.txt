pkg_check_modules(libsystemd REQUIRED IMPORTED_TARGET libsystemd)
ordergate_library(ordergate_exchange_sim
  PUBLIC ordergate_tmp ordergate_platform ${CCTZ_LIBRARY} PRIVATE PkgConfig::libsystemd)
ordergate_program(oms-exchange main.cpp ordergate_exchange_sim)
