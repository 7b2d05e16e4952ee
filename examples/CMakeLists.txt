# Each example checks its own result, and so is also a test. cpp/saxpy.cpp becomes bin/cpp_saxpy.
set(examples c/buffers.c c/nested.c c/saxpy.c cpp/saxpy.cpp cpp/weather.cpp)
if(NOT WIN32)
  list(APPEND examples cpp/cublas.cpp)
endif()

foreach(source ${examples})
  string(REGEX REPLACE "(.*)/(.*)\\..*" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE gx ${CMAKE_DL_LIBS})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS example)
endforeach()
