# QuickFIX, as a counterparty and as a peer. Its headers don't compile after C++14, so they stay inside these libraries.
find_library(QUICKFIX_LIBRARY quickfix REQUIRED)
add_library(ordergate_quickfix STATIC initiator.cpp order.cpp)
target_include_directories(ordergate_quickfix PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(ordergate_quickfix PRIVATE HAVE_SSL=1)
target_link_libraries(ordergate_quickfix PRIVATE ${QUICKFIX_LIBRARY} OpenSSL::SSL Threads::Threads)

# Apart, because it replaces bind().
add_library(ordergate_quickfix_acceptor STATIC acceptor.cpp)
target_link_libraries(ordergate_quickfix_acceptor PUBLIC ordergate_quickfix)

set_target_properties(ordergate_quickfix ordergate_quickfix_acceptor PROPERTIES CXX_STANDARD 14)
if(ORDERGATE_SANITIZE MATCHES "address")
  set_source_files_properties(initiator.cpp PROPERTIES COMPILE_DEFINITIONS ORDERGATE_CHECKS_LEAKS)
endif()
