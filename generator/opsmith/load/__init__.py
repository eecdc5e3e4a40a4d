"""From a YAML file to a checked `model.Op`, with every part knowing where it was written."""
