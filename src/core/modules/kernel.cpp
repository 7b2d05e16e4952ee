#include "core/modules/kernel.hpp"

#include "core/modules/limits.hpp"

#include <bit>

namespace gx::core {

Kernel::Kernel(std::shared_ptr<Module> module, const std::string& name)
    : module_(std::move(module)), context_(*module_->context()), catalog_(module_->catalog()) {
    const driver::Current current(context_.driver());
    find(name);
    references_ = References::used_by(*signature_, catalog_->signatures());

    const std::uint32_t static_shared = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    const std::uint32_t all_shared = context_.device().info().max_shared_bytes;
    info_ = {.max_threads_per_block = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
             .registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
             .local_bytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
             .static_shared_bytes = static_shared,
             .max_dynamic_shared_bytes = all_shared - std::min(static_shared, all_shared),
             .signature = catalog_->view_of(*signature_)};
    allowed_shared_bytes_ = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    has_clusters_ = context_.driver().attribute(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) != 0;
    if (has_clusters_) {
        cluster_ = {attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
                    attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
                    attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
    }
    may_lose_lines_ = signature_->limit_use.prints_in_each_thread;
    suspect_limits(context_, *signature_);
    reach_ = Reach(*signature_, module_->may_have_variables());

    for (std::uint32_t index = 0; index < signature_->parameters.size(); ++index) {
        transfer::for_each_pointer(
            *signature_->parameters[index].type,
            [&](const reflect::Type& type, std::uint64_t offset, bool is_unsure) {
                pointers_.push_back({index, offset, &type, is_unsure});
            });
    }
}

void Kernel::find(const std::string& name) {
    const driver::Api& api = context_.api();
    const auto& listed = catalog_->signatures().kernels;
    if (module_->hides_kernels() &&
        std::ranges::count(listed, name, &reflect::Signature::symbol) == 0 &&
        api.ModuleGetFunction(&native_, module_->native(), name.c_str()) == CUDA_SUCCESS) {
        reflect::Signatures alone;
        alone.kernels.push_back({.symbol = name, .name = reflect::plain_name(name)});
        catalog_ = std::make_shared<Catalog>(std::move(alone));
    }
    signature_ = &catalog_->find_kernel(name);
    context_.driver().check(
        api.ModuleGetFunction(&native_, module_->native(), signature_->symbol.c_str()),
        "load the kernel '", name, "'");
}

std::uint32_t Kernel::attribute(CUfunction_attribute which) const {
    int value = 0;
    context_.driver().check(context_.api().FuncGetAttribute(&value, which, native_),
                            "read the attributes of '", signature_->name, "'");
    return static_cast<std::uint32_t>(value);
}

std::uint32_t Kernel::suggest_block(std::uint32_t shared_bytes, int most_threads) {
    allow_shared(shared_bytes);
    const driver::Current current(context_.driver());
    int blocks = 0;
    int threads = 0;
    context_.driver().check(context_.api().OccupancyMaxPotentialBlockSize(
                                &blocks, &threads, native_, nullptr, shared_bytes, most_threads),
                            "choose a block size for '", signature_->name, "'");
    return static_cast<std::uint32_t>(std::max(threads, 1));
}

std::uint32_t Kernel::default_block(std::uint32_t shared_bytes) {
    // Larger blocks reach the same occupancy, and leave more of the device idle at the grid's end.
    constexpr int most_threads = 256;
    std::uint64_t last = last_default_block_.load(std::memory_order_relaxed);
    if (last == 0 || last >> 32 != shared_bytes) {
        last = std::uint64_t{shared_bytes} << 32 |
               std::bit_floor(suggest_block(shared_bytes, most_threads));
        last_default_block_ = last;
    }
    return static_cast<std::uint32_t>(last);
}

std::uint32_t Kernel::occupancy(std::uint32_t threads, std::uint32_t shared_bytes) {
    if (threads == 0 || threads > info_.max_threads_per_block) {
        fail(Status::argument, "A block of '", signature_->name, "' has from 1 to ",
             info_.max_threads_per_block, " threads, not ", threads, ".");
    }
    allow_shared(shared_bytes);
    const driver::Current current(context_.driver());
    int blocks = 0;
    context_.driver().check(context_.api().OccupancyMaxActiveBlocksPerMultiprocessor(
                                &blocks, native_, static_cast<int>(threads), shared_bytes),
                            "work out the occupancy of '", signature_->name, "'");
    return static_cast<std::uint32_t>(blocks);
}

void Kernel::allow_clusters(std::uint64_t blocks) {
    constexpr std::uint64_t most_portable_blocks = 8;
    if (!has_clusters_) {
        fail(Status::unsupported, reflect::to_string(*signature_), ": ", context_.driver().id(),
             " has no clusters, which need compute capability 9.0 or later.");
    }
    if (blocks > most_portable_blocks && !allows_large_clusters_) {
        const driver::Current current(context_.driver());
        context_.driver().check(
            context_.api().FuncSetAttribute(native_,
                                            CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
            "allow '", signature_->name, "' clusters of ", blocks, " blocks");
        allows_large_clusters_ = true;
    }
}

void Kernel::count_lines(const std::array<std::uint32_t, 3>& grid, std::uint64_t block_size) {
    // The threads of the last block may be past the end of the work.
    const double blocks = static_cast<double>(grid[0]) * grid[1] * grid[2];
    if (warn_of_lost_lines(context_, *signature_, (blocks - 1) * static_cast<double>(block_size))) {
        may_lose_lines_ = false;
    }
}

void Kernel::raise_shared_limit(std::uint32_t bytes) {
    const std::uint32_t most = info_.max_dynamic_shared_bytes;
    if (bytes > most) {
        fail(Status::argument, reflect::to_string(*signature_), ": ", bytes,
             " bytes of dynamic shared memory is past the limit of ", most, " for this kernel on ",
             context_.driver().id(), ". Use smaller tiles.");
    }
    // Asking for all of it costs nothing, and cannot undo another thread's request.
    const driver::Current current(context_.driver());
    context_.driver().check(
        context_.api().FuncSetAttribute(native_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        static_cast<int>(most)),
        "allow '", signature_->name, "' more shared memory");
    allowed_shared_bytes_.store(most, std::memory_order_release);
}

} // namespace gx::core
