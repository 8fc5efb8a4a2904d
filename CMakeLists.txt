cmake_minimum_required(VERSION 3.21)
project(consensa LANGUAGES C)

option(CONSENSA_OPENMP "Use OpenMP where the compiler has it" ON)
option(CONSENSA_SANITIZE "Build with AddressSanitizer, UBSan and bounds checks" OFF)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
if(CONSENSA_OPENMP)
  find_package(OpenMP COMPONENTS C)
endif()

set(CYTHON "${Python_EXECUTABLE}" -m cython -3)
set(DIRECTIVES "wraparound=False,cdivision=True,initializedcheck=False,binding=False")
string(APPEND DIRECTIVES ",auto_pickle=False")
if(CONSENSA_SANITIZE)
  add_compile_options(-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=undefined)
  add_link_options(-fsanitize=address,undefined)
else()
  string(APPEND DIRECTIVES ",boundscheck=False")
  if(NOT MSVC)
    add_compile_options(-O3)
  endif()
endif()
if(NOT MSVC)
  # A fused multiply-add would make results depend on the CPU.
  add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()

set(LEVELS baseline)
if(NOT MSVC)
  # Asks the compiler, not the host, so that cross builds get the right levels.
  include(CheckCSourceCompiles)
  check_c_source_compiles("int main(void) { return __x86_64__; }" TARGET_IS_X86_64)
  if(TARGET_IS_X86_64)
    list(APPEND LEVELS avx2 avx512)
  endif()
endif()
set(FLAGS_avx2 -mavx2)
set(FLAGS_avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)

function(add_extension name level)
  set(target "${name}_${level}")
  python_add_library(${target} MODULE WITH_SOABI "${name}.c")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${level})
  target_include_directories(${target} PRIVATE csrc)
  target_compile_options(${target} PRIVATE ${FLAGS_${level}})
  if(OpenMP_C_FOUND)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
  endif()
  install(TARGETS ${target} DESTINATION consensa/_kernels/${level})
endfunction()

# Translates csrc/<name>.pyx once, and compiles it for each CPU level given.
function(add_kernel name)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/csrc/${name}.pyx")
  add_custom_command(
    OUTPUT "${name}.c"
    COMMAND ${CYTHON} -X "${DIRECTIVES}" --depfile --shared consensa._kernels.baseline._views
            --module-name consensa._kernels.baseline.${name} -I "${CMAKE_CURRENT_SOURCE_DIR}/csrc"
            "${source}" -o "${CMAKE_CURRENT_BINARY_DIR}/${name}.c"
    DEPENDS "${source}"
    DEPFILE "${name}.c.dep"
    VERBATIM)
  add_custom_target(${name}_source DEPENDS "${name}.c")
  foreach(level IN LISTS ARGN)
    add_extension(${name} ${level})
    add_dependencies(${name}_${level} ${name}_source)
  endforeach()
endfunction()

# Cython's memoryview support, compiled once for all kernels.
add_custom_command(OUTPUT _views.c COMMAND ${CYTHON} --generate-shared _views.c VERBATIM)
add_extension(_views baseline)

foreach(
  name agglomerate cell_votes cells chance dense_counts distinct edges items linked median relabel
  rules runtime sparse_counts)
  add_kernel(${name} baseline)
endforeach()
foreach(
  name confidence contingency dense_votes kmeans latent linkage narrow neighbours pairs resample
  scatter seeds selection silhouette sparse_votes walk)
  add_kernel(${name} ${LEVELS})
endforeach()
