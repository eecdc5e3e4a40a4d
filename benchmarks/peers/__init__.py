"""How each contestant runs a case. A module here is imported only in its own process."""
