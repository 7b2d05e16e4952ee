cmake_minimum_required(VERSION 3.22)
project(photo CXX)

if(GX_URL)
  # That project fetches gx, which then need not be built twice.
  add_subdirectory(${FETCHER} fetcher)
else()
  find_package(gx 0.1 REQUIRED)
endif()

add_executable(photo photo.cpp)
gx_add_module(photo Kernels/blur.cu)

gx_add_module(photo ../library/scale.cu NAME Scaler NAMESPACE acme::maths ARCHITECTURES ptx
              DEFINES "FACTOR=${FACTOR}" INSTANTIATIONS "scale<int>")
gx_add_module(photo ../library/text.cu ARCHITECTURES 75 90
              DEFINES [[TEXT="a ;%$HOME'&`*é\n"]] "$<$<BOOL:${NEVER}>:TEXT=0>")

find_package(GTest REQUIRED)
add_executable(layouts layouts_test.cpp)
gx_add_module(layouts members.cu ../../bind/awkward.cu ARCHITECTURES ptx)
target_link_libraries(layouts GTest::gmock GTest::gtest_main)
target_compile_options(layouts PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
