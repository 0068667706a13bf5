hop8_tests(cart USES hop8_cart)
