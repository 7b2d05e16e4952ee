cmake_minimum_required(VERSION 3.22)
project(saxpy C)
set(CMAKE_C_STANDARD 99)

find_package(gx 0.1 REQUIRED)
add_executable(saxpy saxpy.c)
target_link_libraries(saxpy PRIVATE gx::gx)
