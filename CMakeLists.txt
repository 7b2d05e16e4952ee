cmake_minimum_required(VERSION 3.22)
project(gx VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Run CUDA kernels from C, C++, C# and Pascal")

# Tests, examples and benchmarks are built where their libraries are installed.
option(GX_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GX_BUILD_COMMAND "Build the gx command" ${PROJECT_IS_TOP_LEVEL})
option(GX_INSTALL "Make the install rules" ${PROJECT_IS_TOP_LEVEL})
option(GX_CPU_DEVICE "Build the CPU device, which runs kernels with no GPU" ON)
option(GX_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)
set(GX_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GxSettings)
include(GxDependencies)

add_library(gx_abi INTERFACE)
target_include_directories(gx_abi INTERFACE ${PROJECT_SOURCE_DIR}/include)

foreach(layer base platform driver ptx reflect compiler cpu transfer core algorithms libraries)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(capi)
if(GX_BUILD_COMMAND)
  add_subdirectory(tools/gx)
elseif(TARGET gx_json AND TARGET gx_cli)
  # It is built only if gx_add_module asks for it.
  add_subdirectory(tools/gx EXCLUDE_FROM_ALL)
endif()
include(GxAddModule)

if(GX_INSTALL)
  include(GxInstall)
endif()

if(GX_BUILD_TESTS)
  enable_testing()
  if(GX_CPU_DEVICE)
    add_subdirectory(tests)
  else()
    message(STATUS "The tests need the CPU device, so they are not built.")
  endif()
  add_subdirectory(examples)
  add_subdirectory(bench/native)
endif()
