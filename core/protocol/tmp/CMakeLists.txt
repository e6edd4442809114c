ordergate_library(ordergate_tmp PUBLIC ordergate_base)
ordergate_order_path(client_session.cpp codec.cpp)
