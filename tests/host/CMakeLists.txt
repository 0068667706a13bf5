hop8_tests(host USES hop8_host)
