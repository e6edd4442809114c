ordergate_library(ordergate_client FOLDERS . tls PUBLIC ordergate_native PRIVATE ordergate_platform)
ordergate_library(ordergate_console FOLDERS console
  PUBLIC ordergate_client ordergate_platform PRIVATE fmt::fmt PkgConfig::libedit)
ordergate_program(oms-client console/main.cpp ordergate_console)
add_subdirectory(web)
include(package.cmake)
