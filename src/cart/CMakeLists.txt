hop8_module(cart USES hop8_base hop8_files)
