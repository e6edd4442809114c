# libFuzzer comes with Clang. Its targets are part of the AddressSanitizer build, whose libraries they share.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT ORDERGATE_SANITIZE MATCHES "address")
  return()
endif()

foreach(library base native oms client console tmp fix rc exchange_sim journal analyser)
  target_compile_options(ordergate_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_library(ordergate_fuzz_entry OBJECT entry.cpp)
target_link_libraries(ordergate_fuzz_entry PUBLIC ordergate_test_support)
add_custom_target(fuzzers)

function(ordergate_fuzzer name)
  add_executable(fuzz-${name} ${name}_fuzz.cpp)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz-${name} PRIVATE ordergate_fuzz_entry ${ARGN})
  add_dependencies(fuzzers fuzz-${name})
  add_test(NAME Fuzz.${name} COMMAND fuzz-${name} -seed=1 -runs=2000 -verbosity=0 -print_funcs=0)
  set_tests_properties(Fuzz.${name} PROPERTIES LABELS fuzz TIMEOUT 300)
endfunction()

ordergate_fuzzer(client ordergate_client ordergate_oms)
ordergate_fuzzer(console ordergate_console)
ordergate_fuzzer(fix ordergate_fix)
ordergate_fuzzer(journal ordergate_analyser)
ordergate_fuzzer(link ordergate_gateway)
set_source_files_properties(${PROJECT_SOURCE_DIR}/gateway/cluster/link_messages.cpp ${PROJECT_SOURCE_DIR}/gateway/cluster/peer_link.cpp
  TARGET_DIRECTORY ordergate_gateway PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
ordergate_fuzzer(rc ordergate_rc)
ordergate_fuzzer(tmp ordergate_exchange_sim)
