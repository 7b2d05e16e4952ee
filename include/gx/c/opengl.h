/* OpenGL. Part of gx/gx.h, which is the header to include. */

/* Call these with the OpenGL context current. */

#define GX_GL_READ_WRITE 0
#define GX_GL_READ_ONLY 1
#define GX_GL_WRITE_DISCARD 2 /**< Kernels overwrite all of it. */

/** `access` is a GX_GL_ value. */
GX_API(1) gx_status gx_gl_register_buffer(gx_context context, uint32_t buffer, uint32_t access,
                                          gx_gl_resource* out);
/** `target` is OpenGL's, such as GL_TEXTURE_2D. */
GX_API(1) gx_status gx_gl_register_texture(gx_context context, uint32_t texture, uint32_t target,
                                           uint32_t access, gx_gl_resource* out);
/** The address is valid until gx_gl_unmap, and may differ each time. */
GX_API(1) gx_status gx_gl_map_buffer(gx_gl_resource resource, gx_device_ptr* address,
                                     uint64_t* bytes);
/** The array is usable until gx_gl_unmap, and must be released. */
GX_API(1) gx_status gx_gl_map_texture(gx_gl_resource resource, gx_array* out);
/** OpenGL's later work comes after all that is queued on the context's streams. */
GX_API(1) gx_status gx_gl_unmap(gx_gl_resource resource);
/** Unmaps it if need be, and ends the sharing. The OpenGL object remains. */
GX_API(1) gx_status gx_gl_release(gx_gl_resource resource);
