# Compiler settings shared by all of gx's targets, and the function that declares a layer.

if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "gx supports 64-bit processes only.")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Compiling several files as one halves the build's time, and inlines across them.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # Programs find the library by a relative path, so a build can move to another machine.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
endif()

if(MSVC)
  add_compile_options(/W4 /utf-8 $<$<BOOL:${GX_WARNINGS_AS_ERRORS}>:/WX>)
else()
  # Designated initialisers leave fields at zero on purpose: zero means default.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                      $<$<BOOL:${GX_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports an overlap that is not there inside std::string's operator+.
  add_compile_options(-Wno-restrict)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
if(GX_SANITIZE)
  add_compile_options(-fsanitize=${GX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GX_SANITIZE})
endif()

# For a target whose speed does not matter, and which optimising would take much longer to build.
function(gx_build_quickly target)
  if(MINGW)
    # Its linker takes quadratic time in the number of functions that are not inlined.
    target_compile_options(${target} PRIVATE -Og)
  elseif(NOT MSVC)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# gx_add_layer(core SOURCES a.cpp USES base driver) makes the static library gx_core.
function(gx_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  list(TRANSFORM layer_USES PREPEND gx_)
  add_library(gx_${name} STATIC ${layer_SOURCES})
  target_include_directories(gx_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(gx_${name} PUBLIC ${layer_USES})
endfunction()

# gx_embed_ptx(core convert) gives that layer ptx/convert.ptx as a string, in core/convert_ptx.hpp.
function(gx_embed_ptx layer name)
  set(file ${PROJECT_SOURCE_DIR}/ptx/${name}.ptx)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_ptx.hpp.in
                 generated/${layer}/${name}_ptx.hpp @ONLY)
  target_include_directories(gx_${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
