/* Sharing memory with PyTorch, CuPy and others, through DLPack. Part of gx/gx.h, which is the
 * header to include.
 *
 * A `managed` tensor is a DLManagedTensorVersioned*. A `native` stream is the other library's
 * CUstream, where NULL is CUDA's default one. The CPU device ignores it, and shares CPU tensors. */

#define GX_DLPACK_UNVERSIONED 1 /**< The tensor is a DLManagedTensor*, from before DLPack 1. */

/** Gives a tensor of the buffer's memory, which gx_free leaves alone until the tensor's deleter has
 *  been called, and the work then on `native` has ended. Later work on that stream follows all of
 *  gx's on the buffer so far. The stream must outlive the tensor. On the CPU device, this waits. */
GX_API(2) gx_status gx_dlpack_export(const gx_buffer* buffer, void* native, uint32_t flags,
                                     void** managed);
/** Takes over a tensor of `type`, unless there is an error. gx's later work follows what `native`
 *  has been given so far. Strides that a buffer cannot have are GX_ERROR_ARGUMENT. */
GX_API(2) gx_status gx_dlpack_import(gx_context context, void* managed, gx_type type, void* native,
                                     uint32_t flags, gx_tensor* out);
/** Describes the tensor's memory, for use until its release. `context` must be on its device. */
GX_API(2) gx_status gx_tensor_get_buffer(gx_tensor tensor, gx_context context, gx_buffer* out);
/** Calls the tensor's deleter once the work queued so far has ended, perhaps on gx's own thread. */
GX_API(2) gx_status gx_tensor_release(gx_tensor tensor);
