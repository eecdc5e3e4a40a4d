"""Questions about the loop IR: what is in range, what is touched, what is independent."""
