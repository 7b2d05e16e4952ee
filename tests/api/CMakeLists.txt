gx_add_test(api LINK gx SOURCES
  context_test.cpp
  convert_test.cpp
  fault_test.cpp
  graph_test.cpp
  launch_test.cpp
  layout_test.cpp
  memory_test.cpp
  module_test.cpp
  nesting_test.cpp
  region_test.cpp
  stream_test.cpp
  support.cpp
  texture_test.cpp
)
