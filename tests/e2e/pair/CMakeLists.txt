ordergate_tests(e2e-pair-tests THREADED LIBRARIES ordergate_test_rig ordergate_rc)

# It runs in namespaces of its own, which the script makes.
add_executable(pair-on-hosts hosts.cpp on_hosts.cpp)
set_target_properties(pair-on-hosts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(pair-on-hosts PRIVATE -O0)
target_link_libraries(pair-on-hosts PRIVATE ordergate_test_rig GTest::gmock_main)
if(NOT ORDERGATE_SANITIZE)
  add_test(NAME Pair.OnHosts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on_hosts.sh $<TARGET_FILE:pair-on-hosts>)
  set_tests_properties(Pair.OnHosts PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
