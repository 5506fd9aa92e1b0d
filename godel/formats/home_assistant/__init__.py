"""Reading Home Assistant's sentence templates. `runtime/templates` matches requests with them."""
