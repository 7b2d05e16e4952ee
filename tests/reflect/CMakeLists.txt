gx_add_test(reflect LINK gx_reflect SOURCES limit_use_test.cpp names_test.cpp validate_test.cpp)
