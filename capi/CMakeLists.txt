# Objects, so that tests that reach inside can link the same code statically.
add_library(gx_capi OBJECT
  algorithms.cpp
  barrier.cpp
  buffers.cpp
  communicators.cpp
  compile_options.cpp
  contexts.cpp
  copies.cpp
  dlpack.cpp
  handle_table.cpp
  handles.cpp
  launches.cpp
  library.cpp
  math.cpp
  memory.cpp
  modules.cpp
  monitoring.cpp
  opengl.cpp
  programs.cpp
  streams.cpp
  textures.cpp
  variables.cpp
)
target_link_libraries(gx_capi PUBLIC gx_libraries)
target_compile_definitions(gx_capi PRIVATE GX_BUILDING GX_RELEASE="${PROJECT_VERSION}")

add_library(gx SHARED)
add_library(gx::gx ALIAS gx)
target_link_libraries(gx PRIVATE gx_capi)
target_include_directories(gx INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(WIN32)
  set_target_properties(gx PROPERTIES PREFIX "")
  if(MINGW)
    find_program(GX_DLLTOOL NAMES llvm-dlltool-19 llvm-dlltool)
  endif()
  # MSVC's linker can drop imports from GNU's kind of import library. Every linker takes LLVM's.
  if(GX_DLLTOOL)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/gx.def)
    set_target_properties(gx PROPERTIES IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
    target_link_options(gx PRIVATE LINKER:--output-def,${exports})
    add_custom_command(TARGET gx POST_BUILD
      COMMAND ${GX_DLLTOOL} -m i386:x86-64 -D gx.dll -d ${exports} -l $<TARGET_LINKER_FILE:gx>)
  endif()
else()
  set_target_properties(gx PROPERTIES SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # gx's threads never stop, so its code must never be unloaded.
  target_link_options(gx PRIVATE LINKER:-z,nodelete
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
