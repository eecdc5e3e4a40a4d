"""What every command does, apart from `generate` and `check`."""
