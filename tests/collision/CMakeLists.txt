hop8_tests(collision USES hop8_files hop8_runtime hop8_twin)
