gx_add_test(algorithms LINK gx SOURCES
  ../api/support.cpp
  expression_test.cpp
  histogram_test.cpp
  placement_test.cpp
  random_test.cpp
  reduce_test.cpp
  scan_test.cpp
  sort_test.cpp
)
