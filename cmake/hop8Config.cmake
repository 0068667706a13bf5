# find_package(hop8) gives the program, hop8::hop8, and the function for cart tests. Neither needs a
# compiler. find_package(hop8 COMPONENTS core) adds the library, hop8::core.
include(${CMAKE_CURRENT_LIST_DIR}/hop8Program.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/CartTests.cmake)

foreach(hop8_component ${hop8_FIND_COMPONENTS})
  if(hop8_component STREQUAL "core")
    include(CMakeFindDependencyMacro)
    find_dependency(Threads)
    find_dependency(fmt)
    find_dependency(nlohmann_json)
    find_dependency(pugixml)
    include(${CMAKE_CURRENT_LIST_DIR}/hop8Core.cmake)
    set(hop8_core_FOUND TRUE)
  elseif(hop8_FIND_REQUIRED_${hop8_component})
    set(hop8_FOUND FALSE)
    set(hop8_NOT_FOUND_MESSAGE "hop8 has no component '${hop8_component}'; the only one is 'core'")
  endif()
endforeach()
