add_library(gx_differential STATIC
  answers.cpp
  forms.cpp
  images.cpp
  instructions.cpp
)
target_link_libraries(gx_differential PUBLIC gx_test_device)
gx_build_quickly(gx_differential)

add_executable(record_answers record.cpp)
target_link_libraries(record_answers PRIVATE gx_differential)

gx_add_test(differential SOURCES differential_test.cpp LINK gx_differential)
