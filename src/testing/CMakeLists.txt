hop8_module(testing USES hop8_capture hop8_host hop8_runtime Threads::Threads)
