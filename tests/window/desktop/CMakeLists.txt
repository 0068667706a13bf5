# These need Xvfb, openbox and xdotool. They link SDL2 to plug in virtual controllers.
hop8_tests(desktop USES hop8_window ${SDL2_LIBRARIES})
