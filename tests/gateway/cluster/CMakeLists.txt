ordergate_tests(etcd-tests THREADED LIBRARIES ordergate_etcd)
