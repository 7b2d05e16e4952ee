// Written by tools/generate. Do not edit.
//
// The C ABI of gx, name for name: include/gx/gx.h has the rules. Call GxLoad first.
unit Gx.Raw;

{$I Gx.Settings.inc}

interface

uses
  Gx.Loader;

const
  GX_HEADER_ABI_VERSION = Int32(2);
  GX_OK = Int32(0);
  // A value is null, out of range or past a limit.
  GX_ERROR_ARGUMENT = Int32(1);
  // A handle is null, released or of another kind.
  GX_ERROR_HANDLE = Int32(2);
  // The driver, a device or NVRTC is missing.
  GX_ERROR_UNAVAILABLE = Int32(3);
  // On the device or the host.
  GX_ERROR_OUT_OF_MEMORY = Int32(4);
  // Compiling, linking or loading failed.
  GX_ERROR_COMPILE = Int32(5);
  // A name is unknown or ambiguous.
  GX_ERROR_NOT_FOUND = Int32(6);
  // Arguments do not fit the kernel's parameters.
  GX_ERROR_MISMATCH = Int32(7);
  // A kernel failed as it ran, now or earlier.
  GX_ERROR_FAULT = Int32(8);
  // This device cannot do it.
  GX_ERROR_UNSUPPORTED = Int32(9);
  // A file cannot be read or written.
  GX_ERROR_IO = Int32(10);
  // Not possible at this point, such as while recording.
  GX_ERROR_STATE = Int32(11);
  // Another driver error: see gx_last_driver_error.
  GX_ERROR_DRIVER = Int32(12);
  // A bug in gx.
  GX_ERROR_INTERNAL = Int32(13);
  GX_CAUSE_OTHER = Int32(0);
  // Two lengths or shapes that must match do not.
  GX_CAUSE_SIZES_DIFFER = Int32(1);
  // A slice, a region or a scale is not within its bounds.
  GX_CAUSE_OUT_OF_RANGE = Int32(2);
  // A size does not fit 64 bits.
  GX_CAUSE_OVERFLOW = Int32(3);
  // Each thread's stack, for recursion and alloca.
  GX_LIMIT_STACK = Int32(0);
  // All that malloc and new can give in kernels.
  GX_LIMIT_HEAP = Int32(1);
  // What holds printf's lines until the host next waits.
  GX_LIMIT_PRINTF = Int32(2);
  // Between threads, in shared and global memory.
  GX_CPU_CHECK_RACES = Int32(1);
  // Races within a warp on volatile memory.
  GX_CPU_CHECK_WARP_SYNCHRONOUS = Int32(2);
  // Uses of memory that was never written.
  GX_CPU_CHECK_UNSET = Int32(4);
  // Work on the same bytes that nothing orders.
  GX_CPU_CHECK_STREAMS = Int32(8);
  // Past a slice, or an array of a run or a mirror.
  GX_CPU_CHECK_OVERRUNS = Int32(16);
  // Misused barriers and warp masks.
  GX_CPU_CHECK_BARRIERS = Int32(32);
  GX_CPU_CHECK_ALL = Int32(63);
  // Bytes, of which only the number is checked.
  GX_TYPE_UNKNOWN = Int32(0);
  // One byte.
  GX_TYPE_BOOL = Int32(1);
  // Plain char, which matches either sign.
  GX_TYPE_CHAR = Int32(2);
  GX_TYPE_INT8 = Int32(3);
  GX_TYPE_UINT8 = Int32(4);
  GX_TYPE_INT16 = Int32(5);
  GX_TYPE_UINT16 = Int32(6);
  GX_TYPE_INT32 = Int32(7);
  GX_TYPE_UINT32 = Int32(8);
  GX_TYPE_INT64 = Int32(9);
  GX_TYPE_UINT64 = Int32(10);
  GX_TYPE_FLOAT16 = Int32(11);
  GX_TYPE_BFLOAT16 = Int32(12);
  GX_TYPE_FLOAT32 = Int32(13);
  GX_TYPE_FLOAT64 = Int32(14);
  // A device address.
  GX_TYPE_POINTER = Int32(15);
  // Copies from and to it run at the bus's speed.
  GX_HOST_PINNED = Int32(0);
  // Pinned, and meant for kernels to use in place.
  GX_HOST_MAPPED = Int32(1);
  // Moves between host and device as each touches it.
  GX_HOST_MANAGED = Int32(2);
  // A cheaper event, which only orders work.
  GX_EVENT_NO_TIMING = Int32(1);
  // Later plain calls do not wait for the stream.
  GX_TAKE_BACK_OVERLAP = Int32(1);
  // Nothing is known: a cubin, under a driver before 12.4.
  GX_SIGNATURE_NONE = Int32(0);
  // Count, offsets and sizes, from a cubin.
  GX_SIGNATURE_SIZES = Int32(1);
  // Also integer against float, from PTX.
  GX_SIGNATURE_KINDS = Int32(2);
  // Names, types and layouts, from source or a .gxm file.
  GX_SIGNATURE_FULL = Int32(3);
  // Only the size is known, or nothing if that is 0, as for void.
  GX_LAYOUT_OPAQUE = Int32(0);
  GX_LAYOUT_NUMBER = Int32(1);
  GX_LAYOUT_POINTER = Int32(2);
  GX_LAYOUT_ARRAY = Int32(3);
  GX_LAYOUT_STRUCT = Int32(4);
  GX_LAYOUT_TEXTURE = Int32(5);
  GX_LAYOUT_SURFACE = Int32(6);
  // PTX's integer: of unknown sign, and at 8 bytes perhaps a pointer.
  GX_LAYOUT_BITS = Int32(7);
  GX_COMPILE_NO_CACHE = Int32(1);
  // For a program that is to be linked with others.
  GX_COMPILE_RELOCATABLE = Int32(2);
  // Host code is an error, and is not set aside.
  GX_COMPILE_AS_WRITTEN = Int32(4);
  // `name` is a path: source if it ends in .cu, else an image.
  GX_INPUT_FILE = Int32(0);
  // `data` is CUDA C++.
  GX_INPUT_SOURCE = Int32(1);
  // `data` is PTX, a cubin, a fatbin, an object, a library or a .gxm.
  GX_INPUT_IMAGE = Int32(2);
  // Make the grid from `threads`, and the block too if it is 0.
  GX_LAUNCH_COVER = Int32(1);
  // All blocks run at once, so the grid can synchronise.
  GX_LAUNCH_COOPERATIVE = Int32(2);
  // As gx_context_set_checks with 0, for this launch.
  GX_LAUNCH_UNCHECKED = Int32(4);
  // A null pointer, or an array that is absent.
  GX_VALUE_NULL = Int32(0);
  // One `type` at `data`, or in `bits` if that is NULL.
  GX_VALUE_PLAIN = Int32(1);
  // `count` of `type` at the device address in `bits`.
  GX_VALUE_DEVICE = Int32(2);
  // `count` of `type` in host memory at `data`.
  GX_VALUE_ARRAY = Int32(3);
  // A struct or object, whose `count` fields are values at `data`.
  GX_VALUE_RECORD = Int32(4);
  // An array, whose `count` items are values at `data`.
  GX_VALUE_LIST = Int32(5);
  // The gx_texture, gx_surface or gx_mirror in `bits`.
  GX_VALUE_HANDLE = Int32(6);
  // Refused by path. `data` is text, such as "a string".
  GX_VALUE_UNSUPPORTED = Int32(7);
  // Nothing in it is ever copied back.
  GX_VALUE_READ_ONLY = Int32(1);
  // gx_run may take this plain number for a pointer to one.
  GX_VALUE_VARIABLE = Int32(2);
  // This buffer's rows have gaps, and `data` is cast from its pitch.
  GX_VALUE_PADDED = Int32(4);
  GX_SORT_DESCENDING = Int32(1);
  GX_TRANSPOSE_A = Int32(1);
  GX_TRANSPOSE_B = Int32(2);
  // It divides by the number of points, to undo the forward one.
  GX_FFT_INVERSE = Int32(1);
  // Leaves out that division.
  GX_FFT_UNSCALED = Int32(2);
  GX_COMMUNICATOR_ID_BYTES = Int32(128);
  GX_REDUCE_SUM = Int32(0);
  GX_REDUCE_PRODUCT = Int32(1);
  GX_REDUCE_MAX = Int32(2);
  GX_REDUCE_MIN = Int32(3);
  GX_REDUCE_MEAN = Int32(4);
  // The tensor is a DLManagedTensor*, from before DLPack 1.
  GX_DLPACK_UNVERSIONED = Int32(1);
  GX_ADDRESS_CLAMP = Int32(0);
  // As in CUDA, it clamps unless coordinates are normalised.
  GX_ADDRESS_WRAP = Int32(1);
  // Likewise.
  GX_ADDRESS_MIRROR = Int32(2);
  GX_ADDRESS_BORDER = Int32(3);
  // Integer texels need GX_TEXTURE_NORMALIZED_READ for it.
  GX_TEXTURE_LINEAR_FILTER = Int32(1);
  GX_TEXTURE_NORMALIZED_COORDINATES = Int32(2);
  // 8 and 16-bit integers read as floats up to 1.
  GX_TEXTURE_NORMALIZED_READ = Int32(4);
  // Blends a mipmap's two nearest levels, as floats.
  GX_TEXTURE_BLEND_LEVELS = Int32(8);
  // `depth` counts layers, each of which is 1D or 2D.
  GX_ARRAY_LAYERED = Int32(1);
  // `depth` counts square faces: 6, or 6 for each layer.
  GX_ARRAY_CUBE = Int32(2);
  GX_GL_READ_WRITE = Int32(0);
  GX_GL_READ_ONLY = Int32(1);
  // Kernels overwrite all of it.
  GX_GL_WRITE_DISCARD = Int32(2);

type
  EGxLoadError = Gx.Loader.EGxLoadError;

  gx_status = Int32;
  gx_device_ptr = UInt64;
  gx_type = UInt32;

  gx_context = type Pointer;
  gx_host_memory = type Pointer;
  gx_stream = type Pointer;
  gx_event = type Pointer;
  gx_module = type Pointer;
  gx_program = type Pointer;
  gx_kernel = type Pointer;
  gx_mirror = type Pointer;
  gx_graph = type Pointer;
  gx_array = type Pointer;
  gx_texture = type Pointer;
  gx_surface = type Pointer;
  gx_gl_resource = type Pointer;
  gx_communicator = type Pointer;
  gx_tensor = type Pointer;

  PUInt32 = ^UInt32;
  Pgx_layout = ^gx_layout;
  Pgx_member = ^gx_member;
  Pgx_part = ^gx_part;
  Pgx_enumerator = ^gx_enumerator;
  Pgx_header = ^gx_header;
  Pgx_signature = ^gx_signature;
  PPgx_signature = ^Pgx_signature;
  Pgx_variable = ^gx_variable;
  PPgx_variable = ^Pgx_variable;
  Pgx_value = ^gx_value;
  Pgx_installation = ^gx_installation;
  Pgx_device_info = ^gx_device_info;
  Pgx_memory_info = ^gx_memory_info;
  Pgx_field = ^gx_field;
  Pgx_place = ^gx_place;
  Pgx_conversion = ^gx_conversion;
  Pgx_counters = ^gx_counters;
  Pgx_compile_options = ^gx_compile_options;
  Pgx_link_input = ^gx_link_input;
  Pgx_module_info = ^gx_module_info;
  Pgx_kernel_info = ^gx_kernel_info;
  Pgx_launch_config = ^gx_launch_config;
  Pgx_buffer = ^gx_buffer;
  Pgx_box = ^gx_box;
  Pgx_expression = ^gx_expression;
  Pgx_texel_shape = ^gx_texel_shape;
  Pgx_sampler = ^gx_sampler;

  gx_log_callback = procedure(user_data: Pointer; message: PAnsiChar); cdecl;

  // Runs once, on a thread of gx's own, also after a fault. It may call gx, and should be brief.
  gx_done_callback = procedure(user_data: Pointer; status: gx_status; message: PAnsiChar); cdecl;

  // What gx found on this machine. Strings are never NULL, and are empty where they do not
  // apply.
  gx_installation = record
    struct_size: UInt32;
    // 13000 for CUDA 13.0; 0 with no usable driver.
    driver_version: UInt32;
    // NVRTC's, likewise.
    compiler_version: UInt32;
    architecture_count: UInt32;
    // What NVRTC compiles for: 90 for sm_90.
    architectures: PUInt32;
    driver_path: PAnsiChar;
    // What was tried, and what to do.
    driver_problem: PAnsiChar;
    compiler_path: PAnsiChar;
    compiler_problem: PAnsiChar;
    // The toolkit's headers.
    include_folder: PAnsiChar;
    cache_folder: PAnsiChar;
    cache_limit_bytes: UInt64;
  end;

  // Its strings live as long as the process.
  gx_device_info = record
    struct_size: UInt32;
    is_gpu: UInt32;
    // What gx_context_create takes: "cuda:0", "cpu:1".
    id: PAnsiChar;
    name: PAnsiChar;
    total_bytes: UInt64;
    // 90 for compute capability 9.0.
    architecture: UInt32;
    multiprocessors: UInt32;
    warp_size: UInt32;
    max_threads_per_block: UInt32;
    max_block: array[0..2] of UInt32;
    max_grid: array[0..2] of UInt32;
    // Per block. gx makes the opt-in that large amounts need.
    max_shared_bytes: UInt32;
    reserved: UInt32;
  end;

  gx_memory_info = record
    struct_size: UInt32;
    reserved: UInt32;
    free_bytes: UInt64;
    total_bytes: UInt64;
    // Device memory that this context has allocated and not freed.
    live_bytes: UInt64;
    live_allocations: UInt64;
  end;

  gx_field = record
    // NULL where the language does not know it.
    name: PAnsiChar;
    offset: UInt64;
    &type: gx_type;
    // The elements of an inline array; 0 for a single value.
    length: UInt32;
  end;

  // One side of a 2D or 3D copy: set one of `host`, `address` and `array`.
  gx_place = record
    struct_size: UInt32;
    reserved: UInt32;
    host: Pointer;
    address: gx_device_ptr;
    &array: gx_array;
    // If not 0, the copy must stay within this many bytes.
    bytes: UInt64;
    // In bytes; by default the copy's own row.
    row_pitch: UInt64;
    // By default the copy's own rows.
    rows_per_slice: UInt64;
    // Bytes into the row, row, slice.
    origin: array[0..2] of UInt64;
  end;

  // Each number becomes value * scale + offset, in double precision. Integers round to nearest
  // and saturate, and NaN becomes 0. The types are 8, 16 and 32-bit integers, half, float and
  // double.
  gx_conversion = record
    struct_size: UInt32;
    host_type: gx_type;
    device_type: gx_type;
    reserved: UInt32;
    // 0 means 1.
    scale: Double;
    offset: Double;
  end;

  // All but the first count up from the start of the process. Work counts when it is queued, and
  // a graph's at each replay.
  gx_counters = record
    struct_size: UInt32;
    reserved: UInt32;
    // Device memory in use: buffers, arrays, mirrors and scratch.
    memory_bytes: UInt64;
    // From the host to a device.
    uploaded_bytes: UInt64;
    // From a device to the host.
    downloaded_bytes: UInt64;
    // Within a device, or to it from a peer.
    copied_bytes: UInt64;
    // With those of gx's own kernels.
    launches: UInt64;
    // Compiles and links that the disk cache had, for any device.
    cache_hits: UInt64;
    // Those that it lacked.
    cache_misses: UInt64;
  end;

  // A parameter, or a struct's field.
  gx_member = record
    // Empty if unknown.
    name: PAnsiChar;
    offset: UInt64;
    layout: Pgx_layout;
  end;

  // A member as it is declared, which may be a bit-field or lie in a union.
  gx_part = record
    name: PAnsiChar;
    offset: UInt64;
    layout: Pgx_layout;
    // Within the byte at its offset, counted from the lowest.
    first_bit: UInt32;
    // 0 unless it is a bit-field.
    bit_count: UInt32;
  end;

  gx_enumerator = record
    name: PAnsiChar;
    value: Int64;
  end;

  // A type as the kernel sees it. Layouts form cycles only through pointers. Since ABI 2, a type
  // with bit-fields or unions has all its members as `parts`, and an enum is a number with
  // `enumerators`.
  gx_layout = record
    // A GX_LAYOUT_ value.
    kind: UInt32;
    // Which number it is, if it is one.
    number: gx_type;
    name: PAnsiChar;
    size: UInt64;
    alignment: UInt64;
    // What a pointer points to, or an array holds.
    element: Pgx_layout;
    // An array's elements.
    length: UInt64;
    fields: Pgx_member;
    field_count: UInt32;
    element_is_const: UInt32;
    parts: Pgx_part;
    enumerators: Pgx_enumerator;
    part_count: UInt32;
    enumerator_count: UInt32;
  end;

  gx_signature = record
    // As in C++, with namespaces and template arguments.
    name: PAnsiChar;
    // As the driver knows it. gx_module_get_kernel always accepts it.
    symbol: PAnsiChar;
    // "saxpy(int n, float a, const float* x, float* y)"
    text: PAnsiChar;
    parameters: Pgx_member;
    parameter_count: UInt32;
    // A GX_SIGNATURE_ value.
    level: UInt32;
  end;

  // A __constant__, __device__ or __managed__ variable.
  gx_variable = record
    // As in C++, with its namespaces.
    name: PAnsiChar;
    // As the driver knows it.
    symbol: PAnsiChar;
    // NULL unless it is known from source.
    layout: Pgx_layout;
    is_const: UInt32;
    reserved: UInt32;
  end;

  gx_header = record
    // As #include spells it.
    name: PAnsiChar;
    text: PAnsiChar;
  end;

  gx_compile_options = record
    struct_size: UInt32;
    // GX_COMPILE_ values.
    flags: UInt32;
    // What messages call source held in memory.
    name: PAnsiChar;
    // For NVRTC, such as "--use_fast_math".
    options: PPAnsiChar;
    // "NAME" or "NAME=value".
    defines: PPAnsiChar;
    include_folders: PPAnsiChar;
    // Template kernels, such as "scale<float>".
    instantiations: PPAnsiChar;
    headers: Pgx_header;
    option_count: UInt32;
    define_count: UInt32;
    include_folder_count: UInt32;
    instantiation_count: UInt32;
    header_count: UInt32;
    reserved: UInt32;
  end;

  gx_link_input = record
    // A GX_INPUT_ value.
    kind: UInt32;
    reserved: UInt32;
    name: PAnsiChar;
    data: Pointer;
    bytes: UInt64;
  end;

  gx_module_info = record
    struct_size: UInt32;
    is_from_cache: UInt32;
    // The warnings of the compiler and the linker.
    log: PAnsiChar;
    kernels: PPgx_signature;
    kernel_count: UInt32;
    reserved: UInt32;
    // Since ABI 2, as are those below.
    variables: PPgx_variable;
    // For a program that gx_program_build made: each path at which a header was looked for,
    // whether or not one is there. Only a change to these or to the source changes the program.
    header_paths: PPAnsiChar;
    variable_count: UInt32;
    header_path_count: UInt32;
  end;

  // A y or z of 0 means 1. The first 40 bytes, through `stream`, are always accepted.
  gx_launch_config = record
    struct_size: UInt32;
    grid: array[0..2] of UInt32;
    block: array[0..2] of UInt32;
    shared_bytes: UInt32;
    // NULL: the context's default stream.
    stream: gx_stream;
    // With GX_LAUNCH_COVER: at least so many. An x of 0 launches nothing.
    threads: array[0..2] of UInt64;
    // GX_LAUNCH_ values.
    flags: UInt32;
    reserved: UInt32;
    // The blocks of a cluster, for a kernel with no __cluster_dims__. An x of 0 means no clusters.
    // A covering grid is rounded up to whole clusters, and any other must be made of them.
    cluster: array[0..2] of UInt32;
    // Ignored.
    padding: UInt32;
  end;

  // An argument, or a part of one. Under GX_TYPE_UNKNOWN, `count` is in bytes. Fields match by
  // name, ignoring case, underscores and prefixes such as m_, or by position if they have no
  // names. Two records or lists with the same `data` are one object.
  gx_value = record
    // A GX_VALUE_ kind.
    kind: UInt32;
    &type: gx_type;
    data: Pointer;
    bits: UInt64;
    count: UInt64;
    // Its name as a record's field, or NULL.
    name: PAnsiChar;
    flags: UInt32;
    reserved: UInt32;
  end;

  gx_kernel_info = record
    struct_size: UInt32;
    max_threads_per_block: UInt32;
    registers: UInt32;
    local_bytes: UInt32;
    static_shared_bytes: UInt32;
    max_dynamic_shared_bytes: UInt32;
    signature: Pgx_signature;
  end;

  // Elements of one type, in device memory, host memory or a CUDA array. It is a plain value
  // that owns nothing: copy it freely, and use it while its memory and its `context` handle
  // live. The functions below make one, or you may fill one in. For a host array, set `type`,
  // `host` and `length`. Every function checks all the fields, and fails with GX_ERROR_ARGUMENT.
  gx_buffer = record
    struct_size: UInt32;
    &type: gx_type;
    // NULL for host memory that the device does not reach.
    context: gx_context;
    // Where kernels find the first element, or 0.
    address: gx_device_ptr;
    // Where the host finds it, or NULL.
    host: Pointer;
    // In place of both, with `origin`.
    &array: gx_array;
    // The number of elements. With a shape, its product.
    length: UInt64;
    // 2 or 3 if it has a shape. Otherwise the rest is ignored.
    rank: UInt32;
    reserved: UInt32;
    // Width, height and depth. At rank 2, the depth is ignored.
    shape: array[0..2] of UInt64;
    // Bytes from one row to the next. By default, no gaps.
    row_pitch: UInt64;
    // By default, the height.
    rows_per_slice: UInt64;
    // The first element's place in `array`.
    origin: array[0..2] of UInt64;
  end;

  // A rectangle or a box of elements.
  gx_box = record
    origin: array[0..2] of UInt64;
    shape: array[0..2] of UInt64;
  end;

  // CUDA C++, which is compiled on first use, and cached. That needs NVRTC, and an error in the
  // text is GX_ERROR_COMPILE. The values are read before the call returns, and reach the kernel
  // as arguments: a GX_VALUE_PLAIN as itself, and a GX_VALUE_DEVICE or _ARRAY as a pointer to
  // const.
  gx_expression = record
    struct_size: UInt32;
    value_count: UInt32;
    text: PAnsiChar;
    // Each has a `name`, by which the text knows it.
    values: Pgx_value;
  end;

  // The texels of an array, or of the memory under a texture.
  gx_texel_shape = record
    struct_size: UInt32;
    // An 8, 16 or 32-bit integer, half or float.
    &type: gx_type;
    // 1, 2 or 4.
    channels: UInt32;
    reserved: UInt32;
    width: UInt64;
    // 0 for 1D.
    height: UInt64;
    // 0 for 1D and 2D. Layers and faces are a copy's slices.
    depth: UInt64;
    // GX_ARRAY_ values.
    flags: UInt32;
    // Over 1 for a mipmap. More than the size allows gives all that it does.
    levels: UInt32;
  end;

  gx_sampler = record
    struct_size: UInt32;
    // GX_TEXTURE_ values.
    flags: UInt32;
    // GX_ADDRESS_ values.
    address_modes: array[0..2] of UInt32;
    border_color: array[0..3] of Single;
    // Added to each fetch's level of detail.
    level_bias: Single;
    min_level: Single;
    // 0 means the last.
    max_level: Single;
  end;

var
  // The library serves programs written for this version or an earlier one.
  gx_abi_version: function: UInt32; cdecl;
  // The release, such as "0.1.0".
  gx_version: function: PAnsiChar; cdecl;
  // The message of this thread's last error, valid until its next one. Releases leave it alone.
  gx_last_error: function: PAnsiChar; cdecl;
  // The CUresult behind this thread's last error, or 0.
  gx_last_driver_error: function: Int32; cdecl;
  // The GX_CAUSE_ value of this thread's last error, for languages that have an exception for
  // it.
  gx_last_error_cause: function: UInt32; cdecl;
  // Sends warnings to `callback`, one at a time, from any thread. It may call gx. With NULL,
  // each goes once to standard error. Waits for the earlier callback if another thread is
  // running it.
  gx_set_log_callback: function(callback: gx_log_callback; user_data: Pointer): gx_status; cdecl;
  // For a plug-in that is being unloaded: sets NULL, unless another callback has been set since.
  gx_remove_log_callback: function(callback: gx_log_callback): gx_status; cdecl;
  // Sets the most threads that a large copy uses. 0 means GX_COPY_THREADS, else what suits.
  gx_set_copy_threads: function(count: UInt32): gx_status; cdecl;
  // Looks for the driver and NVRTC. The result is valid until this thread asks again.
  gx_get_installation: function(&out: Pgx_installation): gx_status; cdecl;
  // For finalizers: queues the release of any handle, without blocking or calling the driver.
  gx_release_later: function(handle: Pointer): gx_status; cdecl;
  // For finalizers: queues a gx_free in the same way.
  gx_free_later: function(context: gx_context; address: gx_device_ptr): gx_status; cdecl;
  // Counts unreleased handles, once queued releases are done.
  gx_count_handles: function(out &out: UInt64): gx_status; cdecl;
  // Opens a named range on this thread, which NVTX profilers show.
  gx_range_push: function(name: PAnsiChar): gx_status; cdecl;
  // Closes this thread's last range. GX_ERROR_STATE if it has none.
  gx_range_pop: function: gx_status; cdecl;
  // Counts the GPUs and then the CPU devices. Having no driver is not an error.
  gx_device_count: function(out &out: UInt32): gx_status; cdecl;
  // Describes a device without opening it. `index` is below gx_device_count's result.
  gx_device_get_info: function(index: UInt32; &out: Pgx_device_info): gx_status; cdecl;
  // `device` is "cuda:N", "cpu", "cpu:N", "any", or "cpu:new" for a CPU device that no other
  // context can open, even by its id. NULL means GX_DEVICE, else "cuda:0". A device or driver
  // that is missing is GX_ERROR_UNAVAILABLE. Opening a GPU takes a moment the first time.
  gx_context_create: function(device: PAnsiChar; out &out: gx_context): gx_status; cdecl;
  // Once its last child is released too, the context waits for its work and frees its memory.
  gx_context_release: function(context: gx_context): gx_status; cdecl;
  // Waits for all of the context's streams, released ones too, and reports a kernel's fault.
  gx_synchronize: function(context: gx_context): gx_status; cdecl;
  // Describes the context's device.
  gx_context_get_info: function(context: gx_context; &out: Pgx_device_info): gx_status; cdecl;
  // Reads any CUdevice_attribute.
  gx_context_get_attribute: function(context: gx_context; attribute: Int32;
    out &out: Int32): gx_status; cdecl;
  // Reads a GX_LIMIT_ value's size. The limits are the device's: its contexts share them.
  gx_context_get_limit: function(context: gx_context; limit: UInt32; out &out: UInt64): gx_status;
    cdecl;
  // Sets one, which the device may round. It may wait for running kernels. A GPU fixes the heap
  // and the printf buffer when a kernel first uses them, and a change is then GX_ERROR_STATE.
  gx_context_set_limit: function(context: gx_context; limit: UInt32; bytes: UInt64): gx_status;
    cdecl;
  // Measures the device's memory and this context's share. It first finishes the releases that
  // finalizers have queued.
  gx_context_get_memory: function(context: gx_context; &out: Pgx_memory_info): gx_status; cdecl;
  // Turns checks of addresses, limits and element types on or off. GX_CHECKS=0 starts them off.
  gx_context_set_checks: function(context: gx_context; enabled: UInt32): gx_status; cdecl;
  // Reads the GX_CPU_CHECK_ values that are on. They start as GX_CPU_CHECKS says. A GPU has
  // none.
  gx_context_get_cpu_checks: function(context: gx_context; out &out: UInt32): gx_status; cdecl;
  // Sets them, for the work and memory that follow, in all the contexts of a CPU device. On a
  // GPU it does nothing, so that one test can run on both.
  gx_context_set_cpu_checks: function(context: gx_context; checks: UInt32): gx_status; cdecl;
  // Reads how long a launch on the CPU device may run before it is a fault. 0 is no limit.
  gx_context_get_cpu_timeout: function(context: gx_context; out milliseconds: UInt32): gx_status;
    cdecl;
  // Sets that, like the checks. It starts as GX_CPU_TIMEOUT_MS says.
  gx_context_set_cpu_timeout: function(context: gx_context; milliseconds: UInt32): gx_status; cdecl;
  // Gives a new handle to the default stream.
  gx_context_get_stream: function(context: gx_context; out &out: gx_stream): gx_status; cdecl;
  // Gives the CUcontext, which is the device's primary context.
  gx_context_get_native: function(context: gx_context; &out: PPointer): gx_status; cdecl;
  // Makes the context current on this thread, for another CUDA library, until gx_context_pop.
  gx_context_push: function(context: gx_context): gx_status; cdecl;
  // Undoes this thread's last gx_context_push. GX_ERROR_STATE if another context is current.
  gx_context_pop: function(context: gx_context): gx_status; cdecl;
  // Says whether gx_enable_peer_access would work.
  gx_can_access_peer: function(context: gx_context; peer: gx_context; out &out: UInt32): gx_status;
    cdecl;
  // Lets kernels on `context` use the memory of `peer`'s device, while both stay open.
  // GX_ERROR_UNSUPPORTED if the two cannot.
  gx_enable_peer_access: function(context: gx_context; peer: gx_context): gx_status; cdecl;
  // Describes a plain struct, for the life of the process. The same description gives the same
  // type. With no fields, only its size is checked.
  gx_type_define: function(name: PAnsiChar; size: UInt64; fields: Pgx_field; count: UInt32;
    out &out: gx_type): gx_status; cdecl;
  // Gives memory that any context, stream or library may use at once, until gx_free or the
  // context's end. It is not cleared, and zero bytes gives address 0. It waits only for work on
  // freed memory: before it reports GX_ERROR_OUT_OF_MEMORY, or while an eighth of the device is
  // held so.
  gx_alloc: function(context: gx_context; bytes: UInt64; out &out: gx_device_ptr): gx_status; cdecl;
  // Allocates rows, each aligned as kernels and textures want. For 3D, count every slice's rows.
  gx_alloc_pitched: function(context: gx_context; row_bytes: UInt64; rows: UInt64;
    out &out: gx_device_ptr; out pitch: UInt64): gx_status; cdecl;
  // Does not wait: the memory is reused only after the queued work that may use it, and after
  // the graphs and textures that hold it. Address 0 does nothing. Any other that gx_alloc did
  // not give is GX_ERROR_ARGUMENT.
  gx_free: function(context: gx_context; address: gx_device_ptr): gx_status; cdecl;
  // Checks that the range lies in one live allocation that the device reaches, whoever made it.
  gx_check_range: function(context: gx_context; address: gx_device_ptr; bytes: UInt64): gx_status;
    cdecl;
  // Returns once `from` may be reused. A range that is not within one allocation is
  // GX_ERROR_ARGUMENT, here and in every copy below.
  gx_copy_htod: function(context: gx_context; &to: gx_device_ptr; from: Pointer;
    bytes: UInt64): gx_status; cdecl;
  // Waits for the earlier plain calls, and returns once `to` has the data.
  gx_copy_dtoh: function(context: gx_context; &to: Pointer; from: gx_device_ptr;
    bytes: UInt64): gx_status; cdecl;
  // Does not wait. The ranges must not overlap.
  gx_copy_dtod: function(context: gx_context; &to: gx_device_ptr; from: gx_device_ptr;
    bytes: UInt64): gx_status; cdecl;
  // Acts in order on both contexts' default streams. It needs no peer access, and waits only
  // between a GPU and a CPU device.
  gx_copy_peer: function(to_context: gx_context; &to: gx_device_ptr; from_context: gx_context;
    from: gx_device_ptr; bytes: UInt64): gx_status; cdecl;
  // Writes `count` copies of a pattern of any size. Does not wait.
  gx_fill: function(context: gx_context; &to: gx_device_ptr; pattern: Pointer;
    pattern_bytes: UInt64; count: UInt64): gx_status; cdecl;
  // Copies a rectangle or a box. Waits only if a side is host memory, until that may be reused
  // or read.
  gx_copy_region: function(context: gx_context; &to: Pgx_place; from: Pgx_place; row_bytes: UInt64;
    rows: UInt64; slices: UInt64): gx_status; cdecl;
  // As gx_copy_htod, for `count` numbers that it converts. Only the narrower type crosses the
  // bus. The first on a device loads a kernel, as gx_module_load does.
  gx_convert_htod: function(context: gx_context; &to: gx_device_ptr; from: Pointer; count: UInt64;
    conversion: Pgx_conversion): gx_status; cdecl;
  // The same, as gx_copy_dtoh.
  gx_convert_dtoh: function(context: gx_context; &to: Pointer; from: gx_device_ptr; count: UInt64;
    conversion: Pgx_conversion): gx_status; cdecl;
  // Host memory, pinned or not, must stay valid and untouched until the stream has done the
  // copy.
  gx_copy_htod_async: function(stream: gx_stream; &to: gx_device_ptr; from: Pointer;
    bytes: UInt64): gx_status; cdecl;
  // Likewise. `to` has the data once the stream has got there.
  gx_copy_dtoh_async: function(stream: gx_stream; &to: Pointer; from: gx_device_ptr;
    bytes: UInt64): gx_status; cdecl;
  // Only queues or records the copy. The ranges must not overlap.
  gx_copy_dtod_async: function(stream: gx_stream; &to: gx_device_ptr; from: gx_device_ptr;
    bytes: UInt64): gx_status; cdecl;
  // The pattern is read before this returns.
  gx_fill_async: function(stream: gx_stream; &to: gx_device_ptr; pattern: Pointer;
    pattern_bytes: UInt64; count: UInt64): gx_status; cdecl;
  // Host memory must stay valid and untouched until the stream has done the copy.
  gx_copy_region_async: function(stream: gx_stream; &to: Pgx_place; from: Pgx_place;
    row_bytes: UInt64; rows: UInt64; slices: UInt64): gx_status; cdecl;
  // Gives host memory that kernels reach, until the handle is released. `kind` is a GX_HOST_
  // value.
  gx_host_alloc: function(context: gx_context; bytes: UInt64; kind: UInt32;
    out &out: gx_host_memory): gx_status; cdecl;
  // Pins and maps memory that you own, and that must outlive the handle.
  gx_host_register: function(context: gx_context; memory: Pointer; bytes: UInt64;
    out &out: gx_host_memory): gx_status; cdecl;
  // Gives the memory's address for the host, and for kernels.
  gx_host_get_addresses: function(memory: gx_host_memory; host: PPointer;
    out device: gx_device_ptr): gx_status; cdecl;
  // Waits for the queued work that may use the memory. For registered memory, the driver makes
  // that all of the device's running work.
  gx_host_release: function(memory: gx_host_memory): gx_status; cdecl;
  // As in CUDA, 0 is the usual priority, lower numbers go first, and the range is clamped.
  gx_stream_create: function(context: gx_context; priority: Int32; out &out: gx_stream): gx_status;
    cdecl;
  // Wraps a CUstream or cudaStream_t of the same device, which must outlive the handle. Its
  // owner's work on it has the same place in the order as after gx_stream_get_native.
  gx_stream_borrow: function(context: gx_context; native: Pointer; out &out: gx_stream): gx_status;
    cdecl;
  // Gives the CUstream, for as long as the handle lives. Others' work on it comes after the
  // plain calls before it, and before the reuse of any memory freed after it. That costs an
  // event for each later plain call and free, which gx_stream_lend avoids.
  gx_stream_get_native: function(stream: gx_stream; &out: PPointer): gx_status; cdecl;
  // Gives the CUstream until gx_stream_take_back, and makes its context current on this thread.
  // Others' work on it comes after gx's earlier work on the stream, and the earlier plain calls.
  // Does not wait. Loans may nest.
  gx_stream_lend: function(stream: gx_stream; &out: PPointer): gx_status; cdecl;
  // Ends a loan, on the thread that made it, or else is GX_ERROR_STATE. The work that was added
  // comes before the stream's later work, later frees and, unless `flags` has
  // GX_TAKE_BACK_OVERLAP, later plain calls. Does not wait.
  gx_stream_take_back: function(stream: gx_stream; flags: UInt32): gx_status; cdecl;
  // Waits for the stream's work, and reports a kernel's fault.
  gx_stream_synchronize: function(stream: gx_stream): gx_status; cdecl;
  // Says, without waiting, whether all of the stream's work has ended.
  gx_stream_is_done: function(stream: gx_stream; out &out: UInt32): gx_status; cdecl;
  // Makes the stream's later work wait for the event's last recording, on any device of its
  // kind. If that was in a graph that is being recorded, the stream joins the recording. Does
  // not wait.
  gx_stream_wait: function(stream: gx_stream; event: gx_event): gx_status; cdecl;
  // Calls back when the work queued so far has ended, unless this returns an error.
  gx_stream_notify: function(stream: gx_stream; callback: gx_done_callback;
    user_data: Pointer): gx_status; cdecl;
  // Does not wait: queued work still runs, and gx_synchronize still waits for it.
  gx_stream_release: function(stream: gx_stream): gx_status; cdecl;
  // `flags` is 0 or GX_EVENT_NO_TIMING. Until it is recorded, an event counts as done.
  gx_event_create: function(context: gx_context; flags: UInt32; out &out: gx_event): gx_status;
    cdecl;
  // Marks the end of the stream's work so far. A NULL stream is the default stream. Within a
  // recording, the event serves only that recording's gx_stream_wait, until it is recorded
  // again.
  gx_event_record: function(event: gx_event; stream: gx_stream): gx_status; cdecl;
  // Waits for the work before the event's last recording, and reports a kernel's fault.
  gx_event_synchronize: function(event: gx_event): gx_status; cdecl;
  // Says, without waiting, whether that work has ended.
  gx_event_is_done: function(event: gx_event; out &out: UInt32): gx_status; cdecl;
  // Calls back when that work has ended, unless this returns an error.
  gx_event_notify: function(event: gx_event; callback: gx_done_callback;
    user_data: Pointer): gx_status; cdecl;
  // Waits for both events. GX_ERROR_STATE if either has no timing, or has not been recorded.
  gx_event_elapsed: function(start: gx_event; stop: gx_event; out milliseconds: Double): gx_status;
    cdecl;
  // Does not wait. Streams that wait for the event still do.
  gx_event_release: function(event: gx_event): gx_status; cdecl;
  // Drops the calls of `callback` that any function owes and has not begun.
  gx_cancel_notifications: function(callback: gx_done_callback): gx_status; cdecl;
  // Counts the calls of `callback` that are still owed, with one that is running.
  gx_count_notifications: function(callback: gx_done_callback; out &out: UInt64): gx_status; cdecl;
  // Reads the counters of the device with that gx_device_info id, or with NULL their sums over
  // all devices. GX_ERROR_NOT_FOUND if it has never been opened. Does not call the driver.
  gx_get_counters: function(device: PAnsiChar; &out: Pgx_counters): gx_status; cdecl;
  // GX_ERROR_FAULT, with the reason, if a fault has ended the use of the context's device. It
  // asks the driver, but does not wait.
  gx_context_check_fault: function(context: gx_context): gx_status; cdecl;
  // Calls back once, unless this returns an error: with GX_ERROR_FAULT when any call on the
  // device has met a fault, or else with GX_OK when the context ends. gx does not poll for
  // faults.
  gx_context_notify_fault: function(context: gx_context; callback: gx_done_callback;
    user_data: Pointer): gx_status; cdecl;
  // Compiles for the context's device, or takes the result from the disk cache. GX_ERROR_COMPILE
  // carries the compiler's messages. As every load does, it may wait in the driver for running
  // kernels.
  gx_module_compile: function(context: gx_context; source: PAnsiChar; options: Pgx_compile_options;
    out &out: gx_module): gx_status; cdecl;
  // The same for a file, whose folder is searched for headers. GX_ERROR_IO if it cannot be read.
  gx_module_compile_file: function(context: gx_context; path: PAnsiChar;
    options: Pgx_compile_options; out &out: gx_module): gx_status; cdecl;
  // As gx_module_compile, for source in any encoding that a file may have, such as a resource's.
  gx_module_compile_bytes: function(context: gx_context; data: Pointer; bytes: UInt64;
    options: Pgx_compile_options; out &out: gx_module): gx_status; cdecl;
  // Loads PTX, a cubin, a fatbin or a .gxm file, with no need of NVRTC.
  gx_module_load: function(context: gx_context; image: Pointer; bytes: UInt64;
    out &out: gx_module): gx_status; cdecl;
  // The same for a file. GX_ERROR_IO if it cannot be read.
  gx_module_load_file: function(context: gx_context; path: PAnsiChar;
    out &out: gx_module): gx_status; cdecl;
  // Links the inputs into one module. `options` are for those that are source.
  gx_module_link: function(context: gx_context; inputs: Pgx_link_input; count: UInt32;
    options: Pgx_compile_options; out &out: gx_module): gx_status; cdecl;
  // Gives the log and the kernels' signatures, which live as long as the handle.
  gx_module_get_info: function(module: gx_module; &out: Pgx_module_info): gx_status; cdecl;
  // Takes a plain C++ name, "name(int*)" for an overload, "name<float>" or a mangled symbol.
  gx_module_get_kernel: function(module: gx_module; name: PAnsiChar;
    out &out: gx_kernel): gx_status; cdecl;
  // Finds a __device__ or __constant__ variable.
  gx_module_get_symbol: function(module: gx_module; name: PAnsiChar; out address: gx_device_ptr;
    out bytes: UInt64): gx_status; cdecl;
  // `bytes` must be the variable's size. For a part of it, copy to its address.
  gx_module_write_symbol: function(module: gx_module; name: PAnsiChar; from: Pointer;
    bytes: UInt64): gx_status; cdecl;
  // The same, the other way. It waits for the earlier plain calls.
  gx_module_read_symbol: function(module: gx_module; name: PAnsiChar; &to: Pointer;
    bytes: UInt64): gx_status; cdecl;
  // Its kernels keep it loaded. The last release does not wait: if the device is busy, a thread
  // of gx's own unloads the module after the queued work.
  gx_module_release: function(module: gx_module): gx_status; cdecl;
  // Compiles a file with no device: to PTX, and to a cubin for each architecture (90 for sm_90).
  gx_program_build: function(path: PAnsiChar; options: Pgx_compile_options; architectures: PUInt32;
    count: UInt32; out &out: gx_program): gx_status; cdecl;
  // Reads a file that gx_module_load_file would take, with no device.
  gx_program_open: function(path: PAnsiChar; out &out: gx_program): gx_status; cdecl;
  // As gx_module_get_info.
  gx_program_get_info: function(&program: gx_program; &out: Pgx_module_info): gx_status; cdecl;
  // Gives the bytes of the program's .gxm file.
  gx_program_get_image: function(&program: gx_program; image: PPointer;
    out bytes: UInt64): gx_status; cdecl;
  // Its image and signatures end with it.
  gx_program_release: function(&program: gx_program): gx_status; cdecl;
  // Gives the kernel's limits and its signature.
  gx_kernel_get_info: function(kernel: gx_kernel; &out: Pgx_kernel_info): gx_status; cdecl;
  // Gives the block size that fills the device best.
  gx_kernel_suggest_block: function(kernel: gx_kernel; shared_bytes: UInt32;
    out threads: UInt32): gx_status; cdecl;
  // Gives how many such blocks one multiprocessor runs at once.
  gx_kernel_get_occupancy: function(kernel: gx_kernel; threads: UInt32; shared_bytes: UInt32;
    out blocks: UInt32): gx_status; cdecl;
  // Does not wait. If it is the last to hold its module, that goes as in gx_module_release.
  gx_kernel_release: function(kernel: gx_kernel): gx_status; cdecl;
  // Queues a launch. params[i] points to argument i's value, and is read before this returns.
  // The count, the limits and every pointer are checked.
  gx_launch: function(kernel: gx_kernel; config: Pgx_launch_config; params: PPointer;
    count: UInt32): gx_status; cdecl;
  // Also checks types and layouts, and converts numbers where only rounding is lost. Host arrays
  // are refused: they need gx_run.
  gx_launch_values: function(kernel: gx_kernel; config: Pgx_launch_config; values: Pgx_value;
    count: UInt32): gx_status; cdecl;
  // Uploads the host data in `values`, launches, waits, and copies back what is not behind a
  // pointer to const. A record's plain fields are copied back if the kernel took it by such a
  // pointer.
  gx_run: function(kernel: gx_kernel; config: Pgx_launch_config; values: Pgx_value;
    count: UInt32): gx_status; cdecl;
  // Puts `value` on the device, laid out for the kernel's parameter (counted from 0). The mirror
  // is an argument for any parameter of that type. It keeps no pointer to the host's data.
  gx_mirror_create: function(kernel: gx_kernel; parameter: UInt32; value: Pgx_value;
    out &out: gx_mirror): gx_status; cdecl;
  // Replaces the device's data. Arrays may have new lengths. Waits for the plain calls, and for
  // the launches that use the mirror on any stream.
  gx_mirror_push: function(mirror: gx_mirror; value: Pgx_value): gx_status; cdecl;
  // Copies the device's data into `value`, which must have the shape that was last pushed, or it
  // is GX_ERROR_MISMATCH. Waits as gx_mirror_push does.
  gx_mirror_pull: function(mirror: gx_mirror; value: Pgx_value): gx_status; cdecl;
  // As gx_mirror_push, for one field and all that it points to: the rest keeps its state on the
  // device. `field` is the kernel's name for it, such as "dt" or "mesh.points", and is otherwise
  // GX_ERROR_NOT_FOUND. `value` is still the whole, and must have the shape last pushed.
  gx_mirror_push_field: function(mirror: gx_mirror; field: PAnsiChar; value: Pgx_value): gx_status;
    cdecl;
  // As gx_mirror_pull, for one field. The rest of `value` is left alone.
  gx_mirror_pull_field: function(mirror: gx_mirror; field: PAnsiChar; value: Pgx_value): gx_status;
    cdecl;
  // Does not wait. Its memory goes as in gx_free.
  gx_mirror_release: function(mirror: gx_mirror): gx_status; cdecl;
  // As gx_run, but it returns once the host data is uploaded, and does not wait for earlier
  // work. A thread of gx's own copies back after the kernel, and then calls back. Until then,
  // leave the host data valid and untouched. The gx_values themselves may go at once.
  gx_run_async: function(kernel: gx_kernel; config: Pgx_launch_config; values: Pgx_value;
    count: UInt32; callback: gx_done_callback; user_data: Pointer): gx_status; cdecl;
  // As gx_module_compile_bytes, on a new thread. `*out` is set just before the call back, and
  // must stay valid until then. All else is copied.
  gx_module_compile_async: function(context: gx_context; data: Pointer; bytes: UInt64;
    options: Pgx_compile_options; callback: gx_done_callback; user_data: Pointer;
    out &out: gx_module): gx_status; cdecl;
  // The same for a file, which that thread reads.
  gx_module_compile_file_async: function(context: gx_context; path: PAnsiChar;
    options: Pgx_compile_options; callback: gx_done_callback; user_data: Pointer;
    out &out: gx_module): gx_status; cdecl;
  // Drops the owed call that has this callback and data, and says whether that was in time. If
  // so, the work still runs, but gx leaves a run's host data and a compile's `*out` alone for
  // good. If not, the call has come or will come. Does not wait.
  gx_cancel_notification: function(callback: gx_done_callback; user_data: Pointer;
    out &out: UInt32): gx_status; cdecl;
  // The module does not keep alive the buffer, texture or mirror that a variable is given.
  gx_module_write_value: function(module: gx_module; name: PAnsiChar; value: Pgx_value): gx_status;
    cdecl;
  // Stores the variable's numbers and addresses in `value`'s data, or after an error, nothing.
  gx_module_read_value: function(module: gx_module; name: PAnsiChar; value: Pgx_value): gx_status;
    cdecl;
  // As gx_module_get_symbol, and warns if the variable is not made of `type`. Bytes always suit.
  gx_module_get_elements: function(module: gx_module; name: PAnsiChar; &type: gx_type;
    out address: gx_device_ptr; out bytes: UInt64): gx_status; cdecl;
  // As gx_alloc. Free the result's address with gx_free.
  gx_buffer_alloc: function(context: gx_context; &type: gx_type; length: UInt64;
    &out: Pgx_buffer): gx_status; cdecl;
  // As gx_alloc_pitched. The rank is 2 if `depth` is 1.
  gx_buffer_alloc_pitched: function(context: gx_context; &type: gx_type; width: UInt64;
    height: UInt64; depth: UInt64; &out: Pgx_buffer): gx_status; cdecl;
  // Describes memory that is there already, whoever owns it, after the check of gx_check_range.
  gx_buffer_borrow: function(context: gx_context; &type: gx_type; address: gx_device_ptr;
    length: UInt64; &out: Pgx_buffer): gx_status; cdecl;
  // Gives the bytes from the first element to the end of the last. It looks at no memory.
  gx_buffer_get_bytes: function(buffer: Pgx_buffer; out &out: UInt64): gx_status; cdecl;
  // Gives the buffer as an argument for gx_launch_values and the like.
  gx_buffer_get_value: function(buffer: Pgx_buffer; &out: Pgx_value): gx_status; cdecl;
  // Gives `length` elements from `start`, of a buffer that has no gaps.
  gx_buffer_slice: function(buffer: Pgx_buffer; start: UInt64; length: UInt64;
    &out: Pgx_buffer): gx_status; cdecl;
  // Gives a part of a buffer. One with no shape counts as a single row.
  gx_buffer_region: function(buffer: Pgx_buffer; box: Pgx_box; &out: Pgx_buffer): gx_status; cdecl;
  // Gives a buffer that has no gaps a shape. Rows are `row_stride` elements apart, and the
  // buffer may then be longer than they need. With 0, they touch, and the lengths must match.
  gx_buffer_reshape: function(buffer: Pgx_buffer; width: UInt64; height: UInt64; depth: UInt64;
    row_stride: UInt64; &out: Pgx_buffer): gx_status; cdecl;
  // Reads the same bytes as another type. Each row must be a whole number of the new elements.
  gx_buffer_view: function(buffer: Pgx_buffer; &type: gx_type; &out: Pgx_buffer): gx_status; cdecl;
  // Copies between any two places but ordinary host memory on both sides. The types must be the
  // same, or it is GX_ERROR_MISMATCH. So must the shapes, or the lengths if a side has no shape.
  // With no stream, buffers with no gaps may be on different devices.
  gx_buffer_copy: function(&to: Pgx_buffer; from: Pgx_buffer; stream: gx_stream): gx_status; cdecl;
  // As gx_buffer_copy, converting numbers as gx_conversion says. Here a scale of 0 is an error.
  gx_buffer_convert: function(&to: Pgx_buffer; from: Pgx_buffer; scale: Double; offset: Double;
    stream: gx_stream): gx_status; cdecl;
  // Sets every element to `value`, which is read before this returns. Does not wait.
  gx_buffer_fill: function(buffer: Pgx_buffer; value: Pointer; stream: gx_stream): gx_status; cdecl;
  // Sets each element of `target` to the expression of its index `i`, and of the elements `x`,
  // `y`, `z` and `w` of up to four inputs. The shapes must match as in gx_buffer_copy.
  gx_map: function(target: Pgx_buffer; inputs: Pgx_buffer; input_count: UInt32;
    expression: Pgx_expression; stream: gx_stream): gx_status; cdecl;
  // Combines `initial` and then all the elements, in order, into the one element of `target`.
  // The expression of `a` and `b` must be associative.
  gx_reduce: function(target: Pgx_buffer; input: Pgx_buffer; expression: Pgx_expression;
    initial: Pointer; stream: gx_stream): gx_status; cdecl;
  // Adds up into the one element of `target`: integers into any integer type, wrapping round;
  // floats into their own type or the next wider one; structs field by field.
  gx_sum: function(target: Pgx_buffer; input: Pgx_buffer; stream: gx_stream): gx_status; cdecl;
  // Gives the least and the greatest number, and where each first stands. Each output has two
  // elements, or is NULL. NaNs count only if there is nothing else. An empty input is an error.
  gx_find_extremes: function(values: Pgx_buffer; positions: Pgx_buffer; input: Pgx_buffer;
    stream: gx_stream): gx_status; cdecl;
  // Gives running totals, by an associative expression of `a` and `b`, or sums if that is NULL.
  // With a NULL `initial` each includes its own element. Otherwise they start there, and do not.
  gx_scan: function(target: Pgx_buffer; input: Pgx_buffer; expression: Pgx_expression;
    initial: Pointer; stream: gx_stream): gx_status; cdecl;
  // Copies the elements `x`, at `i`, for which the expression holds to the start of `target`, in
  // order, and their number to the one element of `count`. `target` must have room for them all.
  gx_select: function(target: Pgx_buffer; count: Pgx_buffer; input: Pgx_buffer;
    expression: Pgx_expression; stream: gx_stream): gx_status; cdecl;
  // The same, into new memory of just that length, as gx_buffer_alloc gives. Waits for the
  // count.
  gx_select_alloc: function(input: Pgx_buffer; expression: Pgx_expression; stream: gx_stream;
    &out: Pgx_buffer): gx_status; cdecl;
  // Sorts in place, and keeps equal keys in their order. `values` moves with them, or is NULL.
  // Structs compare field by field. NaNs go to the end that their sign bit names.
  gx_sort: function(keys: Pgx_buffer; values: Pgx_buffer; flags: UInt32;
    stream: gx_stream): gx_status; cdecl;
  // Counts the numbers from `from`, up to but without `to`, in as many equal bins as `counts`
  // has.
  gx_histogram: function(counts: Pgx_buffer; input: Pgx_buffer; from: Double; &to: Double;
    stream: gx_stream): gx_status; cdecl;
  // Fills with numbers from `from`, up to but without `to`. Integers need whole bounds.
  gx_fill_uniform: function(buffer: Pgx_buffer; seed: UInt64; from: Double; &to: Double;
    stream: gx_stream): gx_status; cdecl;
  // Fills with floats of a normal distribution.
  gx_fill_normal: function(buffer: Pgx_buffer; seed: UInt64; mean: Double; deviation: Double;
    stream: gx_stream): gx_status; cdecl;
  // c = alpha a b + beta c. A depth makes a batch, all of which shares a factor whose depth is
  // 1. `c` may be of floats where `a` and `b` are of 16 bits. If `beta` is 0, `c` may hold
  // anything.
  gx_gemm: function(c: Pgx_buffer; a: Pgx_buffer; b: Pgx_buffer; flags: UInt32; alpha: Double;
    beta: Double; stream: gx_stream): gx_status; cdecl;
  // y = alpha a x + beta y. The flags may be GX_TRANSPOSE_A.
  gx_gemv: function(y: Pgx_buffer; a: Pgx_buffer; x: Pgx_buffer; flags: UInt32; alpha: Double;
    beta: Double; stream: gx_stream): gx_status; cdecl;
  // Sets the one element of `target` to the sum of the products of the elements.
  gx_dot: function(target: Pgx_buffer; x: Pgx_buffer; y: Pgx_buffer; stream: gx_stream): gx_status;
    cdecl;
  // Sets the one element of `target` to the Euclidean length.
  gx_nrm2: function(target: Pgx_buffer; x: Pgx_buffer; stream: gx_stream): gx_status; cdecl;
  // y = alpha x + y.
  gx_axpy: function(y: Pgx_buffer; alpha: Double; x: Pgx_buffer; stream: gx_stream): gx_status;
    cdecl;
  // x = alpha x.
  gx_scal: function(x: Pgx_buffer; alpha: Double; stream: gx_stream): gx_status; cdecl;
  // Transforms a signal of floats, doubles or pairs of them into a spectrum of pairs, or back.
  // Rows of n real numbers go with n / 2 + 1 pairs. It works along the first `dimensions` of
  // width, height and depth, and the rest are a batch. 0 means all that the buffers have. The
  // input is kept, unless it is the target too.
  gx_fft: function(target: Pgx_buffer; input: Pgx_buffer; dimensions: UInt32; flags: UInt32;
    stream: gx_stream): gx_status; cdecl;
  // Writes GX_COMMUNICATOR_ID_BYTES, for you to pass to the ranks of one new group. This process
  // then listens for them on the network. It is GX_ERROR_UNAVAILABLE if NCCL is missing.
  gx_communicator_make_id: function(id: Pointer): gx_status; cdecl;
  // Joins a group, and waits for its other ranks. They have `timeout_ms` for that and for each
  // later call, or a minute if it is 0. A group of one takes a NULL `id`, and works on any
  // device.
  gx_communicator_create: function(context: gx_context; id: Pointer; rank: UInt32; ranks: UInt32;
    timeout_ms: UInt32; out &out: gx_communicator): gx_status; cdecl;
  // Leaves the group, without waiting for its other ranks.
  gx_communicator_release: function(communicator: gx_communicator): gx_status; cdecl;
  // Gives each rank the inputs of all, combined element by element with a GX_REDUCE_ operation.
  gx_all_reduce: function(communicator: gx_communicator; target: Pgx_buffer; input: Pgx_buffer;
    operation: UInt32; stream: gx_stream): gx_status; cdecl;
  // Copies the buffer of rank `root` to those of the others.
  gx_broadcast: function(communicator: gx_communicator; buffer: Pgx_buffer; root: UInt32;
    stream: gx_stream): gx_status; cdecl;
  // Gives each rank the inputs of all, one after another in the order of their ranks.
  gx_all_gather: function(communicator: gx_communicator; target: Pgx_buffer; input: Pgx_buffer;
    stream: gx_stream): gx_status; cdecl;
  // Sends to one rank and receives from another. Either buffer may be NULL. Only those ranks
  // take part, and two that swap data must each do both in one call.
  gx_send_receive: function(communicator: gx_communicator; sent: Pgx_buffer; &to: UInt32;
    received: Pgx_buffer; from: UInt32; stream: gx_stream): gx_status; cdecl;
  // Gives a tensor of the buffer's memory, which gx_free leaves alone until the tensor's deleter
  // has been called, and the work then on `native` has ended. Later work on that stream follows
  // all of gx's on the buffer so far. The stream must outlive the tensor. On the CPU device,
  // this waits.
  gx_dlpack_export: function(buffer: Pgx_buffer; native: Pointer; flags: UInt32;
    managed: PPointer): gx_status; cdecl;
  // Takes over a tensor of `type`, unless there is an error. gx's later work follows what
  // `native` has been given so far. Strides that a buffer cannot have are GX_ERROR_ARGUMENT.
  gx_dlpack_import: function(context: gx_context; managed: Pointer; &type: gx_type; native: Pointer;
    flags: UInt32; out &out: gx_tensor): gx_status; cdecl;
  // Describes the tensor's memory, for use until its release. `context` must be on its device.
  gx_tensor_get_buffer: function(tensor: gx_tensor; context: gx_context;
    &out: Pgx_buffer): gx_status; cdecl;
  // Calls the tensor's deleter once the work queued so far has ended, perhaps on gx's own
  // thread.
  gx_tensor_release: function(tensor: gx_tensor): gx_status; cdecl;
  // From now on, the stream's launches, copies, fills and events are recorded and not run. Any
  // other call on it is refused by name, with GX_ERROR_STATE, and the recording goes on. It
  // cannot be the default stream.
  gx_graph_begin: function(stream: gx_stream): gx_status; cdecl;
  // Ends the recording, also for the streams that joined it. The graph keeps alive the kernels,
  // memory, textures and mirrors that it uses.
  gx_graph_end: function(stream: gx_stream; out &out: gx_graph): gx_status; cdecl;
  // Ends the recording, if there is one, and drops it.
  gx_graph_cancel: function(stream: gx_stream): gx_status; cdecl;
  // Queues a replay. A NULL stream is the default stream. GX_ERROR_STATE if something that the
  // graph could not keep has gone: registered memory, an OpenGL mapping, or a mirror's place or
  // fields.
  gx_graph_launch: function(graph: gx_graph; stream: gx_stream): gx_status; cdecl;
  // Counts the recorded launches, in the order in which they were made on any stream.
  gx_graph_count_launches: function(graph: gx_graph; out &out: UInt32): gx_status; cdecl;
  // Gives a recorded launch, counted from 0, new arguments for later replays.
  gx_graph_set_params: function(graph: gx_graph; launch: UInt32; params: PPointer;
    count: UInt32): gx_status; cdecl;
  // The same, with the checks of gx_launch_values. After an error, the old arguments stay.
  gx_graph_set_values: function(graph: gx_graph; launch: UInt32; values: Pgx_value;
    count: UInt32): gx_status; cdecl;
  // Does not wait: queued replays still run.
  gx_graph_release: function(graph: gx_graph): gx_status; cdecl;
  // Makes a CUDA array, which gx_copy_region fills and reads. A cube's faces are in the order
  // +x, -x, +y, -y, +z, -z. Copies and surfaces reach level 0 of a mipmap, and textures all its
  // levels.
  gx_array_create: function(context: gx_context; shape: Pgx_texel_shape;
    out &out: gx_array): gx_status; cdecl;
  // Gives the shape that it was made with, or that OpenGL's texture has.
  gx_array_get_shape: function(&array: gx_array; &out: Pgx_texel_shape): gx_status; cdecl;
  // Gives one level of a mipmap, counted from 0, as an array that keeps the whole alive. Each
  // level is half the size of the one before, rounded down, with the same layers and faces.
  gx_array_get_level: function(&array: gx_array; level: UInt32; out &out: gx_array): gx_status;
    cdecl;
  // Its textures and surfaces keep it alive. It then goes as a module does, with no wait.
  gx_array_release: function(&array: gx_array): gx_status; cdecl;
  // Makes a texture that reads the array, and keeps it alive. A NULL sampler is the default one.
  gx_texture_create: function(&array: gx_array; sampler: Pgx_sampler;
    out &out: gx_texture): gx_status; cdecl;
  // Makes a texture over device memory, which it keeps alive: 1D for tex1Dfetch, or 2D with rows
  // `pitch` bytes apart.
  gx_texture_create_over: function(context: gx_context; address: gx_device_ptr; pitch: UInt64;
    shape: Pgx_texel_shape; sampler: Pgx_sampler; out &out: gx_texture): gx_status; cdecl;
  // Gives the cudaTextureObject_t, for gx_launch.
  gx_texture_get_native: function(texture: gx_texture; out &out: UInt64): gx_status; cdecl;
  // It goes as a module does, with no wait: queued launches may still read it.
  gx_texture_release: function(texture: gx_texture): gx_status; cdecl;
  // Makes a surface that reads and writes the array, and keeps it alive.
  gx_surface_create: function(&array: gx_array; out &out: gx_surface): gx_status; cdecl;
  // Gives the cudaSurfaceObject_t, for gx_launch.
  gx_surface_get_native: function(surface: gx_surface; out &out: UInt64): gx_status; cdecl;
  // As gx_texture_release.
  gx_surface_release: function(surface: gx_surface): gx_status; cdecl;
  // Binds a texture to a reference such as `texture<float, 2> image;`, for the launches that
  // follow. The module keeps it alive until another takes its place, and that waits for work
  // that may use it. Gives GX_ERROR_NOT_FOUND for an unknown name, and GX_ERROR_MISMATCH unless
  // the texture has the reference's shape, channels and kind of number. A launch of a kernel
  // that uses an unbound reference gives GX_ERROR_STATE.
  gx_module_bind_texture: function(module: gx_module; name: PAnsiChar;
    texture: gx_texture): gx_status; cdecl;
  // The same for a reference such as `surface<void, 2> canvas;`.
  gx_module_bind_surface: function(module: gx_module; name: PAnsiChar;
    surface: gx_surface): gx_status; cdecl;
  // `access` is a GX_GL_ value.
  gx_gl_register_buffer: function(context: gx_context; buffer: UInt32; access: UInt32;
    out &out: gx_gl_resource): gx_status; cdecl;
  // `target` is OpenGL's, such as GL_TEXTURE_2D.
  gx_gl_register_texture: function(context: gx_context; texture: UInt32; target: UInt32;
    access: UInt32; out &out: gx_gl_resource): gx_status; cdecl;
  // The address is valid until gx_gl_unmap, and may differ each time.
  gx_gl_map_buffer: function(resource: gx_gl_resource; out address: gx_device_ptr;
    out bytes: UInt64): gx_status; cdecl;
  // The array is usable until gx_gl_unmap, and must be released.
  gx_gl_map_texture: function(resource: gx_gl_resource; out &out: gx_array): gx_status; cdecl;
  // OpenGL's later work comes after all that is queued on the context's streams.
  gx_gl_unmap: function(resource: gx_gl_resource): gx_status; cdecl;
  // Unmaps it if need be, and ends the sharing. The OpenGL object remains.
  gx_gl_release: function(resource: gx_gl_resource): gx_status; cdecl;

// Loads the library and sets the variables above, unless that is done. Raises EGxLoadError.
procedure GxLoad;

implementation

var
  Loaded: Boolean;

procedure FindFunctions(const Source: TGxLibrary);
begin
  @gx_abi_version := Source.Find('gx_abi_version');
  @gx_version := Source.Find('gx_version');
  @gx_last_error := Source.Find('gx_last_error');
  @gx_last_driver_error := Source.Find('gx_last_driver_error');
  @gx_last_error_cause := Source.Find('gx_last_error_cause');
  @gx_set_log_callback := Source.Find('gx_set_log_callback');
  @gx_remove_log_callback := Source.Find('gx_remove_log_callback');
  @gx_set_copy_threads := Source.Find('gx_set_copy_threads');
  @gx_get_installation := Source.Find('gx_get_installation');
  @gx_release_later := Source.Find('gx_release_later');
  @gx_free_later := Source.Find('gx_free_later');
  @gx_count_handles := Source.Find('gx_count_handles');
  @gx_range_push := Source.Find('gx_range_push');
  @gx_range_pop := Source.Find('gx_range_pop');
  @gx_device_count := Source.Find('gx_device_count');
  @gx_device_get_info := Source.Find('gx_device_get_info');
  @gx_context_create := Source.Find('gx_context_create');
  @gx_context_release := Source.Find('gx_context_release');
  @gx_synchronize := Source.Find('gx_synchronize');
  @gx_context_get_info := Source.Find('gx_context_get_info');
  @gx_context_get_attribute := Source.Find('gx_context_get_attribute');
  @gx_context_get_limit := Source.Find('gx_context_get_limit');
  @gx_context_set_limit := Source.Find('gx_context_set_limit');
  @gx_context_get_memory := Source.Find('gx_context_get_memory');
  @gx_context_set_checks := Source.Find('gx_context_set_checks');
  @gx_context_get_cpu_checks := Source.Find('gx_context_get_cpu_checks');
  @gx_context_set_cpu_checks := Source.Find('gx_context_set_cpu_checks');
  @gx_context_get_cpu_timeout := Source.Find('gx_context_get_cpu_timeout');
  @gx_context_set_cpu_timeout := Source.Find('gx_context_set_cpu_timeout');
  @gx_context_get_stream := Source.Find('gx_context_get_stream');
  @gx_context_get_native := Source.Find('gx_context_get_native');
  @gx_context_push := Source.Find('gx_context_push');
  @gx_context_pop := Source.Find('gx_context_pop');
  @gx_can_access_peer := Source.Find('gx_can_access_peer');
  @gx_enable_peer_access := Source.Find('gx_enable_peer_access');
  @gx_type_define := Source.Find('gx_type_define');
  @gx_alloc := Source.Find('gx_alloc');
  @gx_alloc_pitched := Source.Find('gx_alloc_pitched');
  @gx_free := Source.Find('gx_free');
  @gx_check_range := Source.Find('gx_check_range');
  @gx_copy_htod := Source.Find('gx_copy_htod');
  @gx_copy_dtoh := Source.Find('gx_copy_dtoh');
  @gx_copy_dtod := Source.Find('gx_copy_dtod');
  @gx_copy_peer := Source.Find('gx_copy_peer');
  @gx_fill := Source.Find('gx_fill');
  @gx_copy_region := Source.Find('gx_copy_region');
  @gx_convert_htod := Source.Find('gx_convert_htod');
  @gx_convert_dtoh := Source.Find('gx_convert_dtoh');
  @gx_copy_htod_async := Source.Find('gx_copy_htod_async');
  @gx_copy_dtoh_async := Source.Find('gx_copy_dtoh_async');
  @gx_copy_dtod_async := Source.Find('gx_copy_dtod_async');
  @gx_fill_async := Source.Find('gx_fill_async');
  @gx_copy_region_async := Source.Find('gx_copy_region_async');
  @gx_host_alloc := Source.Find('gx_host_alloc');
  @gx_host_register := Source.Find('gx_host_register');
  @gx_host_get_addresses := Source.Find('gx_host_get_addresses');
  @gx_host_release := Source.Find('gx_host_release');
  @gx_stream_create := Source.Find('gx_stream_create');
  @gx_stream_borrow := Source.Find('gx_stream_borrow');
  @gx_stream_get_native := Source.Find('gx_stream_get_native');
  @gx_stream_lend := Source.Find('gx_stream_lend');
  @gx_stream_take_back := Source.Find('gx_stream_take_back');
  @gx_stream_synchronize := Source.Find('gx_stream_synchronize');
  @gx_stream_is_done := Source.Find('gx_stream_is_done');
  @gx_stream_wait := Source.Find('gx_stream_wait');
  @gx_stream_notify := Source.Find('gx_stream_notify');
  @gx_stream_release := Source.Find('gx_stream_release');
  @gx_event_create := Source.Find('gx_event_create');
  @gx_event_record := Source.Find('gx_event_record');
  @gx_event_synchronize := Source.Find('gx_event_synchronize');
  @gx_event_is_done := Source.Find('gx_event_is_done');
  @gx_event_notify := Source.Find('gx_event_notify');
  @gx_event_elapsed := Source.Find('gx_event_elapsed');
  @gx_event_release := Source.Find('gx_event_release');
  @gx_cancel_notifications := Source.Find('gx_cancel_notifications');
  @gx_count_notifications := Source.Find('gx_count_notifications');
  @gx_get_counters := Source.Find('gx_get_counters');
  @gx_context_check_fault := Source.Find('gx_context_check_fault');
  @gx_context_notify_fault := Source.Find('gx_context_notify_fault');
  @gx_module_compile := Source.Find('gx_module_compile');
  @gx_module_compile_file := Source.Find('gx_module_compile_file');
  @gx_module_compile_bytes := Source.Find('gx_module_compile_bytes');
  @gx_module_load := Source.Find('gx_module_load');
  @gx_module_load_file := Source.Find('gx_module_load_file');
  @gx_module_link := Source.Find('gx_module_link');
  @gx_module_get_info := Source.Find('gx_module_get_info');
  @gx_module_get_kernel := Source.Find('gx_module_get_kernel');
  @gx_module_get_symbol := Source.Find('gx_module_get_symbol');
  @gx_module_write_symbol := Source.Find('gx_module_write_symbol');
  @gx_module_read_symbol := Source.Find('gx_module_read_symbol');
  @gx_module_release := Source.Find('gx_module_release');
  @gx_program_build := Source.Find('gx_program_build');
  @gx_program_open := Source.Find('gx_program_open');
  @gx_program_get_info := Source.Find('gx_program_get_info');
  @gx_program_get_image := Source.Find('gx_program_get_image');
  @gx_program_release := Source.Find('gx_program_release');
  @gx_kernel_get_info := Source.Find('gx_kernel_get_info');
  @gx_kernel_suggest_block := Source.Find('gx_kernel_suggest_block');
  @gx_kernel_get_occupancy := Source.Find('gx_kernel_get_occupancy');
  @gx_kernel_release := Source.Find('gx_kernel_release');
  @gx_launch := Source.Find('gx_launch');
  @gx_launch_values := Source.Find('gx_launch_values');
  @gx_run := Source.Find('gx_run');
  @gx_mirror_create := Source.Find('gx_mirror_create');
  @gx_mirror_push := Source.Find('gx_mirror_push');
  @gx_mirror_pull := Source.Find('gx_mirror_pull');
  @gx_mirror_push_field := Source.Find('gx_mirror_push_field');
  @gx_mirror_pull_field := Source.Find('gx_mirror_pull_field');
  @gx_mirror_release := Source.Find('gx_mirror_release');
  @gx_run_async := Source.Find('gx_run_async');
  @gx_module_compile_async := Source.Find('gx_module_compile_async');
  @gx_module_compile_file_async := Source.Find('gx_module_compile_file_async');
  @gx_cancel_notification := Source.Find('gx_cancel_notification');
  @gx_module_write_value := Source.Find('gx_module_write_value');
  @gx_module_read_value := Source.Find('gx_module_read_value');
  @gx_module_get_elements := Source.Find('gx_module_get_elements');
  @gx_buffer_alloc := Source.Find('gx_buffer_alloc');
  @gx_buffer_alloc_pitched := Source.Find('gx_buffer_alloc_pitched');
  @gx_buffer_borrow := Source.Find('gx_buffer_borrow');
  @gx_buffer_get_bytes := Source.Find('gx_buffer_get_bytes');
  @gx_buffer_get_value := Source.Find('gx_buffer_get_value');
  @gx_buffer_slice := Source.Find('gx_buffer_slice');
  @gx_buffer_region := Source.Find('gx_buffer_region');
  @gx_buffer_reshape := Source.Find('gx_buffer_reshape');
  @gx_buffer_view := Source.Find('gx_buffer_view');
  @gx_buffer_copy := Source.Find('gx_buffer_copy');
  @gx_buffer_convert := Source.Find('gx_buffer_convert');
  @gx_buffer_fill := Source.Find('gx_buffer_fill');
  @gx_map := Source.Find('gx_map');
  @gx_reduce := Source.Find('gx_reduce');
  @gx_sum := Source.Find('gx_sum');
  @gx_find_extremes := Source.Find('gx_find_extremes');
  @gx_scan := Source.Find('gx_scan');
  @gx_select := Source.Find('gx_select');
  @gx_select_alloc := Source.Find('gx_select_alloc');
  @gx_sort := Source.Find('gx_sort');
  @gx_histogram := Source.Find('gx_histogram');
  @gx_fill_uniform := Source.Find('gx_fill_uniform');
  @gx_fill_normal := Source.Find('gx_fill_normal');
  @gx_gemm := Source.Find('gx_gemm');
  @gx_gemv := Source.Find('gx_gemv');
  @gx_dot := Source.Find('gx_dot');
  @gx_nrm2 := Source.Find('gx_nrm2');
  @gx_axpy := Source.Find('gx_axpy');
  @gx_scal := Source.Find('gx_scal');
  @gx_fft := Source.Find('gx_fft');
  @gx_communicator_make_id := Source.Find('gx_communicator_make_id');
  @gx_communicator_create := Source.Find('gx_communicator_create');
  @gx_communicator_release := Source.Find('gx_communicator_release');
  @gx_all_reduce := Source.Find('gx_all_reduce');
  @gx_broadcast := Source.Find('gx_broadcast');
  @gx_all_gather := Source.Find('gx_all_gather');
  @gx_send_receive := Source.Find('gx_send_receive');
  @gx_dlpack_export := Source.Find('gx_dlpack_export');
  @gx_dlpack_import := Source.Find('gx_dlpack_import');
  @gx_tensor_get_buffer := Source.Find('gx_tensor_get_buffer');
  @gx_tensor_release := Source.Find('gx_tensor_release');
  @gx_graph_begin := Source.Find('gx_graph_begin');
  @gx_graph_end := Source.Find('gx_graph_end');
  @gx_graph_cancel := Source.Find('gx_graph_cancel');
  @gx_graph_launch := Source.Find('gx_graph_launch');
  @gx_graph_count_launches := Source.Find('gx_graph_count_launches');
  @gx_graph_set_params := Source.Find('gx_graph_set_params');
  @gx_graph_set_values := Source.Find('gx_graph_set_values');
  @gx_graph_release := Source.Find('gx_graph_release');
  @gx_array_create := Source.Find('gx_array_create');
  @gx_array_get_shape := Source.Find('gx_array_get_shape');
  @gx_array_get_level := Source.Find('gx_array_get_level');
  @gx_array_release := Source.Find('gx_array_release');
  @gx_texture_create := Source.Find('gx_texture_create');
  @gx_texture_create_over := Source.Find('gx_texture_create_over');
  @gx_texture_get_native := Source.Find('gx_texture_get_native');
  @gx_texture_release := Source.Find('gx_texture_release');
  @gx_surface_create := Source.Find('gx_surface_create');
  @gx_surface_get_native := Source.Find('gx_surface_get_native');
  @gx_surface_release := Source.Find('gx_surface_release');
  @gx_module_bind_texture := Source.Find('gx_module_bind_texture');
  @gx_module_bind_surface := Source.Find('gx_module_bind_surface');
  @gx_gl_register_buffer := Source.Find('gx_gl_register_buffer');
  @gx_gl_register_texture := Source.Find('gx_gl_register_texture');
  @gx_gl_map_buffer := Source.Find('gx_gl_map_buffer');
  @gx_gl_map_texture := Source.Find('gx_gl_map_texture');
  @gx_gl_unmap := Source.Find('gx_gl_unmap');
  @gx_gl_release := Source.Find('gx_gl_release');
end;

// Threads that meet here all store the same addresses, so no lock is needed.
procedure GxLoad;
begin
  if not Loaded then
  begin
    FindFunctions(TGxLibrary.Open(GX_HEADER_ABI_VERSION));
    Loaded := True;
  end;
end;

end.
