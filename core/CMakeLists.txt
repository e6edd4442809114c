ordergate_library(ordergate_base FOLDERS base)
ordergate_library(ordergate_platform FOLDERS platform
  PUBLIC ordergate_base Threads::Threads PRIVATE fmt::fmt yaml-cpp ${CCTZ_LIBRARY} ${CSV_LIBRARY} OpenSSL::SSL)
ordergate_add_folders()
