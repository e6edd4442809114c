ordergate_library(ordergate_figures FOLDERS figures PUBLIC ordergate_base PRIVATE fmt::fmt)
ordergate_library(ordergate_analyser FOLDERS . input explain
  PUBLIC ordergate_figures ordergate_journal
  PRIVATE ordergate_fix ordergate_oms fmt::fmt nlohmann_json::nlohmann_json ${CCTZ_LIBRARY})
ordergate_program(oms-analyser main.cpp ordergate_analyser)
ordergate_add_folders()
