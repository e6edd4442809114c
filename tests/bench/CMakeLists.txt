# Benchmarks of the real programs. They measure and print.
add_executable(floor-relay floor_relay.cpp)
target_link_libraries(floor-relay PRIVATE ordergate_journal ordergate_native ordergate_tmp)

add_executable(floor-standby floor_standby.cpp)
target_link_libraries(floor-standby PRIVATE ordergate_journal ordergate_tmp)

add_executable(quickfix-relay quickfix_relay.cpp)
target_link_libraries(quickfix-relay PRIVATE ordergate_journal ordergate_tmp ordergate_quickfix_acceptor)

add_executable(oms-bench main.cpp block.cpp compare.cpp cpu_time.cpp fix.cpp gateway_pair.cpp halt.cpp
  instructions.cpp latency.cpp neighbour.cpp pair.cpp rc.cpp reference.cpp scale.cpp scraping.cpp takeover.cpp tls.cpp)
target_link_libraries(oms-bench PRIVATE ordergate_test_rig ordergate_journal ordergate_rc fmt::fmt)
add_dependencies(oms-bench floor-relay floor-standby quickfix-relay)

add_executable(fix_decode_bench fix_decode_bench.cpp)
set_target_properties(fix_decode_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(fix_decode_bench PRIVATE ordergate_fix ordergate_quickfix benchmark::benchmark)
