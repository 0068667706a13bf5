hop8_module(files USES hop8_base)
target_include_directories(hop8_files SYSTEM PRIVATE ${STB_INCLUDE_DIR})

# stb copies no bytes to a null pointer for an empty chunk, and reads its stack for an index past a
# short palette. The first is harmless, and the second must give the same colour every time.
include(CheckCXXCompilerFlag)
set(stb_options -w -fno-sanitize=nonnull-attribute)
check_cxx_compiler_flag(-ftrivial-auto-var-init=pattern HOP8_CAN_FILL_LOCALS)
if(HOP8_CAN_FILL_LOCALS)
  list(APPEND stb_options -ftrivial-auto-var-init=pattern)
endif()
set_source_files_properties(stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${stb_options}")
