# A project of its own, built against an installed Ordergate. Copy this folder to start a strategy.
cmake_minimum_required(VERSION 3.22)
project(strategy LANGUAGES CXX)

find_package(ordergate 0.1 REQUIRED)

add_executable(strategy strategy.cpp)
target_link_libraries(strategy PRIVATE ordergate::client)
