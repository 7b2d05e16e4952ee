/* Written by tools/generate. Do not edit. */
/* clang-format off */
#include <gx/gx.h>
#include <stddef.h>

/* A wrong size or offset gives an array a negative length, so this file does not compile. */
/* NOLINTBEGIN(bugprone-sizeof-expression): the size of a pointer field is what is meant. */
#define SIZE(type, size) typedef char size_of_##type[sizeof(type) == (size) ? 1 : -1]
#define FIELD(type, field, offset, size) typedef char place_of_##type##_##field \
    [offsetof(type, field) == (offset) && sizeof(((type*)0)->field) == (size) ? 1 : -1]

SIZE(gx_installation, 80);
FIELD(gx_installation, struct_size, 0, 4);
FIELD(gx_installation, driver_version, 4, 4);
FIELD(gx_installation, compiler_version, 8, 4);
FIELD(gx_installation, architecture_count, 12, 4);
FIELD(gx_installation, architectures, 16, 8);
FIELD(gx_installation, driver_path, 24, 8);
FIELD(gx_installation, driver_problem, 32, 8);
FIELD(gx_installation, compiler_path, 40, 8);
FIELD(gx_installation, compiler_problem, 48, 8);
FIELD(gx_installation, include_folder, 56, 8);
FIELD(gx_installation, cache_folder, 64, 8);
FIELD(gx_installation, cache_limit_bytes, 72, 8);

SIZE(gx_device_info, 80);
FIELD(gx_device_info, struct_size, 0, 4);
FIELD(gx_device_info, is_gpu, 4, 4);
FIELD(gx_device_info, id, 8, 8);
FIELD(gx_device_info, name, 16, 8);
FIELD(gx_device_info, total_bytes, 24, 8);
FIELD(gx_device_info, architecture, 32, 4);
FIELD(gx_device_info, multiprocessors, 36, 4);
FIELD(gx_device_info, warp_size, 40, 4);
FIELD(gx_device_info, max_threads_per_block, 44, 4);
FIELD(gx_device_info, max_block, 48, 12);
FIELD(gx_device_info, max_grid, 60, 12);
FIELD(gx_device_info, max_shared_bytes, 72, 4);
FIELD(gx_device_info, reserved, 76, 4);

SIZE(gx_memory_info, 40);
FIELD(gx_memory_info, struct_size, 0, 4);
FIELD(gx_memory_info, reserved, 4, 4);
FIELD(gx_memory_info, free_bytes, 8, 8);
FIELD(gx_memory_info, total_bytes, 16, 8);
FIELD(gx_memory_info, live_bytes, 24, 8);
FIELD(gx_memory_info, live_allocations, 32, 8);

SIZE(gx_field, 24);
FIELD(gx_field, name, 0, 8);
FIELD(gx_field, offset, 8, 8);
FIELD(gx_field, type, 16, 4);
FIELD(gx_field, length, 20, 4);

SIZE(gx_place, 80);
FIELD(gx_place, struct_size, 0, 4);
FIELD(gx_place, reserved, 4, 4);
FIELD(gx_place, host, 8, 8);
FIELD(gx_place, address, 16, 8);
FIELD(gx_place, array, 24, 8);
FIELD(gx_place, bytes, 32, 8);
FIELD(gx_place, row_pitch, 40, 8);
FIELD(gx_place, rows_per_slice, 48, 8);
FIELD(gx_place, origin, 56, 24);

SIZE(gx_conversion, 32);
FIELD(gx_conversion, struct_size, 0, 4);
FIELD(gx_conversion, host_type, 4, 4);
FIELD(gx_conversion, device_type, 8, 4);
FIELD(gx_conversion, reserved, 12, 4);
FIELD(gx_conversion, scale, 16, 8);
FIELD(gx_conversion, offset, 24, 8);

SIZE(gx_counters, 64);
FIELD(gx_counters, struct_size, 0, 4);
FIELD(gx_counters, reserved, 4, 4);
FIELD(gx_counters, memory_bytes, 8, 8);
FIELD(gx_counters, uploaded_bytes, 16, 8);
FIELD(gx_counters, downloaded_bytes, 24, 8);
FIELD(gx_counters, copied_bytes, 32, 8);
FIELD(gx_counters, launches, 40, 8);
FIELD(gx_counters, cache_hits, 48, 8);
FIELD(gx_counters, cache_misses, 56, 8);

SIZE(gx_member, 24);
FIELD(gx_member, name, 0, 8);
FIELD(gx_member, offset, 8, 8);
FIELD(gx_member, layout, 16, 8);

SIZE(gx_part, 32);
FIELD(gx_part, name, 0, 8);
FIELD(gx_part, offset, 8, 8);
FIELD(gx_part, layout, 16, 8);
FIELD(gx_part, first_bit, 24, 4);
FIELD(gx_part, bit_count, 28, 4);

SIZE(gx_enumerator, 16);
FIELD(gx_enumerator, name, 0, 8);
FIELD(gx_enumerator, value, 8, 8);

SIZE(gx_layout, 88);
FIELD(gx_layout, kind, 0, 4);
FIELD(gx_layout, number, 4, 4);
FIELD(gx_layout, name, 8, 8);
FIELD(gx_layout, size, 16, 8);
FIELD(gx_layout, alignment, 24, 8);
FIELD(gx_layout, element, 32, 8);
FIELD(gx_layout, length, 40, 8);
FIELD(gx_layout, fields, 48, 8);
FIELD(gx_layout, field_count, 56, 4);
FIELD(gx_layout, element_is_const, 60, 4);
FIELD(gx_layout, parts, 64, 8);
FIELD(gx_layout, enumerators, 72, 8);
FIELD(gx_layout, part_count, 80, 4);
FIELD(gx_layout, enumerator_count, 84, 4);

SIZE(gx_signature, 40);
FIELD(gx_signature, name, 0, 8);
FIELD(gx_signature, symbol, 8, 8);
FIELD(gx_signature, text, 16, 8);
FIELD(gx_signature, parameters, 24, 8);
FIELD(gx_signature, parameter_count, 32, 4);
FIELD(gx_signature, level, 36, 4);

SIZE(gx_variable, 32);
FIELD(gx_variable, name, 0, 8);
FIELD(gx_variable, symbol, 8, 8);
FIELD(gx_variable, layout, 16, 8);
FIELD(gx_variable, is_const, 24, 4);
FIELD(gx_variable, reserved, 28, 4);

SIZE(gx_header, 16);
FIELD(gx_header, name, 0, 8);
FIELD(gx_header, text, 8, 8);

SIZE(gx_compile_options, 80);
FIELD(gx_compile_options, struct_size, 0, 4);
FIELD(gx_compile_options, flags, 4, 4);
FIELD(gx_compile_options, name, 8, 8);
FIELD(gx_compile_options, options, 16, 8);
FIELD(gx_compile_options, defines, 24, 8);
FIELD(gx_compile_options, include_folders, 32, 8);
FIELD(gx_compile_options, instantiations, 40, 8);
FIELD(gx_compile_options, headers, 48, 8);
FIELD(gx_compile_options, option_count, 56, 4);
FIELD(gx_compile_options, define_count, 60, 4);
FIELD(gx_compile_options, include_folder_count, 64, 4);
FIELD(gx_compile_options, instantiation_count, 68, 4);
FIELD(gx_compile_options, header_count, 72, 4);
FIELD(gx_compile_options, reserved, 76, 4);

SIZE(gx_link_input, 32);
FIELD(gx_link_input, kind, 0, 4);
FIELD(gx_link_input, reserved, 4, 4);
FIELD(gx_link_input, name, 8, 8);
FIELD(gx_link_input, data, 16, 8);
FIELD(gx_link_input, bytes, 24, 8);

SIZE(gx_module_info, 56);
FIELD(gx_module_info, struct_size, 0, 4);
FIELD(gx_module_info, is_from_cache, 4, 4);
FIELD(gx_module_info, log, 8, 8);
FIELD(gx_module_info, kernels, 16, 8);
FIELD(gx_module_info, kernel_count, 24, 4);
FIELD(gx_module_info, reserved, 28, 4);
FIELD(gx_module_info, variables, 32, 8);
FIELD(gx_module_info, header_paths, 40, 8);
FIELD(gx_module_info, variable_count, 48, 4);
FIELD(gx_module_info, header_path_count, 52, 4);

SIZE(gx_launch_config, 88);
FIELD(gx_launch_config, struct_size, 0, 4);
FIELD(gx_launch_config, grid, 4, 12);
FIELD(gx_launch_config, block, 16, 12);
FIELD(gx_launch_config, shared_bytes, 28, 4);
FIELD(gx_launch_config, stream, 32, 8);
FIELD(gx_launch_config, threads, 40, 24);
FIELD(gx_launch_config, flags, 64, 4);
FIELD(gx_launch_config, reserved, 68, 4);
FIELD(gx_launch_config, cluster, 72, 12);
FIELD(gx_launch_config, padding, 84, 4);

SIZE(gx_value, 48);
FIELD(gx_value, kind, 0, 4);
FIELD(gx_value, type, 4, 4);
FIELD(gx_value, data, 8, 8);
FIELD(gx_value, bits, 16, 8);
FIELD(gx_value, count, 24, 8);
FIELD(gx_value, name, 32, 8);
FIELD(gx_value, flags, 40, 4);
FIELD(gx_value, reserved, 44, 4);

SIZE(gx_kernel_info, 32);
FIELD(gx_kernel_info, struct_size, 0, 4);
FIELD(gx_kernel_info, max_threads_per_block, 4, 4);
FIELD(gx_kernel_info, registers, 8, 4);
FIELD(gx_kernel_info, local_bytes, 12, 4);
FIELD(gx_kernel_info, static_shared_bytes, 16, 4);
FIELD(gx_kernel_info, max_dynamic_shared_bytes, 20, 4);
FIELD(gx_kernel_info, signature, 24, 8);

SIZE(gx_buffer, 120);
FIELD(gx_buffer, struct_size, 0, 4);
FIELD(gx_buffer, type, 4, 4);
FIELD(gx_buffer, context, 8, 8);
FIELD(gx_buffer, address, 16, 8);
FIELD(gx_buffer, host, 24, 8);
FIELD(gx_buffer, array, 32, 8);
FIELD(gx_buffer, length, 40, 8);
FIELD(gx_buffer, rank, 48, 4);
FIELD(gx_buffer, reserved, 52, 4);
FIELD(gx_buffer, shape, 56, 24);
FIELD(gx_buffer, row_pitch, 80, 8);
FIELD(gx_buffer, rows_per_slice, 88, 8);
FIELD(gx_buffer, origin, 96, 24);

SIZE(gx_box, 48);
FIELD(gx_box, origin, 0, 24);
FIELD(gx_box, shape, 24, 24);

SIZE(gx_expression, 24);
FIELD(gx_expression, struct_size, 0, 4);
FIELD(gx_expression, value_count, 4, 4);
FIELD(gx_expression, text, 8, 8);
FIELD(gx_expression, values, 16, 8);

SIZE(gx_texel_shape, 48);
FIELD(gx_texel_shape, struct_size, 0, 4);
FIELD(gx_texel_shape, type, 4, 4);
FIELD(gx_texel_shape, channels, 8, 4);
FIELD(gx_texel_shape, reserved, 12, 4);
FIELD(gx_texel_shape, width, 16, 8);
FIELD(gx_texel_shape, height, 24, 8);
FIELD(gx_texel_shape, depth, 32, 8);
FIELD(gx_texel_shape, flags, 40, 4);
FIELD(gx_texel_shape, levels, 44, 4);

SIZE(gx_sampler, 48);
FIELD(gx_sampler, struct_size, 0, 4);
FIELD(gx_sampler, flags, 4, 4);
FIELD(gx_sampler, address_modes, 8, 12);
FIELD(gx_sampler, border_color, 20, 16);
FIELD(gx_sampler, level_bias, 36, 4);
FIELD(gx_sampler, min_level, 40, 4);
FIELD(gx_sampler, max_level, 44, 4);

/* NOLINTEND(bugprone-sizeof-expression) */
