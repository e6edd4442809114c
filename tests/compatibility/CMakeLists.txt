ordergate_library(ordergate_compatibility_rig FOLDERS rig PUBLIC ordergate_test_rig PRIVATE ordergate_tmp)
target_compile_options(ordergate_compatibility_rig PRIVATE -O0)

add_executable(pin-release pin/main.cpp pin/day.cpp pin/tap.cpp)
target_compile_options(pin-release PRIVATE -O0)
target_link_libraries(pin-release PRIVATE ordergate_compatibility_rig ordergate_tmp)

# The release's example, on the published headers and archive. A build with sanitizers has no such archive.
add_executable(released-strategy 0.1.0/strategy.cpp)
target_include_directories(released-strategy PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(released-strategy PRIVATE $<IF:$<TARGET_EXISTS:ordergate-client>,ordergate-client,ordergate_client>)

ordergate_tests(compatibility-tests LIBRARIES ordergate_compatibility_rig ordergate_rc nlohmann_json::nlohmann_json yaml-cpp
  PROGRAMS released-strategy)
target_sources(compatibility-tests PRIVATE expect_kept.cpp)
