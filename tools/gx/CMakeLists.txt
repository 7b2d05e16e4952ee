# A library, so that the tests run the command without starting a process.
add_library(gx_command_lib STATIC
  bind_csharp.cpp
  bind_pascal.cpp
  binding.cpp
  command.cpp
  info.cpp
  inspect.cpp
  names.cpp
  programs.cpp
)
target_include_directories(gx_command_lib PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gx_command_lib PUBLIC gx gx_json PRIVATE gx_cli)
gx_build_quickly(gx_command_lib)

add_executable(gx_command main.cpp)
target_link_libraries(gx_command PRIVATE gx_command_lib)
set_target_properties(gx_command PROPERTIES OUTPUT_NAME gx PDB_NAME gx_command)
if(MINGW)
  target_link_options(gx_command PRIVATE -municode)
endif()
