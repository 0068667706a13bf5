hop8_tests(capture USES hop8_capture)
