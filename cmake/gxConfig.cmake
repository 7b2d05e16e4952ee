include("${CMAKE_CURRENT_LIST_DIR}/gxTargets.cmake")

# A project that only links the library may have an older CMake.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.22)
  include("${CMAKE_CURRENT_LIST_DIR}/GxAddModule.cmake")
endif()
