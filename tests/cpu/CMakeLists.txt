gx_add_test(cpu LINK gx_cpu SOURCES
  device.cpp
  table_test.cpp
)
