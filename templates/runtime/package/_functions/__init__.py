"""One module for each op that has a kernel, named by the op's id."""
