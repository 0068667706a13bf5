hop8_tests(testing USES hop8_testing)
add_dependencies(testing_tests hop8)
