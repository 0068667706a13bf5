hop8_tests(run USES hop8_capture)
