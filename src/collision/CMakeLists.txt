hop8_module(collision USES hop8_base)
