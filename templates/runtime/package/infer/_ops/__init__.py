"""One module for each op, imported when its class is first used."""
