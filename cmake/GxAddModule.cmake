# gx_add_module(<target> <file.cu>...
#               [NAME <class>] [NAMESPACE <namespace>] [AS_WRITTEN]
#               [ARCHITECTURES <architecture>...] [DEFINES <define>...]
#               [INCLUDE_DIRECTORIES <folder>...] [INSTANTIATIONS <kernel>...] [OPTIONS <flag>...])
#
# Compiles each file while the target is built, and makes it part of the target. For blur.cu, the
# header blur_module.hpp has the class BlurModule. With a NAME, the header is <class>.hpp.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(_gx_find_command out)
  if(GX_COMMAND)
    set(${out} "${GX_COMMAND}" PARENT_SCOPE)
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "gx_add_module must run the gx command on this machine, which is not the "
                        "target. Set GX_COMMAND to one that was built for it.")
  elseif(TARGET gx::command)
    set(${out} gx::command PARENT_SCOPE)
  else()
    message(FATAL_ERROR "gx_add_module needs the gx command, which was not built. Install CLI11 and "
                        "nlohmann/json (libcli11-dev, nlohmann-json3-dev) and build gx again, or "
                        "set GX_COMMAND to the command's path.")
  endif()
endfunction()

# The options go into a file, one on each line, so that no shell reads them. A generator expression
# may give a list, or nothing.
function(_gx_append_lines lines_variable flag list_variable)
  set(lines "${${lines_variable}}")
  foreach(value IN LISTS ${list_variable})
    if(value MATCHES "^\\$<")
      string(APPEND lines "$<$<NOT:$<STREQUAL:${value},>>:${flag}=$<JOIN:${value},\n${flag}=>>\n")
    elseif(NOT value STREQUAL "")
      string(APPEND lines "${flag}=${value}\n")
    endif()
  endforeach()
  set(${lines_variable} "${lines}" PARENT_SCOPE)
endfunction()

function(gx_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 module "AS_WRITTEN" "NAME;NAMESPACE"
                        "ARCHITECTURES;DEFINES;INCLUDE_DIRECTORIES;INSTANTIATIONS;OPTIONS")
  list(LENGTH module_UNPARSED_ARGUMENTS file_count)
  if(NOT TARGET ${target} OR file_count EQUAL 0)
    message(FATAL_ERROR "gx_add_module takes a target that exists, and then its .cu files.")
  elseif(module_NAME AND file_count GREATER 1)
    message(FATAL_ERROR "gx_add_module was given a NAME for several files. Call it for each.")
  endif()
  get_target_property(target_folder ${target} SOURCE_DIR)
  if(NOT target_folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "Call gx_add_module in ${target_folder}, where ${target} is made.")
  endif()
  _gx_find_command(command)

  set(options "")
  _gx_append_lines(options --name module_NAME)
  _gx_append_lines(options --namespace module_NAMESPACE)
  _gx_append_lines(options --arch module_ARCHITECTURES)
  _gx_append_lines(options --define module_DEFINES)
  _gx_append_lines(options --include module_INCLUDE_DIRECTORIES)
  _gx_append_lines(options --instantiate module_INSTANTIATIONS)
  _gx_append_lines(options --nvrtc module_OPTIONS)
  if(module_AS_WRITTEN)
    string(APPEND options "--as-written\n")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.gx")
  get_property(has_several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several_configurations)
    string(APPEND folder "/$<CONFIG>")
  endif()

  # With make, CMake adds each dependency file to those that it has read, and a header that has since
  # been deleted would then keep the rule due for good. Without its record, it reads them anew.
  set(old_dependencies "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")

  foreach(source IN LISTS module_UNPARSED_ARGUMENTS)
    cmake_path(GET source STEM LAST_ONLY name)
    string(APPEND name _module)
    if(module_NAME)
      set(name ${module_NAME})
    endif()
    get_property(taken TARGET ${target} PROPERTY GX_MODULES)
    if(name IN_LIST taken)
      message(FATAL_ERROR "${target} already has a ${name}.hpp. Give ${source} a NAME of its own.")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY GX_MODULES "${name}")

    set(stem "${folder}/${name}")
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE full_source)
    file(GENERATE OUTPUT "${stem}.arguments"
         CONTENT "${options}--output=${stem}.hpp\n--depfile=${stem}.d\n--\n${source}\n")
    # gx leaves an unchanged file alone, which make would take for a rule that is still due.
    add_custom_command(
      OUTPUT "${stem}.cpp" "${stem}.hpp"
      COMMAND ${command} embed "@${stem}.arguments"
      COMMAND ${CMAKE_COMMAND} -E touch_nocreate "${stem}.cpp"
      COMMAND ${CMAKE_COMMAND} -E rm -f "${old_dependencies}"
      DEPENDS "${full_source}" "${stem}.arguments" ${command}
      DEPFILE "${stem}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling CUDA kernels ${source}"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.cpp" "${stem}.hpp")
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_compile_features(${target} PUBLIC cxx_std_20)
  # target_link_libraries would fix which of its two signatures the caller may use.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gx::gx)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES gx::gx)
endfunction()

cmake_policy(POP)
