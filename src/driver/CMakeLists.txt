gx_add_layer(driver USES base platform cuda SOURCES
  counters.cpp
  cuda_loader.cpp
  fault_watch.cpp
  primary_context.cpp
)
