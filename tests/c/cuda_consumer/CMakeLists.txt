# A plain C project that uses this repository's CUDA kernels.
cmake_minimum_required(VERSION 3.24)
project(cuda_consumer LANGUAGES C)

set(OPS_CUDA ON CACHE BOOL "")
set(OPS_ONLY "^mod$" CACHE STRING "")
set(OPS_ISAS baseline CACHE STRING "")
add_subdirectory(../../../generated generated)

find_package(CUDAToolkit REQUIRED)
add_executable(in_a_graph in_a_graph.c)
target_link_libraries(in_a_graph PRIVATE oplib::cuda CUDA::cudart_static)
