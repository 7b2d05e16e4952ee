if(WIN32 OR GX_SANITIZE)
  return()
endif()
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark was not found, so the benchmarks are not built.")
  return()
endif()

add_executable(native_bench
  bare_driver.cpp
  concurrency.cpp
  copies.cpp
  cpu_device.cpp
  crowds.cpp
  harness.cpp
  launches.cpp
  nesting.cpp
  setup.cpp
)
target_link_libraries(native_bench PRIVATE gx gx_cuda benchmark::benchmark ${CMAKE_DL_LIBS})
set_source_files_properties(cpu_device.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

add_executable(first_result_bench first_result.cpp)
target_link_libraries(first_result_bench PRIVATE gx)
