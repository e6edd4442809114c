ordergate_tests(journal-tests THREADED LIBRARIES ordergate_journal)
target_link_options(journal-tests PRIVATE LINKER:--wrap=pwrite,--wrap=fdatasync)  # for failed_sync_test.cpp's disk
