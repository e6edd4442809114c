# The client library as other programs get it: find_package(ordergate), ordergate::client and ordergate::client_tls.

# Copies a header, and those that it includes, to include/ordergate/. Our includes start at the root, and a name such as
# "core/base/time.hpp" could be the application's own, so the copies include each other through "ordergate/".
function(ordergate_publish_header header)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REPLACE "#include \"" "#include \"ordergate/" copy "${text}")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/ordergate/${header} CONTENT "@copy@" @ONLY)
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include \"" "")
  foreach(included IN LISTS includes)
    ordergate_publish_header(${included})
  endforeach()
endfunction()

ordergate_publish_header(client/tls.hpp)  # which includes client.hpp

if(ORDERGATE_SANITIZE)
  return()
endif()

# One archive that needs nothing but libcrypto. It is compiled anew, so that it can go into a shared object.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../core/base/*.cpp ../core/protocol/native/*.cpp)
foreach(part clock descriptor mapping shared_rings socket)
  list(APPEND sources ../core/platform/${part}.cpp)
endforeach()
function(ordergate_archive name export_name)
  add_library(${name} STATIC ${ARGN})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${export_name} POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_features(${name} PUBLIC cxx_std_20)
  install(TARGETS ${name} EXPORT ordergate-targets DESTINATION lib INCLUDES DESTINATION include)
endfunction()
ordergate_archive(ordergate-client client ${sources})
target_link_libraries(ordergate-client PRIVATE OpenSSL::Crypto)

# And one for those who want TLS, which needs libssl as well.
ordergate_archive(ordergate-client-tls client_tls
  tls/tls.cpp ../core/platform/tls_context.cpp ../core/platform/tls_stream.cpp)
target_link_libraries(ordergate-client-tls PUBLIC ordergate-client PRIVATE OpenSSL::SSL)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ordergate-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ordergate DESTINATION include)
install(EXPORT ordergate-targets NAMESPACE ordergate:: DESTINATION lib/cmake/ordergate)
install(FILES ordergate-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/ordergate-config-version.cmake
  DESTINATION lib/cmake/ordergate)
install(FILES example/CMakeLists.txt example/strategy.cpp DESTINATION share/ordergate/client/example)
