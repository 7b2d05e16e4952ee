/* Textures and surfaces. Part of gx/gx.h, which is the header to include. */

#define GX_ADDRESS_CLAMP 0
#define GX_ADDRESS_WRAP 1   /**< As in CUDA, it clamps unless coordinates are normalised. */
#define GX_ADDRESS_MIRROR 2 /**< Likewise. */
#define GX_ADDRESS_BORDER 3

#define GX_TEXTURE_LINEAR_FILTER 1 /**< Integer texels need GX_TEXTURE_NORMALIZED_READ for it. */
#define GX_TEXTURE_NORMALIZED_COORDINATES 2
#define GX_TEXTURE_NORMALIZED_READ 4 /**< 8 and 16-bit integers read as floats up to 1. */
#define GX_TEXTURE_BLEND_LEVELS 8    /**< Blends a mipmap's two nearest levels, as floats. */

#define GX_ARRAY_LAYERED 1 /**< `depth` counts layers, each of which is 1D or 2D. */
#define GX_ARRAY_CUBE 2    /**< `depth` counts square faces: 6, or 6 for each layer. */

/** The texels of an array, or of the memory under a texture. */
typedef struct gx_texel_shape {
    uint32_t struct_size;
    gx_type type;      /**< An 8, 16 or 32-bit integer, half or float. */
    uint32_t channels; /**< 1, 2 or 4. */
    uint32_t reserved;
    uint64_t width;
    uint64_t height; /**< 0 for 1D. */
    uint64_t depth;  /**< 0 for 1D and 2D. Layers and faces are a copy's slices. */
    uint32_t flags;  /**< GX_ARRAY_ values. */
    uint32_t levels; /**< Over 1 for a mipmap. More than the size allows gives all that it does. */
} gx_texel_shape;

typedef struct gx_sampler {
    uint32_t struct_size;
    uint32_t flags;            /**< GX_TEXTURE_ values. */
    uint32_t address_modes[3]; /**< GX_ADDRESS_ values. */
    float border_color[4];
    float level_bias; /**< Added to each fetch's level of detail. */
    float min_level;
    float max_level; /**< 0 means the last. */
} gx_sampler;

/** Makes a CUDA array, which gx_copy_region fills and reads. A cube's faces are in the order +x,
 * -x, +y, -y, +z, -z. Copies and surfaces reach level 0 of a mipmap, and textures all its levels.
 */
GX_API(1) gx_status gx_array_create(gx_context context, const gx_texel_shape* shape, gx_array* out);
/** Gives the shape that it was made with, or that OpenGL's texture has. */
GX_API(1) gx_status gx_array_get_shape(gx_array array, gx_texel_shape* out);
/** Gives one level of a mipmap, counted from 0, as an array that keeps the whole alive. Each level
 * is half the size of the one before, rounded down, with the same layers and faces. */
GX_API(2) gx_status gx_array_get_level(gx_array array, uint32_t level, gx_array* out);
/** Its textures and surfaces keep it alive. It then goes as a module does, with no wait. */
GX_API(1) gx_status gx_array_release(gx_array array);
/** Makes a texture that reads the array, and keeps it alive. A NULL sampler is the default one. */
GX_API(1) gx_status gx_texture_create(gx_array array, const gx_sampler* sampler, gx_texture* out);
/** Makes a texture over device memory, which it keeps alive: 1D for tex1Dfetch, or 2D with rows
 *  `pitch` bytes apart. */
GX_API(1) gx_status gx_texture_create_over(gx_context context, gx_device_ptr address,
                                           uint64_t pitch, const gx_texel_shape* shape,
                                           const gx_sampler* sampler, gx_texture* out);
/** Gives the cudaTextureObject_t, for gx_launch. */
GX_API(1) gx_status gx_texture_get_native(gx_texture texture, uint64_t* out);
/** It goes as a module does, with no wait: queued launches may still read it. */
GX_API(1) gx_status gx_texture_release(gx_texture texture);
/** Makes a surface that reads and writes the array, and keeps it alive. */
GX_API(1) gx_status gx_surface_create(gx_array array, gx_surface* out);
/** Gives the cudaSurfaceObject_t, for gx_launch. */
GX_API(1) gx_status gx_surface_get_native(gx_surface surface, uint64_t* out);
/** As gx_texture_release. */
GX_API(1) gx_status gx_surface_release(gx_surface surface);

/** Binds a texture to a reference such as `texture<float, 2> image;`, for the launches that follow.
 *  The module keeps it alive until another takes its place, and that waits for work that may use
 *  it. Gives GX_ERROR_NOT_FOUND for an unknown name, and GX_ERROR_MISMATCH unless the texture has
 *  the reference's shape, channels and kind of number. A launch of a kernel that uses an unbound
 *  reference gives GX_ERROR_STATE. */
GX_API(2) gx_status gx_module_bind_texture(gx_module module, const char* name, gx_texture texture);
/** The same for a reference such as `surface<void, 2> canvas;`. */
GX_API(2) gx_status gx_module_bind_surface(gx_module module, const char* name, gx_surface surface);
