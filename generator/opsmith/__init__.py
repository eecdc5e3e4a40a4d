"""opsmith compiles op specs: load -> shapes, and lower -> schedule -> printers -> emit."""
