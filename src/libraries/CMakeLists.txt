gx_add_layer(libraries USES algorithms SOURCES
  blas.cpp
  communicator.cpp
  cublas.cpp
  cufft.cpp
  dlpack.cpp
  fft.cpp
  host_uses.cpp
  nccl.cpp
  optional_library.cpp
)
target_link_libraries(gx_libraries PRIVATE gx_host_math)

# Apart from the rest, since Eigen is slow to compile.
gx_add_layer(host_math USES base eigen SOURCES host_math.cpp)
