option(GX_LIBFUZZER "Also build each fuzz target for libFuzzer, as scripts/fuzz does" OFF)

add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC gx_compiler gx_cpu)

gx_add_test(fuzz LINK fuzz_targets SOURCES mutation_test.cpp)

if(GX_LIBFUZZER)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
