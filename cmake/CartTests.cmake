# hop8_add_cart_tests(PATH... [PREFIX text] [OPTIONS option...])
#
# Registers one CTest test for each *_test.lua below the paths, which may also name files. A test's name
# is PREFIX and the file's path from the current source folder. OPTIONS go to `hop8 test`. What failed
# tests leave behind is in hop8-results, in the current build folder.
function(hop8_add_cart_tests)
  cmake_parse_arguments(ARG "" "PREFIX" "OPTIONS" ${ARGN})
  if(TARGET hop8::hop8)
    set(program $<TARGET_FILE:hop8::hop8>)
  elseif(TARGET hop8)
    set(program $<TARGET_FILE:hop8>)
  else()
    find_program(HOP8_PROGRAM hop8 REQUIRED)
    set(program ${HOP8_PROGRAM})
  endif()

  foreach(path IN LISTS ARG_UNPARSED_ARGUMENTS)
    get_filename_component(path "${path}" ABSOLUTE)
    if(IS_DIRECTORY "${path}")
      file(GLOB_RECURSE files CONFIGURE_DEPENDS "${path}/*_[tT][eE][sS][tT].[lL][uU][aA]")
    elseif(EXISTS "${path}")
      set(files "${path}")
    else()
      set(files)
    endif()
    if(NOT files)
      message(FATAL_ERROR "hop8_add_cart_tests: there is no *_test.lua in ${path}")
    endif()
    foreach(file IN LISTS files)
      file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${file}")
      add_test(NAME "${ARG_PREFIX}${name}"
               COMMAND ${program} test "${name}" --results "${CMAKE_CURRENT_BINARY_DIR}/hop8-results" ${ARG_OPTIONS}
               WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
      set_tests_properties("${ARG_PREFIX}${name}" PROPERTIES LABELS carts)
    endforeach()
  endforeach()
endfunction()
