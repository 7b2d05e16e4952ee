if(GX_BUILD_COMMAND)
  gx_add_test(command LINK gx_command_lib SOURCES
    bind_test.cpp
    command_test.cpp
    embed_test.cpp
    msbuild_test.cpp
  )
endif()
