# run.sh builds the example as a user would. Here it meets our warnings and clang-tidy.
add_library(example-strategy OBJECT ${PROJECT_SOURCE_DIR}/client/example/strategy.cpp)
target_include_directories(example-strategy PRIVATE ${PROJECT_BINARY_DIR}/include)
