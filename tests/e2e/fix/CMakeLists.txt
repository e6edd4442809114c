ordergate_tests(e2e-fix-tests THREADED LIBRARIES ordergate_test_rig ordergate_quickfix)
target_sources(e2e-fix-tests PRIVATE fix_trader.cpp)
