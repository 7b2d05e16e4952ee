gx_add_layer(core USES base platform driver reflect compiler cpu transfer abi SOURCES
  arguments/arguments.cpp
  arguments/described_arguments.cpp
  arguments/handle_argument.cpp
  buffers/buffer.cpp
  buffers/copies.cpp
  buffers/views.cpp
  device/address_check.cpp
  device/address_map.cpp
  device/allocator.cpp
  device/context.cpp
  device/device.cpp
  device/device_list.cpp
  device/host_memory.cpp
  device/installation.cpp
  device/pool.cpp
  device/profiler.cpp
  device/release_thread.cpp
  device/spare_blocks.cpp
  images/array.cpp
  images/gl_resource.cpp
  images/texture.cpp
  modules/catalog.cpp
  modules/geometry.cpp
  modules/kernel.cpp
  modules/limits.cpp
  modules/linker.cpp
  modules/module.cpp
  modules/newer_code.cpp
  modules/program.cpp
  modules/reach.cpp
  modules/references.cpp
  operations/async_run.cpp
  operations/bind.cpp
  operations/convert.cpp
  operations/copy.cpp
  operations/fill.cpp
  operations/launch.cpp
  operations/mirror.cpp
  operations/own_kernel.cpp
  operations/region.cpp
  operations/variables.cpp
  order/fence.cpp
  order/queued_work.cpp
  order/release_queue.cpp
  order/resource.cpp
  order/timeline.cpp
  order/tracked_stream.cpp
  streams/branch.cpp
  streams/event.cpp
  streams/graph.cpp
  streams/notify.cpp
  streams/owed_calls.cpp
  streams/recording_threads.cpp
  streams/stream.cpp
)

set(convert_file ${PROJECT_SOURCE_DIR}/ptx/convert.ptx)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${convert_file})
file(READ ${convert_file} convert_ptx)
configure_file(device/built_in_ptx.hpp.in generated/core/built_in_ptx.hpp @ONLY)
target_include_directories(gx_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
