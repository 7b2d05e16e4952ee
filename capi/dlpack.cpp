#include "buffers.hpp"

#include "libraries/dlpack.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_dlpack_export(const gx_buffer* buffer, void* native, uint32_t flags, void** managed) {
    return answer(managed, [&] {
        require_flags(flags, GX_DLPACK_UNVERSIONED);
        return libraries::export_tensor(read_buffer(buffer), static_cast<CUstream>(native),
                                        flags != GX_DLPACK_UNVERSIONED);
    });
}

gx_status gx_dlpack_import(gx_context context, void* managed, gx_type type, void* native,
                           uint32_t flags, gx_tensor* out) {
    std::shared_ptr<libraries::Tensor> tensor;
    const gx_status status = create(out, [&] {
        require_flags(flags, GX_DLPACK_UNVERSIONED);
        return tensor = std::make_shared<libraries::Tensor>(
                   object(context), required(managed, "managed"), flags != GX_DLPACK_UNVERSIONED,
                   type, static_cast<CUstream>(native));
    });
    if (status == GX_OK) {
        tensor->take_over();
    }
    return status;
}

gx_status gx_tensor_get_buffer(gx_tensor tensor, gx_context context, gx_buffer* out) {
    return answer_struct(out, [&] {
        const auto found = object(tensor);
        object(context)->require_same_device(found->context(), "The tensor");
        return found->view().at(context, found->view().raw().address).raw();
    });
}

gx_status gx_tensor_release(gx_tensor tensor) {
    return release(tensor);
}
