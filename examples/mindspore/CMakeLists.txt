cmake_minimum_required(VERSION 3.18)
project(func_impls LANGUAGES C CXX)

add_subdirectory(generated EXCLUDE_FROM_ALL)
include(generated/mindspore/sources.cmake)

add_executable(func_impls main.cpp ${FUNC_IMPL_SOURCES})
target_compile_features(func_impls PRIVATE cxx_std_17)
target_compile_options(func_impls PRIVATE -Wall -Wextra)
target_include_directories(func_impls PRIVATE stand_in)
target_link_libraries(func_impls PRIVATE ms_ops::infer)
