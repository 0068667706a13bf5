hop8_tests(cart USES hop8_cart)
add_dependencies(cart_tests hop8)
