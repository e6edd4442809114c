# Benchmarks of the real programs. They measure and print.
add_executable(floor-relay floor_relay.cpp)
target_link_libraries(floor-relay PRIVATE ordergate_journal ordergate_native ordergate_tmp)

add_executable(oms-bench main.cpp block.cpp compare.cpp latency.cpp scale.cpp)
target_link_libraries(oms-bench PRIVATE ordergate_test_rig ordergate_journal fmt::fmt)
add_dependencies(oms-bench floor-relay)
