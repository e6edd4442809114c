# What is installed besides the programs and the client library, and the Debian package. See docs/install.md.

# oms-demo finds these from its own place, so the build folder gets them where an installation has them.
configure_file(oms-demo.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/oms-demo @ONLY)
foreach(file config/exchange.yaml config/gateway.yaml config/taifex/accounts.csv config/taifex/exchange.yaml
    config/taifex/gateway.yaml deploy/benchmark.txt deploy/demo-traffic.sh)
  configure_file(../${file} ${PROJECT_BINARY_DIR}/share/ordergate/${file} COPYONLY)
endforeach()
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/oms-demo DESTINATION bin)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME oms-demo)

# share/ordergate mirrors the source tree, so that the paths in the docs hold there too.
install(DIRECTORY ../config DESTINATION share/ordergate FILES_MATCHING PATTERN *.yaml PATTERN *.csv)
install(FILES benchmark.txt DESTINATION share/ordergate/deploy)
install(PROGRAMS demo-traffic.sh run-realtime.sh tune-host.sh DESTINATION share/ordergate/deploy)
install(DIRECTORY pair prometheus systemd DESTINATION share/ordergate/deploy)
install(FILES ../README.md DESTINATION share/doc/ordergate)
install(DIRECTORY ../docs DESTINATION share/doc/ordergate)

# For the package alone. The units name /usr/bin, and `cmake --install` would overwrite an edited configuration.
set(package_only COMPONENT service EXCLUDE_FROM_ALL)
install(FILES ../config/exchange.yaml ../config/gateway.yaml systemd/web.env DESTINATION /etc/ordergate ${package_only})
install(FILES systemd/ordergate-exchange.service systemd/ordergate-gateway.service systemd/ordergate-web.service
  DESTINATION lib/systemd/system ${package_only})
install(FILES systemd/ordergate.conf DESTINATION lib/sysusers.d ${package_only})

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ordergate ALL / ${PROJECT_BINARY_DIR} ordergate service /)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The Ordergate maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "order gateway for TAIFEX that measures every order")
set(CPACK_PACKAGE_DESCRIPTION "The gateway, its console and its operator's page, a simulated exchange, a latency
analyser, a host probe and the C++ client library. Run oms-demo to see them work together.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/package-modes.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjs-chart.js (>= 3), tzdata, systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, etcd-server, g++, libssl-dev, make")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
