set(ORDERGATE_CHART_JS /usr/share/javascript/chart.js/chart.min.js CACHE FILEPATH "Chart.js 3, which oms-web serves")

ordergate_library(ordergate_web PUBLIC ordergate_client ordergate_platform
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL)
target_compile_definitions(ordergate_web PRIVATE ORDERGATE_CHART_JS="${ORDERGATE_CHART_JS}")
ordergate_program(oms-web main.cpp ordergate_web)

# oms-web finds the page from its own place, so the build folder has it where an installation does.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ordergate/client/web)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/page ${PROJECT_BINARY_DIR}/share/ordergate/client/web/page SYMBOLIC)
install(DIRECTORY page DESTINATION share/ordergate/client/web)
