# One program of checks, built as a generated library would be.
cmake_minimum_required(VERSION 3.18)
project(cpu_runtime_checks LANGUAGES C)

get_filename_component(runtime ../../../templates/runtime/runtime ABSOLUTE)
file(GLOB infer "${runtime}/infer/*.c")
add_executable(checks main.c calls.c maps.c threads.c ${infer})
set_target_properties(checks PROPERTIES C_STANDARD 11)
target_compile_options(checks PRIVATE -Wall -Wextra -Werror)

include("${runtime}/cpu/cpu.cmake")
ops_add_cpu_kernels(checks reductions.c)
