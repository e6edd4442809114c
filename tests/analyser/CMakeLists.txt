ordergate_tests(analyser-tests LIBRARIES ordergate_analyser nlohmann_json::nlohmann_json fmt::fmt
  PROGRAMS programs)
file(GLOB in_folders CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER in_folders EXCLUDE REGEX "/probe/[^/]+$")  # those are a program of their own
target_sources(analyser-tests PRIVATE ${in_folders})

add_executable(analyser-bench analyser_bench.cpp)
set_target_properties(analyser-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(analyser-bench PRIVATE ordergate_test_support ordergate_journal fmt::fmt)
add_dependencies(analyser-bench oms-analyser)

ordergate_add_folders()
