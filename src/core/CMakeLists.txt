gx_add_layer(core USES base platform driver reflect compiler cpu transfer abi SOURCES
  address_check.cpp
  address_map.cpp
  argument.cpp
  arguments.cpp
  array.cpp
  catalog.cpp
  context.cpp
  convert.cpp
  copy.cpp
  device.cpp
  device_list.cpp
  event.cpp
  fill.cpp
  geometry.cpp
  gl_resource.cpp
  graph.cpp
  host_memory.cpp
  installation.cpp
  janitor.cpp
  kernel.cpp
  launch.cpp
  linker.cpp
  memory.cpp
  mirror.cpp
  module.cpp
  notify.cpp
  profiler.cpp
  program.cpp
  queue.cpp
  region.cpp
  stream.cpp
  texture.cpp
)

set(convert_file ${PROJECT_SOURCE_DIR}/ptx/convert.ptx)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${convert_file})
file(READ ${convert_file} convert_ptx)
configure_file(built_in_ptx.hpp.in generated/core/built_in_ptx.hpp @ONLY)
target_include_directories(gx_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
