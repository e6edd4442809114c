cmake_minimum_required(VERSION 3.22)
project(ordergate VERSION 0.2.0 LANGUAGES CXX)

option(ORDERGATE_TESTS "Build the tests and benchmarks" ON)
option(ORDERGATE_WERROR "Treat warnings as errors" OFF)
set(ORDERGATE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")  # no NDEBUG: a broken invariant stops a release build too
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers $<$<BOOL:${ORDERGATE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options(-Wno-deprecated-declarations)  # Clang 19 flags the inside of libstdc++ 12's stable_sort
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-msse4.2)  # the journal's CRC-32C instruction
endif()
if(ORDERGATE_SANITIZE)
  set(CMAKE_CXX_FLAGS_DEBUG "-g1")
  add_compile_options(-fsanitize=${ORDERGATE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ORDERGATE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CONCURRENTQUEUE_INCLUDE_DIR concurrentqueue/concurrentqueue.h REQUIRED)

# A static library of every source in FOLDERS (default: this one) except main.cpp.
function(ordergate_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS .)
  endif()
  list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# An order passes through many small functions in these sources, and GCC can join them only when it links. That takes
# time, so it is done for oms-gateway alone; every other program links the plain code that the objects hold as well.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT ORDERGATE_SANITIZE)
  set(ORDERGATE_JOINS_ORDER_PATH ON)
  add_link_options($<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,oms-gateway>,-flto=auto,-fno-lto>)
endif()
function(ordergate_order_path)
  if(ORDERGATE_JOINS_ORDER_PATH)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-flto;-ffat-lto-objects")
  endif()
endfunction()

add_custom_target(programs)

# A program is a thin main over the libraries that follow it.
function(ordergate_program name main)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE CLI11::CLI11 ${ARGN})
  target_compile_definitions(${name} PRIVATE ORDERGATE_VERSION="${PROJECT_VERSION}")
  set_source_files_properties(${main} PROPERTIES COMPILE_OPTIONS -O0)  # flag parsing alone, and slow to optimise
  add_dependencies(programs ${name})
  install(TARGETS ${name} DESTINATION bin)
  install(FILES ${PROJECT_SOURCE_DIR}/deploy/completion.bash DESTINATION share/bash-completion/completions RENAME ${name})
endfunction()

# Adds every folder below this one that has a CMakeLists.txt, except those named.
function(ordergate_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt" "")
  list(REMOVE_ITEM lists "" ${ARGN})
  foreach(folder IN LISTS lists)
    add_subdirectory(${folder})
  endforeach()
endfunction()

ordergate_add_folders(tests)
if(ORDERGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
