find_package(GTest)
if(NOT TARGET GTest::gmock)
  message(STATUS "GoogleTest and GoogleMock were not found, so the tests are not built.")
  return()
endif()

# gx_add_test(name SOURCES a.cpp LINK gx_core) makes bin/<name>_tests, run from the source root.
function(gx_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LINK")
  add_executable(${name}_tests ${test_SOURCES})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE ${test_LINK} GTest::gmock GTest::gtest_main)
  if(NOT MSVC)
    # Optimising test bodies would triple their build time.
    target_compile_options(${name}_tests PRIVATE -O0)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
