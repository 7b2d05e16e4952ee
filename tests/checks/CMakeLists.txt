gx_add_test(checks LINK gx SOURCES
  ../api/support.cpp
  arrays_test.cpp
  memory_test.cpp
  model_test.cpp
  options_test.cpp
  sound_test.cpp
  streams_test.cpp
  twins_test.cpp
)
