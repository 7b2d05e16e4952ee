#pragma once

#include "platform/path.hpp"

#include <string>
#include <vector>

// Where the CUDA toolkit keeps its files on this system, and what it calls them.

namespace gx::platform {

/// NVRTC's file name in CUDA `major`.
std::string nvrtc_file_name(int major);

/// The file name of the library that NVRTC itself opens.
std::string nvrtc_builtins_file_name(int major, int minor);

/// nvJitLink's file name in CUDA `major`.
std::string jit_link_file_name(int major);

/// The file name of one of the math libraries, such as "cublas", in its own major version.
std::string versioned_file_name(const char* stem, int major);

/// Where libcudadevrt may be, given a folder that holds, or could hold, NVRTC.
std::vector<Path> device_runtime_files(const Path& library_folder);

/// The folders of a toolkit or a conda environment that may hold NVRTC.
std::vector<Path> toolkit_library_folders(const Path& root);

/// The folder whose "cuda*" entries are installed toolkits, or an empty path.
Path toolkits_folder();

/// The folders in which the system's loader would find NVRTC, learnt without loading it.
std::vector<Path> system_library_folders();

/// The macros by which code under nvcc knows this system and its compiler, as "NAME value".
std::vector<std::string> host_compiler_macros();

/// The running program's file.
Path program_file();

} // namespace gx::platform
