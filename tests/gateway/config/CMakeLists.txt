ordergate_tests(gateway-config-tests LIBRARIES ordergate_gateway PROGRAMS oms-gateway)
