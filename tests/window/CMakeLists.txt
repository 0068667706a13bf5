hop8_tests(window USES hop8_window)
if(HOP8_WINDOW)
  add_subdirectory(desktop)
endif()
