gx_add_layer(compiler USES base platform ptx reflect cuda xxhash SOURCES
  advice.cpp
  build.cpp
  cache.cpp
  compile.cpp
  containers.cpp
  cubin.cpp
  debug_build.cpp
  decode.cpp
  elf.cpp
  flags.cpp
  hash.cpp
  includes.cpp
  module_file.cpp
  nvrtc.cpp
  passes.cpp
  program.cpp
  ptx_program.cpp
  signature_codec.cpp
  standard_headers.cpp
  toolkit.cpp
  unit.cpp
)
target_compile_definitions(gx_compiler PRIVATE GX_COMPILER_VERSION="${PROJECT_VERSION}")
