#pragma once

#include "gx/cpp/modules.hpp"
#include "gx/cpp/opengl.hpp"

#include <functional>
#include <optional>

#include <chrono>

namespace gx {

/// What a device sets aside for its kernels.
enum class Limit : std::uint32_t {
    stack = GX_LIMIT_STACK,          ///< For each thread's recursion and alloca.
    heap = GX_LIMIT_HEAP,            ///< For malloc and new.
    printf_buffer = GX_LIMIT_PRINTF, ///< For the lines printed until the host next waits.
};

/// What the CPU device can look for in kernels. Join them with |, and take one away with & ~.
enum class CpuChecks : std::uint32_t {
    none = 0,
    races = GX_CPU_CHECK_RACES,                       ///< In shared and global memory.
    warp_synchronous = GX_CPU_CHECK_WARP_SYNCHRONOUS, ///< Races within a warp on volatile memory.
    unset = GX_CPU_CHECK_UNSET,                       ///< Uses of memory that was never written.
    streams = GX_CPU_CHECK_STREAMS,   ///< Work on the same bytes that nothing orders.
    overruns = GX_CPU_CHECK_OVERRUNS, ///< Past a slice, or an array of a run or a mirror.
    barriers = GX_CPU_CHECK_BARRIERS, ///< Misused barriers and warp masks.
    all = GX_CPU_CHECK_ALL,
};

constexpr CpuChecks operator|(CpuChecks a, CpuChecks b) noexcept {
    return CpuChecks{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}

constexpr CpuChecks operator&(CpuChecks a, CpuChecks b) noexcept {
    return CpuChecks{static_cast<std::uint32_t>(a) & static_cast<std::uint32_t>(b)};
}

constexpr CpuChecks operator~(CpuChecks checks) noexcept {
    return CpuChecks{GX_CPU_CHECK_ALL & ~static_cast<std::uint32_t>(checks)};
}

/// A device, opened. Everything else is made from it, and may outlive it.
class Context {
public:
    /// The device that GX_DEVICE names, else the first GPU.
    Context() : Context(static_cast<const char*>(nullptr)) {}

    /// "cuda:N", "cpu", "cpu:N", "any", or "cpu:new" for a CPU device of its own.
    explicit Context(const std::string& device) : Context(device.c_str()) {}
    explicit Context(const char* device) : shared_(open(device), gx_context_release) {}

    Context(Context&&) noexcept = default;
    Context& operator=(Context&&) noexcept = default;

    gx_context handle() const noexcept { return shared_.get(); }

    gx_device_info info() const { return ask<gx_device_info>(gx_context_get_info); }
    gx_memory_info memory() const { return ask<gx_memory_info>(gx_context_get_memory); }
    std::int32_t attribute(std::int32_t which) const {
        return ask<std::int32_t>(gx_context_get_attribute, which);
    }

    /// In bytes. A device's contexts share its limits.
    std::uint64_t limit(Limit which) const {
        return ask<std::uint64_t>(gx_context_get_limit, static_cast<std::uint32_t>(which));
    }

    /// Set the heap and the printf buffer before the first kernel that uses them.
    void set_limit(Limit which, std::uint64_t bytes) const {
        check(gx_context_set_limit(handle(), static_cast<std::uint32_t>(which), bytes));
    }

    /// Waits for all of the context's streams.
    void synchronize() const { check(gx_synchronize(handle())); }
    void set_checks(bool enabled) const { check(gx_context_set_checks(handle(), enabled ? 1 : 0)); }

    /// The fault that has ended the device's use, if one has. It does not wait.
    std::optional<Error> fault() const {
        const gx_status status = gx_context_check_fault(handle());
        if (status == GX_ERROR_FAULT) {
            return Error(status, gx_last_error(), gx_last_driver_error());
        }
        check(status);
        return std::nullopt;
    }

    /// Calls `handler` once, on gx's own thread, when a call has met a fault. It must not throw.
    void on_fault(std::function<void(const Error&)> handler) const {
        using Handler = decltype(handler);
        const auto relay = [](void* data, gx_status status, const char* message) noexcept {
            const std::unique_ptr<Handler> owned(static_cast<Handler*>(data));
            if (status != GX_OK && *owned) {
                (*owned)(Error(status, message));
            }
        };
        auto kept = std::make_unique<Handler>(std::move(handler));
        check(gx_context_notify_fault(handle(), relay, kept.get()));
        std::ignore = kept.release();
    }

    // A CPU device's contexts share these two. A GPU has neither, and ignores what is set.

    CpuChecks cpu_checks() const {
        return CpuChecks{ask<std::uint32_t>(gx_context_get_cpu_checks)};
    }

    /// They hold for the work and the memory that follow. A finding is a fault.
    void set_cpu_checks(CpuChecks checks) const {
        check(gx_context_set_cpu_checks(handle(), static_cast<std::uint32_t>(checks)));
    }

    /// How long a launch may run before it is a fault. Zero is no limit.
    std::chrono::milliseconds cpu_timeout() const {
        return std::chrono::milliseconds(ask<std::uint32_t>(gx_context_get_cpu_timeout));
    }

    void set_cpu_timeout(std::chrono::duration<std::uint32_t, std::milli> timeout) const {
        check(gx_context_set_cpu_timeout(handle(), timeout.count()));
    }

    // Code

    Module compile(const std::string& source, const CompileOptions& options = {}) const {
        return module_from(gx_module_compile, source.c_str(), detail::RawOptions(options).get());
    }

    Module compile_file(const std::filesystem::path& file,
                        const CompileOptions& options = {}) const {
        return module_from(gx_module_compile_file, detail::utf8(file).c_str(),
                           detail::RawOptions(options).get());
    }

    /// Source in any encoding that a file may have.
    Module compile_bytes(std::span<const std::byte> source,
                         const CompileOptions& options = {}) const {
        return module_from(gx_module_compile_bytes, source.data(), source.size(),
                           detail::RawOptions(options).get());
    }

    /// These compile on a new thread. If the result goes first, so does the module when it comes.
    Pending<Module> compile_async(std::string_view source,
                                  const CompileOptions& options = {}) const {
        // An empty view may have no address.
        return pending_module(gx_module_compile_async, source.empty() ? "" : source.data(),
                              source.size(), detail::RawOptions(options).get());
    }

    Pending<Module> compile_file_async(const std::filesystem::path& file,
                                       const CompileOptions& options = {}) const {
        return pending_module(gx_module_compile_file_async, detail::utf8(file).c_str(),
                              detail::RawOptions(options).get());
    }

    /// PTX, a cubin, a fatbin or a .gxm file.
    Module load(std::span<const std::byte> image) const {
        return module_from(gx_module_load, image.data(), image.size());
    }

    Module load(std::string_view image) const { return load(std::as_bytes(std::span(image))); }

    Module load_file(const std::filesystem::path& file) const {
        return module_from(gx_module_load_file, detail::utf8(file).c_str());
    }

    Module link(const std::vector<LinkInput>& inputs, const CompileOptions& options = {}) const {
        std::vector<gx_link_input> raw(inputs.size());
        std::ranges::transform(inputs, raw.begin(), &LinkInput::raw);
        return module_from(gx_module_link, raw.data(), static_cast<std::uint32_t>(raw.size()),
                           detail::RawOptions(options).get());
    }

    // Memory

    /// The elements are not cleared.
    template <class T>
    Buffer<T> allocate(std::size_t count) const {
        return {shared_, ask<gx_buffer>(gx_buffer_alloc, detail::element_type<T>(), count).address,
                count};
    }

    template <HostRange Range>
    auto upload(const Range& elements) const {
        auto buffer = allocate<std::ranges::range_value_t<Range>>(std::ranges::size(elements));
        buffer.upload({std::ranges::data(elements), buffer.size()});
        return buffer;
    }

    /// Uploads rows of `T`, or slices of such rows, one after another with no gaps.
    template <class T, std::ranges::sized_range Range>
    Buffer<T> upload_dense(const Range& rows) const {
        std::vector<T> all;
        std::vector<std::size_t> lengths;
        detail::join_rows(rows, all, lengths);
        return upload(all);
    }

    /// Uploads numbers as a `T`. Only the narrower type crosses the bus.
    template <class T, HostRange Range>
    Buffer<T> upload_as(const Range& numbers, Scaling scaling = {}) const {
        Buffer<T> buffer = allocate<T>(std::ranges::size(numbers));
        buffer.upload_converted(numbers, scaling);
        return buffer;
    }

    template <class T>
    PitchedBuffer<T> allocate_pitched(Extent extent) const {
        const auto rows = ask<gx_buffer>(gx_buffer_alloc_pitched, detail::element_type<T>(),
                                         extent.width, extent.height, extent.depth);
        const std::uint64_t bytes = rows.row_pitch * extent.height * extent.depth;
        return {{shared_, rows.address, bytes}, extent, rows.row_pitch};
    }

    template <class T>
    HostBuffer<T> allocate_host(std::size_t count, HostKind kind = HostKind::pinned) const {
        return {ask<gx_host_memory>(gx_host_alloc, detail::bytes_of<T>(count),
                                    static_cast<std::uint32_t>(kind)),
                count};
    }

    /// Pins and maps memory of your own, which must outlive the result.
    template <HostRange Range>
    auto register_host(Range& elements) const {
        const std::span memory(elements);
        return HostBuffer<std::ranges::range_value_t<Range>>(
            ask<gx_host_memory>(gx_host_register, memory.data(), memory.size_bytes()),
            memory.size());
    }

    /// Checks that another library's memory is there, and gives a view of it.
    template <class T>
    DeviceSpan<T> borrow(gx_device_ptr address, std::size_t count) const {
        return DeviceSpan<T>(
            ask<gx_buffer>(gx_buffer_borrow, detail::element_type<T>(), address, count));
    }

    template <class T, class From>
    void copy(const Place<T>& to, const Place<From>& from, Extent extent) const {
        detail::copy_region(gx_copy_region, handle(), to, from, extent);
    }

    // Textures and OpenGL

    /// Leave out the height for 1D, and the depth for 2D.
    template <class Texel>
    Array<Texel> create_array(std::uint64_t width, std::uint64_t height = 0,
                              std::uint64_t depth = 0) const {
        return array_of<Texel>({width, height, depth}, 0, 1);
    }

    /// For tex1DLod, tex2DGrad and their like. Fill each level().
    template <class Texel>
    Array<Texel> create_mipmapped_array(std::uint64_t width, std::uint64_t height = 0,
                                        std::uint64_t depth = 0,
                                        std::uint32_t levels = all_levels) const {
        return array_of<Texel>({width, height, depth}, 0, levels);
    }

    /// For tex2DLayered, or with a height of 0, tex1DLayered.
    template <class Texel>
    Array<Texel> create_layered_array(std::uint64_t width, std::uint64_t height,
                                      std::uint64_t layers, std::uint32_t levels = 1) const {
        return array_of<Texel>({width, height, layers}, GX_ARRAY_LAYERED, levels);
    }

    /// For texCubemap, or with layers, texCubemapLayered. The faces are +x, -x, +y, -y, +z and -z.
    template <class Texel>
    Array<Texel> create_cube_array(std::uint64_t side, std::uint32_t layers = 0,
                                   std::uint32_t levels = 1) const {
        return array_of<Texel>({side, side, std::uint64_t{6} * std::max(layers, 1U)},
                               GX_ARRAY_CUBE | (layers != 0 ? GX_ARRAY_LAYERED : 0), levels);
    }

    /// For tex1Dfetch.
    template <class Texel>
    Texture create_texture(DeviceSpan<Texel> texels, const Sampler& sampler = {}) const {
        return texture_over(texels.address(), 0, detail::texel_shape<Texel>(texels.size(), 0, 0),
                            sampler);
    }

    /// For tex2D.
    template <class Texel>
    Texture create_texture(const PitchedSpan<Texel>& texels, const Sampler& sampler = {}) const {
        const auto [width, height, depth] = texels.extent();
        return texture_over(texels.address(), texels.pitch(),
                            detail::texel_shape<Texel>(width, height, depth > 1 ? depth : 0),
                            sampler);
    }

    GlResource register_gl_buffer(std::uint32_t buffer, GlAccess access = {}) const {
        return {shared_, ask<gx_gl_resource>(gx_gl_register_buffer, buffer,
                                             static_cast<std::uint32_t>(access))};
    }

    GlResource register_gl_texture(std::uint32_t texture, std::uint32_t target,
                                   GlAccess access = {}) const {
        return {shared_, ask<gx_gl_resource>(gx_gl_register_texture, texture, target,
                                             static_cast<std::uint32_t>(access))};
    }

    // Streams, other libraries and other devices

    /// As in CUDA, lower numbers go first.
    Stream create_stream(std::int32_t priority = 0) const {
        return Stream(ask<gx_stream>(gx_stream_create, priority));
    }

    Stream default_stream() const { return Stream(ask<gx_stream>(gx_context_get_stream)); }

    /// Wraps a CUstream or cudaStream_t, which must outlive the result.
    Stream borrow_stream(void* native) const {
        return Stream(ask<gx_stream>(gx_stream_borrow, native));
    }

    Event create_event(bool is_timed = true) const {
        return Event(ask<gx_event>(gx_event_create, is_timed ? 0U : GX_EVENT_NO_TIMING));
    }

    /// The CUcontext.
    void* native() const { return ask<void*>(gx_context_get_native); }

    /// Makes the context current on this thread, for another CUDA library, until the result goes.
    [[nodiscard]] auto make_current() const {
        check(gx_context_push(handle()));
        const auto pop = [keeps_open = shared_](gx_context context) { gx_context_pop(context); };
        return std::unique_ptr<gx_context_t, std::decay_t<decltype(pop)>>(handle(), pop);
    }

    bool can_access(const Context& peer) const {
        return ask<std::uint32_t>(gx_can_access_peer, peer.handle()) != 0;
    }

    /// Lets kernels here use the memory of `peer`'s device.
    void enable_access_to(const Context& peer) const {
        check(gx_enable_peer_access(handle(), peer.handle()));
    }

private:
    static gx_context open(const char* device) {
        if (gx_abi_version() < GX_ABI_VERSION) {
            throw Error(GX_ERROR_UNAVAILABLE,
                        std::string("The gx library is release ") + gx_version() +
                            ", older than this program's headers. Update it.");
        }
        return detail::ask<gx_context>(gx_context_create, device);
    }

    template <class Result, class Function, class... Arguments>
    Result ask(Function function, Arguments... arguments) const {
        return detail::ask<Result>(function, handle(), arguments...);
    }

    template <class Function, class... Arguments>
    Module module_from(Function function, Arguments... arguments) const {
        return {shared_, ask<gx_module>(function, arguments...)};
    }

    template <class Function, class... Arguments>
    Pending<Module> pending_module(Function function, Arguments... arguments) const {
        const auto out = std::make_shared<gx_module>();
        return Pending<Module>(
            [&](gx_done_callback callback, void* data) {
                return function(handle(), arguments..., callback, data, out.get());
            },
            [context = shared_, out] { return Module(context, *out); });
    }

    template <class Texel>
    Array<Texel> array_of(Extent size, std::uint32_t flags, std::uint32_t levels) const {
        gx_texel_shape shape = detail::texel_shape<Texel>(size.width, size.height, size.depth);
        shape.flags = flags;
        shape.levels = levels;
        return {shared_, ask<gx_array>(gx_array_create, &shape)};
    }

    Texture texture_over(gx_device_ptr address, std::uint64_t pitch, const gx_texel_shape& shape,
                         const Sampler& sampler) const {
        const gx_sampler raw = sampler.raw();
        return Texture(ask<gx_texture>(gx_texture_create_over, address, pitch, &shape, &raw));
    }

    detail::SharedContext shared_;
};

} // namespace gx
