ordergate_library(ordergate_rc PUBLIC ordergate_base)
ordergate_order_path(calls.cpp frame.cpp items.cpp request.cpp)
