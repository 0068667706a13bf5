# The static library, where the system has one, is one less to load at start-up.
find_library(HOP8_GIF_LIBRARY NAMES libgif.a gif REQUIRED)
hop8_module(capture USES hop8_base hop8_files ${HOP8_GIF_LIBRARY})
target_include_directories(hop8_capture SYSTEM PRIVATE ${GIF_INCLUDE_DIRS})
