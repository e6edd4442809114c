ordergate_library(ordergate_oms PUBLIC ordergate_base)
ordergate_order_path(book.cpp directory.cpp exposure.cpp life_cycle.cpp risk.cpp validation.cpp)
