hop8_tests(files USES hop8_files)
