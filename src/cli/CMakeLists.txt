file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hop8 ${sources})
set_target_properties(hop8 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(hop8 PRIVATE CLI11::CLI11)
target_link_libraries(hop8 PRIVATE hop8_bundled hop8_capture hop8_host hop8_runtime hop8_window)
target_link_libraries(hop8 PRIVATE hop8_cart hop8_twin)
target_link_libraries(hop8 PRIVATE hop8_reference)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS HOP8_VERSION="${PROJECT_VERSION}"
                                                COMPILE_OPTIONS -O1)
