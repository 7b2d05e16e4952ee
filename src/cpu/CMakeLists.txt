if(NOT GX_CPU_DEVICE)
  gx_add_layer(cpu USES base driver SOURCES absent.cpp)
  return()
endif()

gx_add_layer(cpu USES base platform driver ptx reflect SOURCES
  api.cpp
  builtins/call.cpp
  builtins/device_runtime.cpp
  builtins/printf.cpp
  checks/arena.cpp
  checks/barrier_check.cpp
  checks/block_checker.cpp
  checks/claims.cpp
  checks/grid_checker.cpp
  checks/knowledge.cpp
  checks/overrun_check.cpp
  checks/plan.cpp
  checks/race_check.cpp
  checks/race_report.cpp
  checks/race_rules.cpp
  checks/roots.cpp
  checks/signals.cpp
  checks/stores.cpp
  checks/thread_order.cpp
  checks/touch.cpp
  checks/unset_check.cpp
  checks/unset_memory.cpp
  checks/unset_registers.cpp
  checks/watched_memory.cpp
  codegen/address_patterns.cpp
  codegen/emitter.cpp
  codegen/invariants.cpp
  codegen/layout.cpp
  codegen/registers.cpp
  codegen/scopes.cpp
  codegen/symbols.cpp
  isa/access.cpp
  isa/atomic.cpp
  isa/bits.cpp
  isa/carry.cpp
  isa/collective.cpp
  isa/comparison.cpp
  isa/control.cpp
  isa/conversion.cpp
  isa/cube.cpp
  isa/decoder.cpp
  isa/families.cpp
  isa/floats.cpp
  isa/geometry.cpp
  isa/half.cpp
  isa/integer.cpp
  isa/load_store.cpp
  isa/logic.cpp
  isa/mipmap.cpp
  isa/move.cpp
  isa/sampler.cpp
  isa/surface.cpp
  isa/texture.cpp
  isa/video.cpp
  loader/load.cpp
  loader/translate.cpp
  machine/block.cpp
  machine/block_memory.cpp
  machine/grid.cpp
  machine/launch.cpp
  machine/warp.cpp
  program/executable.cpp
  runtime/attributes.cpp
  runtime/checking.cpp
  runtime/context.cpp
  runtime/copy.cpp
  runtime/footprint.cpp
  runtime/kernel_limits.cpp
  runtime/memory.cpp
  runtime/registry.cpp
  runtime/set_bits.cpp
  runtime/storage.cpp
  runtime/stream.cpp
  runtime/stream_order.cpp
  runtime/threads.cpp
  table/allocations.cpp
  table/contexts.cpp
  table/copies.cpp
  table/errors.cpp
  table/graphs.cpp
  table/images.cpp
  table/kernels.cpp
  table/modules.cpp
  table/streams.cpp
)

if(NOT MSVC)
  # Each operation must round as written. The rest lets loops over lanes be vectorised.
  target_compile_options(gx_cpu PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Not every loop over lanes can be vectorised, and those that can need & in place of &&.
  target_compile_options(gx_cpu PRIVATE -Wno-pass-failed -Wno-bitwise-instead-of-logical)
elseif(MINGW)
  # GCC does not align the stack for AVX on Windows.
  target_compile_options(gx_cpu PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
