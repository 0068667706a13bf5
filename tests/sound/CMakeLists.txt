hop8_tests(sound USES hop8_machine)
