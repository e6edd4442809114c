ordergate_tests(web-tests THREADED
  LIBRARIES ordergate_web ordergate_test_rig nlohmann_json::nlohmann_json PROGRAMS oms-web)
