if(NOT WIN32)
  return()
endif()

# scripts/checks/windows builds pascal_plug_in.dll beside them.
add_library(cpp_plug_in SHARED plug_in.cpp)
set_target_properties(cpp_plug_in PROPERTIES PREFIX "")
target_link_libraries(cpp_plug_in PRIVATE gx)
add_executable(plug_in_host host.cpp)
gx_build_quickly(cpp_plug_in)
gx_build_quickly(plug_in_host)

gx_add_test(plug_in SOURCES plug_in_test.cpp)
add_dependencies(plug_in_tests cpp_plug_in plug_in_host)
