hop8_module(files USES hop8_base)
target_include_directories(hop8_files SYSTEM PRIVATE ${STB_INCLUDE_DIR})
set_source_files_properties(stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)
