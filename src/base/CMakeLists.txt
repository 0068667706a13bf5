hop8_module(base USES fmt::fmt)
