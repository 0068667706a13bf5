cmake_minimum_required(VERSION 3.22)
project(step_console CXX)

find_package(hop8 REQUIRED COMPONENTS core)
add_executable(step_console main.cpp)
target_link_libraries(step_console PRIVATE hop8::core)
