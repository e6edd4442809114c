ordergate_tests(client-tests LIBRARIES ordergate_console PROGRAMS oms-client)
ordergate_add_folders()
