# The threads of the Python package, which are plain C++ and so can run under the sanitizers.
set(native ${PROJECT_SOURCE_DIR}/client/python/native)
add_library(ordergate_shared_client OBJECT ${native}/shared_client.cpp ${native}/unlocked_sleep.cpp)
target_link_libraries(ordergate_shared_client PUBLIC ordergate_client ordergate_platform)
target_link_options(ordergate_shared_client INTERFACE LINKER:--wrap=ppoll)
ordergate_tests(shared-client-tests THREADED LIBRARIES ordergate_shared_client)
