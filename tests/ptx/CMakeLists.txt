gx_add_test(ptx SOURCES parse_test.cpp LINK gx_ptx)
