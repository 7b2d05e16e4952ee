# A library, so that the tests run the command without starting a process.
add_library(gx_command_lib STATIC
  bind_csharp.cpp
  bind_pascal.cpp
  binding.cpp
  command.cpp
  csharp_syntax.cpp
  embed.cpp
  embed_cpp.cpp
  files.cpp
  info.cpp
  inspect.cpp
  msbuild/build_step.cpp
  msbuild/class_names.cpp
  msbuild/classes.cpp
  msbuild/messages.cpp
  msbuild/project.cpp
  msbuild/shared_types.cpp
  msbuild/stamp.cpp
  names.cpp
  programs.cpp
)
target_include_directories(gx_command_lib PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gx_command_lib PUBLIC gx gx_json PRIVATE gx_cli gx_utfcpp)
gx_build_quickly(gx_command_lib)

add_executable(gx_command main.cpp)
target_link_libraries(gx_command PRIVATE gx_command_lib)
set_target_properties(gx_command PROPERTIES OUTPUT_NAME gx PDB_NAME gx_command EXPORT_NAME command)
add_executable(gx::command ALIAS gx_command)
if(WIN32 AND NOT PROJECT_IS_TOP_LEVEL)
  # gx_add_module runs it, and Windows looks for the library beside it.
  set_target_properties(gx_command PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:gx>)
endif()
if(MINGW)
  target_link_options(gx_command PRIVATE -municode)
endif()
