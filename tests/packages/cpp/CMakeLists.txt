cmake_minimum_required(VERSION 3.22)
project(saxpy CXX)
set(CMAKE_CXX_STANDARD 20)

include(FetchContent)
FetchContent_Declare(gx GIT_REPOSITORY ${GX_URL} GIT_TAG main)
FetchContent_MakeAvailable(gx)

add_executable(saxpy saxpy.cpp)
target_link_libraries(saxpy PRIVATE gx::gx)
