# A plain C project that uses a generated library, whose folder is GENERATED.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

add_subdirectory("${GENERATED}" generated)

add_executable(run_kernel run_kernel.c)
target_link_libraries(run_kernel PRIVATE testlib::cpu)

add_executable(own_pool own_pool.c)
target_link_libraries(own_pool PRIVATE testlib::cpu)

add_executable(infer_only infer_only.c)
target_link_libraries(infer_only PRIVATE testlib::infer)
