/* Modules. Part of gx/gx.h, which is the header to include. */

#define GX_COMPILE_NO_CACHE 1
#define GX_COMPILE_RELOCATABLE 2 /**< For a program that is to be linked with others. */
#define GX_COMPILE_AS_WRITTEN 4  /**< Host code is an error, and is not set aside. */

#define GX_INPUT_FILE 0   /**< `name` is a path: source if it ends in .cu, else an image. */
#define GX_INPUT_SOURCE 1 /**< `data` is CUDA C++. */
#define GX_INPUT_IMAGE 2  /**< `data` is PTX, a cubin, a fatbin, an object, a library or a .gxm. */

typedef struct gx_header {
    const char* name; /**< As #include spells it. */
    const char* text;
} gx_header;

typedef struct gx_compile_options {
    uint32_t struct_size;
    uint32_t flags;             /**< GX_COMPILE_ values. */
    const char* name;           /**< What messages call source held in memory. */
    const char* const* options; /**< For NVRTC, such as "--use_fast_math". */
    const char* const* defines; /**< "NAME" or "NAME=value". */
    const char* const* include_folders;
    const char* const* instantiations; /**< Template kernels, such as "scale<float>". */
    const gx_header* headers;
    uint32_t option_count;
    uint32_t define_count;
    uint32_t include_folder_count;
    uint32_t instantiation_count;
    uint32_t header_count;
    uint32_t reserved;
} gx_compile_options;

typedef struct gx_link_input {
    uint32_t kind; /**< A GX_INPUT_ value. */
    uint32_t reserved;
    const char* name;
    const void* data;
    uint64_t bytes;
} gx_link_input;

typedef struct gx_module_info {
    uint32_t struct_size;
    uint32_t is_from_cache;
    const char* log; /**< The warnings of the compiler and the linker. */
    const gx_signature* const* kernels;
    uint32_t kernel_count;
    uint32_t reserved;
    const gx_variable* const* variables; /**< Since ABI 2, as are those below. */
    /** For a program that gx_program_build made: each path at which a header was looked for,
     *  whether or not one is there. Only a change to these or to the source changes the program. */
    const char* const* header_paths;
    uint32_t variable_count;
    uint32_t header_path_count;
} gx_module_info;

/** Compiles for the context's device, or takes the result from the disk cache. GX_ERROR_COMPILE
 *  carries the compiler's messages. As every load does, it may wait in the driver for running
 *  kernels. */
GX_API(1) gx_status gx_module_compile(gx_context context, const char* source,
                                      const gx_compile_options* options, gx_module* out);
/** The same for a file, whose folder is searched for headers. GX_ERROR_IO if it cannot be read. */
GX_API(1) gx_status gx_module_compile_file(gx_context context, const char* path,
                                           const gx_compile_options* options, gx_module* out);
/** As gx_module_compile, for source in any encoding that a file may have, such as a resource's. */
GX_API(2) gx_status gx_module_compile_bytes(gx_context context, const void* data, uint64_t bytes,
                                            const gx_compile_options* options, gx_module* out);
/** Loads PTX, a cubin, a fatbin or a .gxm file, with no need of NVRTC. */
GX_API(1) gx_status gx_module_load(gx_context context, const void* image, uint64_t bytes,
                                   gx_module* out);
/** The same for a file. GX_ERROR_IO if it cannot be read. */
GX_API(1) gx_status gx_module_load_file(gx_context context, const char* path, gx_module* out);
/** Links the inputs into one module. `options` are for those that are source. */
GX_API(1) gx_status gx_module_link(gx_context context, const gx_link_input* inputs, uint32_t count,
                                   const gx_compile_options* options, gx_module* out);
/** Gives the log and the kernels' signatures, which live as long as the handle. */
GX_API(1) gx_status gx_module_get_info(gx_module module, gx_module_info* out);
/** Takes a plain C++ name, "name(int*)" for an overload, "name<float>" or a mangled symbol. */
GX_API(1) gx_status gx_module_get_kernel(gx_module module, const char* name, gx_kernel* out);
/** Finds a __device__ or __constant__ variable. */
GX_API(1) gx_status gx_module_get_symbol(gx_module module, const char* name, gx_device_ptr* address,
                                         uint64_t* bytes);
/** `bytes` must be the variable's size. For a part of it, copy to its address. */
GX_API(1) gx_status gx_module_write_symbol(gx_module module, const char* name, const void* from,
                                           uint64_t bytes);
/** The same, the other way. It waits for the earlier plain calls. */
GX_API(1) gx_status gx_module_read_symbol(gx_module module, const char* name, void* to,
                                          uint64_t bytes);
/** Its kernels keep it loaded. The last release does not wait: if the device is busy, a thread of
 *  gx's own unloads the module after the queued work. */
GX_API(1) gx_status gx_module_release(gx_module module);

/** Compiles a file with no device: to PTX, and to a cubin for each architecture (90 for sm_90). */
GX_API(1) gx_status gx_program_build(const char* path, const gx_compile_options* options,
                                     const uint32_t* architectures, uint32_t count,
                                     gx_program* out);
/** Reads a file that gx_module_load_file would take, with no device. */
GX_API(1) gx_status gx_program_open(const char* path, gx_program* out);
/** As gx_module_get_info. */
GX_API(1) gx_status gx_program_get_info(gx_program program, gx_module_info* out);
/** Gives the bytes of the program's .gxm file. */
GX_API(1) gx_status gx_program_get_image(gx_program program, const void** image, uint64_t* bytes);
/** Its image and signatures end with it. */
GX_API(1) gx_status gx_program_release(gx_program program);
