ordergate_library(ordergate_test_rig FOLDERS rig PUBLIC ordergate_test_support ordergate_client)
add_dependencies(ordergate_test_rig oms-gateway oms-exchange oms-client oms-analyser)
ordergate_tests(e2e-tests THREADED LIBRARIES ordergate_test_rig ordergate_journal ordergate_rc ordergate_tmp)
add_subdirectory(fix)
