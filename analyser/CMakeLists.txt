ordergate_library(ordergate_figures FOLDERS figures PUBLIC ordergate_platform PRIVATE fmt::fmt)
ordergate_library(ordergate_analyser FOLDERS . input latency explain dump books books/audit books/reconcile
  PUBLIC ordergate_figures ordergate_journal
  PRIVATE ordergate_state fmt::fmt nlohmann_json::nlohmann_json)
ordergate_program(oms-analyser main.cpp ordergate_analyser)
ordergate_add_folders()
