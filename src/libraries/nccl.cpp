#include "libraries/nccl.hpp"

#include "libraries/optional_library.hpp"
#include "platform/toolkit_layout.hpp"

#include <algorithm>

namespace gx::libraries {

const Nccl& Nccl::get() {
    static const Nccl loaded = [] {
        const OptionalLibrary library(
            {"NCCL", "GX_NCCL", {platform::versioned_file_name("nccl", 2)}}, {});
        Nccl nccl{};
        library.find(nccl.describe, "ncclGetErrorString");
        library.find(nccl.last_error, "ncclGetLastError");
        library.find(nccl.make_id, "ncclGetUniqueId");
        library.find(nccl.init, "ncclCommInitRankConfig");
        library.find(nccl.get_state, "ncclCommGetAsyncError");
        library.find(nccl.abort, "ncclCommAbort");
        library.find(nccl.group_start, "ncclGroupStart");
        library.find(nccl.group_end, "ncclGroupEnd");
        library.find(nccl.all_reduce, "ncclAllReduce");
        library.find(nccl.broadcast, "ncclBroadcast");
        library.find(nccl.all_gather, "ncclAllGather");
        library.find(nccl.send, "ncclSend");
        library.find(nccl.receive, "ncclRecv");
        return nccl;
    }();
    return loaded;
}

int Nccl::data_type(reflect::Number number) {
    using enum reflect::Number;
    constexpr std::array in_order = {int8,   uint8,   int32,   uint32,  int64,
                                     uint64, float16, float32, float64, bfloat16};
    const auto* const found = std::ranges::find(in_order, number);
    return found != in_order.end() ? static_cast<int>(found - in_order.begin()) : -1;
}

} // namespace gx::libraries
