# ops_add_cpu_kernels(target source...) adds the CPU runtime to a target, and compiles each source
# once for each instruction set. They inherit the target's include paths, definitions and options.

include_guard(GLOBAL)

set(OPS_ISAS "baseline;avx2;avx512"
    CACHE STRING "The x86-64 instruction sets to compile for; fewer build sooner")

# Sets `result` to the best of them that this machine runs.
function(ops_native_isa result)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -march=native -dM -E -xc /dev/null
                  OUTPUT_VARIABLE macros)
  set(avx2_needs AVX2 BMI2 F16C FMA MOVBE)
  set(avx512_needs AVX512F AVX512BW AVX512CD AVX512DQ AVX512VL)
  set(${result} baseline PARENT_SCOPE)
  foreach(isa IN ITEMS avx2 avx512)
    foreach(feature IN LISTS ${isa}_needs)
      if(NOT macros MATCHES "__${feature}__")
        return()
      endif()
    endforeach()
    set(${result} ${isa} PARENT_SCOPE)
  endforeach()
endfunction()

function(ops_add_cpu_kernels target)
  get_filename_component(runtime "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  file(GLOB common CONFIGURE_DEPENDS
    "${runtime}/kernel/*.c" "${runtime}/cpu/*.c" "${runtime}/cpu/map/*.c")
  file(GLOB per_isa CONFIGURE_DEPENDS "${runtime}/cpu/per_isa/*.c")

  # Never -ffast-math: it loses NaNs and regroups sums, and can flush the process's subnormals.
  set(flags -O2 -fopenmp-simd -fno-trapping-math -fno-math-errno -ffp-contract=off -fwrapv)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -fcx-fortran-rules) # Complex products and quotients inline, as NumPy's.
    # Threading copies work into the arms of a choice, and a vector loop then runs every copy.
    list(APPEND flags -fno-thread-jumps)
  elseif(CMAKE_C_COMPILER_ID MATCHES "Clang")
    list(APPEND flags -Wno-pass-failed) # `omp simd` is a hint, not a demand.
  endif()
  set(avx2_flags -march=x86-64-v3)
  set(avx512_flags -march=x86-64-v4 -mprefer-vector-width=512)

  set(isas baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
      # Otherwise a tuple is cleared or copied by `rep`, which takes long to start.
      list(APPEND flags -mmemcpy-strategy=vector_loop:512:noalign,libcall:-1:noalign
                        -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
    endif()
    string(REPLACE "," ";" isas "${OPS_ISAS}")
    if("native" IN_LIST isas)
      ops_native_isa(best)
      list(TRANSFORM isas REPLACE "^native$" ${best})
      list(REMOVE_DUPLICATES isas)
    endif()
  endif()

  foreach(isa IN ITEMS avx512 avx2 baseline)
    if(isa IN_LIST isas)
      set(first_isa ${isa})
    endif()
  endforeach()

  foreach(isa IN LISTS isas)
    if(NOT isa MATCHES "^(baseline|avx2|avx512)$")
      message(FATAL_ERROR "OPS_ISAS may hold baseline, avx2, avx512 and native, not '${isa}'")
    endif()
    set(objects ${target}_${isa})
    add_library(${objects} OBJECT ${per_isa} ${ARGN})
    set_target_properties(${objects} PROPERTIES
      C_STANDARD 11 POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${objects} PRIVATE
      $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS> OPS_ISA=${isa})
    if(NOT isa STREQUAL first_isa)
      target_compile_definitions(${objects} PRIVATE OPS_FIRST_ISA=${first_isa})
    endif()
    target_compile_options(${objects} PRIVATE
      $<TARGET_PROPERTY:${target},COMPILE_OPTIONS> ${flags} ${${isa}_flags})
    string(TOUPPER ${isa} upper)
    target_compile_definitions(${target} PRIVATE OPS_HAS_${upper})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()

  target_sources(${target} PRIVATE ${common})
  # Their loops are over a few dimensions, for which a call of memcpy is slower.
  set_source_files_properties(${common} PROPERTIES COMPILE_OPTIONS
    "${flags};$<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>")
  set_source_files_properties(${per_isa} PROPERTIES COMPILE_OPTIONS -O3)
  set_source_files_properties("${runtime}/cpu/per_isa/products.c" PROPERTIES COMPILE_OPTIONS
    "-O3;-ffp-contract=fast")
  target_include_directories(${target} PRIVATE "${runtime}" "${runtime}/../include")

  find_package(Threads REQUIRED)
  target_link_libraries(${target} PRIVATE Threads::Threads m)
endfunction()
