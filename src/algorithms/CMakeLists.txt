# The kernels that need no expression are compiled here, so that programs need no NVRTC for them.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(GX_NVRTC_LIBRARY
          NAMES libnvrtc.so.13 libnvrtc.so.12 nvrtc64_130_0.dll nvrtc64_120_0.dll
          HINTS ${GX_CUDA_INCLUDE_DIR}/.. PATH_SUFFIXES lib lib64 bin bin/x64
          NO_CMAKE_FIND_ROOT_PATH DOC "The NVRTC that compiles the built-in algorithms")
set(with_nvrtc "")
if(GX_NVRTC_LIBRARY)
  set(with_nvrtc --nvrtc ${GX_NVRTC_LIBRARY}
                 --include ${GX_CUDA_INCLUDE_DIR} --include ${GX_CUDA_INCLUDE_DIR}/cccl)
else()
  message(WARNING "NVRTC was not found beside cuda.h, so this gx will need it at run time for sums "
                  "and sorts too. Set GX_NVRTC_LIBRARY to its library.")
endif()

file(GLOB kernels CONFIGURE_DEPENDS kernels/*)
set(embed ${PROJECT_SOURCE_DIR}/tools/embed_kernels.py)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND Python3::Interpreter ${embed} ${CMAKE_CURRENT_SOURCE_DIR}/kernels ${embedded} ${with_nvrtc}
  DEPENDS ${embed} ${kernels}
  COMMENT "Compiling the built-in algorithms"
  VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

gx_add_layer(algorithms USES core SOURCES
  ${embedded}
  checks.cpp
  declarations.cpp
  elements.cpp
  expression.cpp
  histogram.cpp
  job.cpp
  kernel_cache.cpp
  map.cpp
  random.cpp
  reduce.cpp
  scan.cpp
  sort.cpp
)
