# Everything here is headers: libgx links nothing beyond the system's libraries.

find_package(Threads REQUIRED)

# gx_require_headers(<name> <header> <advice> [folder...]) makes the interface library gx_<name>.
# With no advice, the header is optional, and there is no such library without it.
function(gx_require_headers name header advice)
  string(TOUPPER GX_${name}_INCLUDE_DIR folder)
  find_path(${folder} ${header} HINTS ${ARGN} NO_CMAKE_FIND_ROOT_PATH
            PATH_SUFFIXES include targets/x86_64-linux/include Library/include
                          include/utf8cpp utf8cpp include/eigen3 eigen3)
  if(NOT ${folder} AND advice STREQUAL "")
    return()
  elseif(NOT ${folder})
    message(FATAL_ERROR "${header} was not found. ${advice}, or set ${folder} to its folder. "
                        "On Debian and Ubuntu, scripts/setup installs all that the build needs.")
  endif()
  add_library(gx_${name} INTERFACE)
  if(CMAKE_CROSSCOMPILING)
    # The folder may be the host's /usr/include, whose C library must not hide the target's.
    target_compile_options(gx_${name} INTERFACE -idirafter${${folder}})
  else()
    target_include_directories(gx_${name} SYSTEM INTERFACE ${${folder}})
  endif()
endfunction()

if(DEFINED ENV{XDG_DATA_HOME})
  set(gx_setup_folder $ENV{XDG_DATA_HOME}/gx)
else()
  set(gx_setup_folder $ENV{HOME}/.local/share/gx)
endif()

gx_require_headers(cuda cudaTypedefs.h "Install the CUDA toolkit, 12.4 or later"
                   $ENV{CUDA_PATH} $ENV{CUDA_HOME} $ENV{CONDA_PREFIX} /usr/local/cuda
                   ${gx_setup_folder}/cuda-13.0)
gx_require_headers(xxhash xxhash.h "Install xxHash (libxxhash-dev)")
gx_require_headers(utfcpp utf8.h "Install UTF8-CPP (libutfcpp-dev)")
gx_require_headers(eigen Eigen/Core "Install Eigen (libeigen3-dev)")
if(GX_BUILD_COMMAND)
  gx_require_headers(json nlohmann/json.hpp "Install nlohmann/json (nlohmann-json3-dev)")
  gx_require_headers(cli CLI/CLI.hpp "Install CLI11 (libcli11-dev)")
else()
  gx_require_headers(json nlohmann/json.hpp "")
  gx_require_headers(cli CLI/CLI.hpp "")
endif()
