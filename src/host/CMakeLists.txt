hop8_module(host USES hop8_base hop8_files hop8_cart Threads::Threads)
