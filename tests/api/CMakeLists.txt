gx_add_test(api LINK gx SOURCES
  array_kinds_test.cpp
  cluster_test.cpp
  buffer_test.cpp
  context_test.cpp
  convert_test.cpp
  counters_test.cpp
  fault_test.cpp
  graph_test.cpp
  guide_test.cpp
  launch_test.cpp
  layout_test.cpp
  limits_test.cpp
  memory_test.cpp
  module_test.cpp
  nesting_test.cpp
  random_types.cpp
  random_values_test.cpp
  reference_test.cpp
  region_test.cpp
  stream_test.cpp
  support.cpp
  template_kernel_test.cpp
  texture_test.cpp
  toolkit_program_test.cpp
  value_test.cpp
  variable_test.cpp
  whole_program_test.cpp
)
if(NOT WIN32)
  target_sources(api_tests PRIVATE profiler_test.cpp sharing_test.cpp)
  target_link_libraries(api_tests PRIVATE ${CMAKE_DL_LIBS})
endif()

if(NOT WIN32 AND EXISTS ${GX_CUDA_INCLUDE_DIR}/nvtx3/nvToolsExt.h)
  add_library(stand_in_profiler MODULE stand_in_profiler.cpp)
  target_link_libraries(stand_in_profiler PRIVATE gx_cuda)
  add_dependencies(api_tests stand_in_profiler)
endif()
