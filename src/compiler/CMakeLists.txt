gx_add_layer(compiler USES base platform ptx reflect cuda xxhash SOURCES
  cache.cpp
  compile.cpp
  formats/compiled_code.cpp
  formats/containers.cpp
  formats/cubin.cpp
  formats/elf.cpp
  formats/hash.cpp
  formats/module_file.cpp
  formats/ptx_program.cpp
  formats/release.cpp
  formats/signature_codec.cpp
  nvrtc/advice.cpp
  nvrtc/build.cpp
  nvrtc/debug_build.cpp
  nvrtc/flags.cpp
  nvrtc/jit_link.cpp
  nvrtc/nvrtc.cpp
  nvrtc/passes.cpp
  nvrtc/standard_headers.cpp
  nvrtc/toolkit.cpp
  nvrtc/unit.cpp
  source/decode.cpp
  source/includes.cpp
  source/source.cpp
)
target_compile_definitions(gx_compiler PRIVATE GX_COMPILER_VERSION="${PROJECT_VERSION}")
