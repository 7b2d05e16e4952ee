if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  gx_add_test(platform LINK gx_platform SOURCES cores_test.cpp)
endif()
