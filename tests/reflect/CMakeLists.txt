gx_add_test(reflect LINK gx_reflect SOURCES names_test.cpp validate_test.cpp)
