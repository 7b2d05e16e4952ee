if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

gx_add_layer(platform USES base SOURCES
  task_thread.cpp
  ${system}/environment.cpp
  ${system}/files.cpp
  ${system}/large_stack_thread.cpp
  ${system}/library.cpp
  ${system}/pages.cpp
  ${system}/per_thread.cpp
  ${system}/process_state.cpp
  ${system}/toolkit_layout.cpp
)
target_link_libraries(gx_platform PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
