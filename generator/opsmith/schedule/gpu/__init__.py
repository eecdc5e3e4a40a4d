"""The schedule for a GPU. `passes` lists its steps in order."""
