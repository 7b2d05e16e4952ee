if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

# Only its soname is the driver's, so nothing finds it by chance. Once a process has opened it by
# its path, it is what a request for libcuda.so.1 gets.
add_library(stand_in_driver MODULE
  stand_in_aliases.cpp
  stand_in_driver.cpp
  stand_in_pools.cpp
  stand_in_streams.cpp
  stand_in_wddm.cpp
  stand_in_wddm_memory.cpp
)
target_link_libraries(stand_in_driver PRIVATE gx_cpu)
target_link_options(stand_in_driver PRIVATE LINKER:-soname,libcuda.so.1 LINKER:--exclude-libs,ALL)
target_compile_options(stand_in_driver PRIVATE -O0)

add_library(hardening_support STATIC support.cpp workload.cpp)
target_link_libraries(hardening_support PUBLIC gx gx_cuda GTest::gmock ${CMAKE_DL_LIBS})
target_compile_options(hardening_support PRIVATE -O0)
add_dependencies(hardening_support stand_in_driver)

# Lists every function of gx.h that has parameters, so that the misuse test misses none.
function(list_abi_functions output)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gx/c/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  foreach(header ${headers})
    file(READ ${header} part)
    string(APPEND text "${part}")
  endforeach()
  string(REGEX MATCHALL "\nGX_API[^;]*" functions "${text}")
  list(FILTER functions EXCLUDE REGEX "\\(void\\)$")
  list(TRANSFORM functions REPLACE "[ \r\n]+" " ")
  list(TRANSFORM functions REPLACE ".* (gx_[a-z0-9_]+)\\((.*)\\)$" "GX_FUNCTION(\\1, \"\\2\")")
  list(JOIN functions "\n" lines)
  file(CONFIGURE OUTPUT ${output} CONTENT "${lines}\n")
endfunction()
list_abi_functions(generated/abi_functions.inc)

gx_add_test(hardening LINK hardening_support SOURCES
  checks_test.cpp
  failure_test.cpp
  host_events_test.cpp
  host_process_test.cpp
  loader_test.cpp
  misuse_test.cpp
  packing_test.cpp
  restart_test.cpp
  scaling_test.cpp
  scenarios.cpp
  valid_arguments.cpp
  wddm_test.cpp
)
target_include_directories(hardening_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated
                                                   ${PROJECT_SOURCE_DIR}/src)

gx_add_test(threads LINK hardening_support SOURCES threads_test.cpp)
gx_add_test(soak LINK hardening_support SOURCES soak_test.cpp)
