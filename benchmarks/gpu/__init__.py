"""The benchmark of the CUDA kernels."""
