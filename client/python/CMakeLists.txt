# The extension module of the Python package. pip builds it; the top-level build leaves this folder alone.
cmake_minimum_required(VERSION 3.22)
project(ordergate_python LANGUAGES CXX)

option(ORDERGATE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")  # no NDEBUG, as in the programs
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers $<$<BOOL:${ORDERGATE_WERROR}>:-Werror>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-msse4.2)  # the journal's CRC-32C instruction
endif()

find_package(Threads REQUIRED)
find_package(Python COMPONENTS Interpreter Development.Module)
find_package(OpenSSL 3 COMPONENTS Crypto SSL)
find_package(fmt QUIET)
find_library(CCTZ_LIBRARY cctz)
set(results Python_FOUND OpenSSL_FOUND fmt_FOUND CCTZ_LIBRARY)
set(packages python3-dev libssl-dev libfmt-dev libcctz-dev)
foreach(result package IN ZIP_LISTS results packages)
  if(NOT ${result})
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(FATAL_ERROR "Ordergate can't be built without some system packages. On Debian, run:\n"
    "  sudo apt install${missing}")
endif()
find_package(pybind11 CONFIG REQUIRED)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
file(GLOB sources CONFIGURE_DEPENDS
  ${root}/analyser/input/*.cpp ${root}/client/*.cpp ${root}/client/tls/*.cpp ${root}/core/base/*.cpp
  ${root}/core/protocol/native/*.cpp)
foreach(part books/coverage books/cursor books/day_reader books/fills books/log_shelf books/orders
    figures/distribution latency/request_rows)
  list(APPEND sources ${root}/analyser/${part}.cpp)
endforeach()
foreach(part journal/format journal/reader journal/ring journal/shared_end platform/clock platform/dates
    platform/descriptor platform/mapping platform/shared_rings platform/socket platform/tls_context platform/tls_stream
    platform/zone)
  list(APPEND sources ${root}/core/${part}.cpp)
endforeach()

# Apart from the module, so that the compiler cache holds for it wherever pip puts pybind11.
add_library(ordergate_parts OBJECT ${sources} native/columns.cpp native/shared_client.cpp native/unlocked_sleep.cpp)
target_include_directories(ordergate_parts PUBLIC ${root})
target_link_libraries(ordergate_parts PUBLIC OpenSSL::SSL fmt::fmt ${CCTZ_LIBRARY} Threads::Threads)

# See native/unlocked_sleep.hpp. A fortified build may call ppoll by another name.
target_link_options(ordergate_parts INTERFACE LINKER:--wrap=ppoll)
set_source_files_properties(${root}/client/transport.cpp PROPERTIES COMPILE_OPTIONS -U_FORTIFY_SOURCE)

pybind11_add_module(_native native/bind_client.cpp native/bind_logs.cpp native/module.cpp)
target_link_libraries(_native PRIVATE ordergate_parts)
install(TARGETS _native DESTINATION ordergate)
