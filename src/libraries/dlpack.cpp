#include "libraries/dlpack.hpp"

#include "algorithms/elements.hpp"
#include "base/arithmetic.hpp"
#include "core/device/address_check.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/release_thread.hpp"
#include "core/streams/stream.hpp"
#include "libraries/dlpack_abi.hpp"
#include "platform/host_process.hpp"

namespace gx::libraries {
namespace {

bool is_on_host(const core::Context& context) {
    return context.api().run_on_host != nullptr;
}

dl::DataType dlpack_type(const core::View& view) {
    using reflect::Number;
    const Number number = algorithms::sole_number_of(view.type());
    const auto bits = static_cast<std::uint8_t>(8 * view.element_size());
    if (number >= Number::float32 && view.element_size() == 2 * transfer::size_of(number)) {
        return {dl::Code::complex, bits};
    }
    if (number == Number::none || view.element_size() != transfer::size_of(number)) {
        fail(Status::mismatch, "DLPack has no type for ", view.type_name(),
             ". View the buffer as numbers.");
    }
    if (view.type() == GX_TYPE_BOOL) {
        return {dl::Code::truth, bits};
    }
    if (transfer::is_float(number)) {
        return {number == Number::bfloat16 ? dl::Code::bfloat : dl::Code::real, bits};
    }
    return {algorithms::is_signed_integer(number) ? dl::Code::integer : dl::Code::natural, bits};
}

std::string type_text(dl::DataType type) {
    constexpr std::array names = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
    const auto code = static_cast<std::size_t>(type.code);
    return concat(code < names.size() ? names.at(code) : "an unknown type of ", unsigned{type.bits},
                  type.lanes != 1 ? concat(" x ", type.lanes) : "");
}

/// What an exported tensor keeps, until its deleter is called.
class Export {
public:
    Export(const core::Buffer& buffer, CUstream consumer)
        : context_(buffer.context), consumer_(consumer) {
        core::Context& context = buffer.require_context("The buffer to export");
        const gx_buffer& raw = buffer.view.raw();
        const std::uint64_t size = buffer.view.element_size();
        if (buffer.array || raw.row_pitch % size != 0) {
            fail(Status::argument, "DLPack cannot describe a CUDA array, or rows that are not a ",
                 "whole number of elements apart. Copy the elements into a plain buffer.");
        }
        const auto stride = static_cast<std::int64_t>(raw.row_pitch / size);
        strides_ = {stride * static_cast<std::int64_t>(raw.rows_per_slice), stride, 1};
        std::ranges::reverse_copy(raw.shape, shape_.begin());
        const dl::Tensor tensor{.data = raw.address,
                                .device_type = is_on_host(context) ? dl::DeviceType::cpu
                                                                   : dl::DeviceType::cuda,
                                .device_id = is_on_host(context) ? 0 : context.driver().ordinal(),
                                .rank = static_cast<std::int32_t>(raw.rank),
                                .type = dlpack_type(buffer.view),
                                .shape = &shape_.at(shape_.size() - raw.rank),
                                .strides = &strides_.at(strides_.size() - raw.rank),
                                .byte_offset = 0};
        versioned = {.major = 1, .manager = this, .deleter = end<dl::Versioned>, .tensor = tensor};
        unversioned = {.tensor = tensor, .manager = this, .deleter = end<dl::Unversioned>};
        if (raw.length != 0) {
            core::require_range(context.device(), raw.address, buffer.view.bytes(), uses_,
                                "The buffer to export");
            make_ready();
            lent_ = raw.address;
            context.device().addresses().begin_loan(lent_);
        }
    }

    ~Export() { context_->device().addresses().end_loan(lent_); }

    Export(const Export&) = delete;
    Export& operator=(const Export&) = delete;

    dl::Versioned versioned{};
    dl::Unversioned unversioned{};

private:
    /// Makes the consumer's stream wait for all the work that may use the memory.
    void make_ready() const {
        core::QueuedWork& work = *context_->device().work();
        core::Fence earlier;
        if (uses_.is_empty()) {
            work.add_all_to(earlier);
        }
        uses_.for_each([&](const auto& resource) {
            const core::Fence uses = work.work_that_may_use(*resource);
            for (const core::Fence::Point& point : uses.points()) {
                earlier.add(*point.timeline, point.ticket);
            }
        });
        if (is_on_host(*context_)) {
            earlier.wait();
            return context_->queue().synchronize();
        }
        const core::Stream consumer(context_, consumer_);
        for (const core::Fence::Point& point : earlier.points()) {
            consumer.work_target().queue.wait_for(*point.timeline);
        }
    }

    /// A consumer calls this with its kernels still queued, so they count as a use of the memory.
    template <class Managed>
    static void end(Managed* managed) noexcept {
        if (platform::has_lost_threads()) {
            return;
        }
        const std::unique_ptr<Export> self(static_cast<Export*>(managed->manager));
        attempt([&] {
            if (!is_on_host(*self->context_)) {
                const core::Stream consumer(self->context_, self->consumer_);
                const core::Submission last_use(consumer.work_target().queue, self->uses_);
            }
        });
    }

    std::shared_ptr<core::Context> context_;
    CUstream consumer_;
    CUdeviceptr lent_ = 0;
    core::KeepAlive uses_;
    std::array<std::int64_t, 3> shape_{};
    std::array<std::int64_t, 3> strides_{};
};

const dl::Tensor& tensor_in(void* managed, bool is_versioned) {
    if (!is_versioned) {
        return static_cast<dl::Unversioned*>(managed)->tensor;
    }
    const auto& versioned = *static_cast<dl::Versioned*>(managed);
    if (versioned.major != 1) {
        fail(Status::unsupported, "The tensor is of DLPack ", versioned.major,
             ", and gx reads version 1. If it has no version, say that it is unversioned.");
    }
    if ((versioned.flags & dl::Versioned::read_only) != 0) {
        fail(Status::argument, "The tensor is read-only, which a buffer cannot be. Copy it first.");
    }
    return versioned.tensor;
}

void require_reachable(const core::Context& context, const dl::Tensor& tensor) {
    using enum dl::DeviceType;
    const bool is_on_this_gpu =
        tensor.device_type == cuda_host || tensor.device_type == cuda_managed ||
        (tensor.device_type == cuda && tensor.device_id == context.driver().ordinal());
    if (is_on_host(context) ? tensor.device_type != cpu : !is_on_this_gpu) {
        fail(Status::argument, "The tensor is on number ", tensor.device_id,
             " of DLPack's device type ", static_cast<int>(tensor.device_type), ", and not on ",
             context.driver().id(), ". Move it there first.");
    }
}

/// Axes beyond the third join the depth.
core::View layout_of(const dl::Tensor& tensor, gx_type type) {
    if (tensor.rank < 0 || (tensor.rank > 0 && tensor.shape == nullptr)) {
        fail(Status::argument, "The tensor's rank is ", tensor.rank, ", and it has no such shape.");
    }
    const std::span shape(tensor.shape, tensor.rank);
    gx_buffer buffer = core::View::of(type, 1).raw();
    std::array<std::uint64_t, 3> steps{}; // In elements. Those of an axis of one do not matter.
    std::uint64_t reach = 1;              // The least step that the next axis may have.
    bool fits = true;
    for (std::size_t inner = 0; inner < shape.size(); ++inner) {
        const std::size_t index = shape.size() - 1 - inner;
        const std::size_t axis = std::min<std::size_t>(inner, 2);
        const auto length = static_cast<std::uint64_t>(shape[index]);
        const bool has_step = tensor.strides != nullptr && length > 1;
        const std::int64_t step =
            has_step ? tensor.strides[index] : static_cast<std::int64_t>(reach);
        const bool may_have_gaps = axis != 0 && buffer.shape[axis] == 1;
        fits = fits &&
               (may_have_gaps ? std::cmp_greater_equal(step, reach) : std::cmp_equal(step, reach));
        steps.at(axis) = buffer.shape[axis] == 1 ? step : steps.at(axis);
        buffer.shape[axis] = multiply_sizes(buffer.shape[axis], length);
        reach = fits ? multiply_sizes(step, length) : 0;
    }
    buffer.length = core::Shape{buffer.shape[0], buffer.shape[1], buffer.shape[2]}.count();
    buffer.rank = std::min(tensor.rank, 3);
    buffer.row_pitch = buffer.rows_per_slice = 0;
    if (buffer.length == 0 || buffer.rank < 2) {
        steps = {};
    } else if (buffer.shape[1] == 1 && buffer.rank == 3) {
        steps[1] = steps[2];
    }
    if (buffer.length != 0 && (!fits || (steps[1] != 0 && steps[2] % steps[1] != 0))) {
        fail(Status::argument, "The tensor has the shape (", join(shape, ", "),
             ") and the strides (", join(std::span(tensor.strides, shape.size()), ", "),
             "). A buffer may have gaps between ",
             "its rows and whole rows between its slices, and no others. Make it contiguous.");
    }
    if (steps[1] != 0) {
        buffer.row_pitch = core::View::of(type, steps[1]).bytes();
        buffer.rows_per_slice = steps[2] / steps[1];
    }
    return core::View(buffer).at(nullptr, add_sizes(tensor.data, tensor.byte_offset));
}

template <class Managed>
void call_deleter(void* managed) {
    if (auto* const typed = static_cast<Managed*>(managed); typed->deleter != nullptr) {
        typed->deleter(typed);
    }
}

} // namespace

void* export_tensor(const core::Buffer& buffer, CUstream consumer, bool is_versioned) {
    auto* const made = new Export(buffer, consumer);
    return is_versioned ? static_cast<void*>(&made->versioned) : &made->unversioned;
}

/// A deleter may drop the last hold on the very device whose queue it waited in. So one that had to
/// wait is called from the release thread.
class Tensor::Deleter {
public:
    Deleter(void* managed, bool is_versioned)
        : call_(core::release_thread().prepare([=] {
              (is_versioned ? call_deleter<dl::Versioned> : call_deleter<dl::Unversioned>)(managed);
          })) {}

    ~Deleter() {
        if (is_owed) {
            core::release_thread().post(std::move(call_));
        }
    }

    Deleter(const Deleter&) = delete;
    Deleter& operator=(const Deleter&) = delete;

    void call_now() {
        if (std::exchange(is_owed, false)) {
            call_.front()();
        }
    }

    bool is_owed = false;

private:
    platform::TaskThread::Prepared call_;
};

Tensor::Tensor(std::shared_ptr<core::Context> context, void* managed, bool is_versioned,
               gx_type type, CUstream producer)
    : context_(std::move(context)), view_(core::View::of(type, 0)) {
    const dl::Tensor& tensor = tensor_in(managed, is_versioned);
    require_reachable(*context_, tensor);
    if (tensor.type != dlpack_type(view_)) {
        fail(Status::mismatch, "The tensor holds ", type_text(tensor.type), ", and not ",
             view_.type_name(), '.');
    }
    view_ = layout_of(tensor, type);

    // The CPU device reaches only the memory that it has been told of.
    core::KeepAlive checked;
    core::Device& device = context_->device();
    const CUdeviceptr address = view_.raw().address;
    if (is_on_host(*context_) &&
        !core::admit_range(device, address, view_.bytes(), checked).empty()) {
        registration_ =
            core::HostMemory::enrol(context_, reinterpret_cast<void*>(address), view_.bytes());
    }
    if (view_.length() != 0) {
        core::require_range(device, address, view_.bytes(), checked, "The tensor");
    }
    if (!is_on_host(*context_)) {
        const core::Stream ready(context_, producer);
        context_->queue().wait_for(ready.work_target().queue.timeline());
    }

    deleter_ = std::make_shared<Deleter>(managed, is_versioned);
}

void Tensor::take_over() noexcept {
    deleter_->is_owed = true;
}

Tensor::~Tensor() {
    registration_.reset();
    context_->device().releases().release(deleter_);
    if (deleter_.use_count() == 1) {
        deleter_->call_now();
    }
}

} // namespace gx::libraries
