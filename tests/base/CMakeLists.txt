hop8_tests(base USES hop8_base)
