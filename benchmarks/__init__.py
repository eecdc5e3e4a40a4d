"""Times the generated library beside its peers. Run it with `make bench`."""
