cmake_minimum_required(VERSION 3.22)
project(hop8 VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(HOP8_TESTS "Build the tests and benchmarks" ON)
option(HOP8_WINDOW "Build the SDL2 window; without it hop8 is headless only" ON)
option(HOP8_UNITY "Compile each target as a few large files, which is quicker from scratch" OFF)
option(HOP8_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HOP8_FUZZ "Build the libFuzzer targets, with the sanitizers; needs clang" OFF)
option(HOP8_WERROR "Treat warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(src)
if(HOP8_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
