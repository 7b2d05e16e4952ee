add_library(gx_test_device STATIC device.cpp)
target_include_directories(gx_test_device PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gx_test_device PUBLIC gx_cpu)

gx_add_test(cpu LINK gx_test_device gx_compiler SOURCES
  algorithms_test.cpp
  faults_test.cpp
  language_test.cpp
  libraries_test.cpp
  source.cpp
  table_test.cpp
)
