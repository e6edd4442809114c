# What find_package(ordergate) runs. It defines ordergate::client and ordergate::client_tls.
include(CMakeFindDependencyMacro)
find_dependency(OpenSSL 3 COMPONENTS Crypto)
include("${CMAKE_CURRENT_LIST_DIR}/ordergate-targets.cmake")
