# The CUDA runtime, built by nvcc or, for the emulator, by the host's C++ compiler.

include_guard(GLOBAL)

option(OPS_CUDA "Add the CUDA kernels to the library; needs nvcc 12.1 or later" OFF)
option(OPS_CUDA_EMULATOR "Offer cuda_emulated, which runs the CUDA kernels on the host" OFF)
set(OPS_EMULATOR_SANITIZE "" CACHE STRING "What -fsanitize the emulator is built with")
set(OPS_CUDA_GROUPS 32 CACHE STRING "Into how many translation units the ops are grouped")

if(OPS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for each family from Turing on, and the newest one's PTX for later cards.
    find_package(CUDAToolkit 12.1 REQUIRED)
    if(CUDAToolkit_VERSION VERSION_LESS 12.8)
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    else()
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
    endif()
  endif()
  enable_language(CUDA)
endif()
if(OPS_CUDA OR OPS_CUDA_EMULATOR)
  enable_language(CXX)
endif()

function(_ops_configure_cuda target emulated)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(host_flags -Wall -Wextra -Wno-unknown-pragmas -fwrapv -ffp-contract=off)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_STANDARD 20 CUDA_STANDARD 20
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE "${here}/.." "${here}/../../include")
  if(emulated)
    target_include_directories(${target} PRIVATE "${here}/emulator")
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host_flags};-O1>")
    if(OPS_EMULATOR_SANITIZE)
      target_compile_options(${target} PRIVATE -fsanitize=${OPS_EMULATOR_SANITIZE} -g1)
      target_link_options(${target} PRIVATE -fsanitize=${OPS_EMULATOR_SANITIZE})
    endif()
  else()
    # Unfused, a result cannot depend on which copy of a loop computed it.
    list(TRANSFORM host_flags PREPEND -Xcompiler=)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--fmad=false;${host_flags}>")
  endif()
endfunction()

# Compiles sources as one file, since the headers take as long as a small op. A file also has just
# one language, so this is how the emulator gets C++.
function(_ops_add_group target emulated name)
  set(text "")
  foreach(source IN LISTS ARGN)
    get_filename_component(source "${source}" ABSOLUTE)
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  set(group "${CMAKE_CURRENT_BINARY_DIR}/cuda/${name}.cu")
  if(emulated)
    string(APPEND group .cpp)
  endif()
  file(CONFIGURE OUTPUT "${group}" CONTENT "@text@" @ONLY)
  target_sources(${target} PRIVATE "${group}")
endfunction()

# ops_add_cuda_kernels(target emulated source...) makes an object library of the runtime and those.
function(ops_add_cuda_kernels target emulated)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_library(${target} OBJECT)
  _ops_add_group(${target} ${emulated} runtime "${here}/faults.cu" "${here}/grid.cu"
    "${here}/memory.cu" "${here}/pending.cu" "${here}/run.cu" "${here}/copy.cu"
    "${here}/products.cu" "${here}/verdicts.cu")
  _ops_add_group(${target} ${emulated} sums "${here}/sums.cu")
  # A hash of its path chooses an op's group, so that a new op disturbs no other group.
  foreach(source IN LISTS ARGN)
    string(MD5 hash "${source}")
    string(SUBSTRING ${hash} 0 6 hash)
    math(EXPR number "0x${hash} % ${OPS_CUDA_GROUPS}")
    list(APPEND group_${number} "${source}")
  endforeach()
  foreach(number RANGE ${OPS_CUDA_GROUPS})
    if(group_${number})
      _ops_add_group(${target} ${emulated} ops_${number} ${group_${number}})
    endif()
  endforeach()
  if(emulated)
    file(GLOB emulator CONFIGURE_DEPENDS "${here}/emulator/*.cpp")
    target_sources(${target} PRIVATE ${emulator})
  else()
    _ops_add_group(${target} FALSE libraries "${here}/blas.cu" "${here}/sort.cu")
  endif()
  _ops_configure_cuda(${target} ${emulated})
endfunction()

# ops_add_cuda_round_trip(target emulated objects...) makes the library for `--cuda-library`.
function(ops_add_cuda_round_trip target emulated)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB common CONFIGURE_DEPENDS "${here}/../kernel/*.c")
  add_library(${target} MODULE EXCLUDE_FROM_ALL "${here}/../registry.c" ${common})
  _ops_add_group(${target} ${emulated} round_trip "${here}/round_trip.cu")
  _ops_configure_cuda(${target} ${emulated})
  set_target_properties(${target} PROPERTIES PREFIX "")
  target_compile_definitions(${target} PRIVATE OPS_WITH_CUDA)
  target_link_libraries(${target} PRIVATE ${ARGN} m ${CMAKE_DL_LIBS})
endfunction()
