hop8_module(lang USES hop8_base)
