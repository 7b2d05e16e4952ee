gx_add_test(compiler LINK gx_compiler SOURCES
  allocation_test.cpp
  cache_test.cpp
  compile_test.cpp
  decode_test.cpp
  jit_link_test.cpp
  paths_test.cpp
  host_code_test.cpp
  program_test.cpp
  reader_test.cpp
  signatures_test.cpp
  sources_test.cpp
  toolkit_test.cpp
)
if(NOT WIN32)
  target_sources(compiler_tests PRIVATE posix_test.cpp)
endif()
