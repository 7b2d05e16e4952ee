if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

gx_add_layer(platform USES base utfcpp SOURCES
  fork_join_pool.cpp
  poller.cpp
  task_thread.cpp
  thread_numbers.cpp
  ${system}/environment.cpp
  ${system}/files.cpp
  ${system}/guest_library.cpp
  ${system}/host_process.cpp
  ${system}/large_stack_thread.cpp
  ${system}/library.cpp
  ${system}/pages.cpp
  ${system}/path.cpp
  ${system}/per_thread.cpp
  ${system}/toolkit_layout.cpp
  ${system}/transcode.cpp
)
if(NOT WIN32)
  target_sources(gx_platform PRIVATE posix/cpu_quota.cpp posix/imports.cpp)
endif()
target_link_libraries(gx_platform PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
