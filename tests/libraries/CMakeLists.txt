gx_add_test(libraries LINK gx SOURCES
  ../api/support.cpp
  blas_test.cpp
  communicator_test.cpp
  dlpack_test.cpp
  fft_test.cpp
)
target_include_directories(libraries_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
