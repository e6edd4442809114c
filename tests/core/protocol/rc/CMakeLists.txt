ordergate_tests(rc-protocol-tests LIBRARIES ordergate_rc)
