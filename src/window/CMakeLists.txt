hop8_module(window USES hop8_base)
target_compile_definitions(hop8_window PUBLIC HOP8_WINDOW=0)
