find_package(Threads REQUIRED)
hop8_tests(runtime USES hop8_runtime Threads::Threads)
target_compile_definitions(runtime_tests PRIVATE HOP8_NATIVE=$<BOOL:${HOP8_NATIVE}>)
