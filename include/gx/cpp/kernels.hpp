#pragma once

#include "gx/cpp/pending.hpp"
#include "gx/cpp/streams.hpp"

namespace gx {

struct Dim3 {
    constexpr Dim3(std::uint32_t along_x, std::uint32_t along_y = 1,
                   std::uint32_t along_z = 1) noexcept
        : x(along_x), y(along_y), z(along_z) {}

    std::uint32_t x;
    std::uint32_t y;
    std::uint32_t z;
};

/// A launch's shape, and where it goes.
class Grid {
public:
    /// As in CUDA's <<<blocks, threads>>>.
    Grid(Dim3 blocks, Dim3 threads) noexcept {
        write(config_.grid, blocks);
        write(config_.block, threads);
    }

    /// At least this many threads, in blocks that suit the kernel. With none, nothing is launched.
    static Grid covering(std::uint64_t x, std::uint64_t y = 1, std::uint64_t z = 1) noexcept {
        Grid grid(0, 0);
        grid.config_.flags = GX_LAUNCH_COVER;
        grid.config_.threads[0] = y == 0 || z == 0 ? 0 : x;
        grid.config_.threads[1] = y;
        grid.config_.threads[2] = z;
        return grid;
    }

    [[nodiscard]] Grid with_block(Dim3 threads) const noexcept {
        Grid grid = *this;
        write(grid.config_.block, threads);
        return grid;
    }

    /// Groups the blocks, for a kernel with no __cluster_dims__. A covering grid is rounded up.
    [[nodiscard]] Grid with_cluster(Dim3 blocks) const noexcept {
        Grid grid = *this;
        write(grid.config_.cluster, blocks);
        return grid;
    }

    [[nodiscard]] Grid with_shared_bytes(std::uint32_t bytes) const noexcept {
        Grid grid = *this;
        grid.config_.shared_bytes = bytes;
        return grid;
    }

    [[nodiscard]] Grid on(const Stream& stream) const {
        Grid grid = *this;
        grid.config_.stream = stream.used();
        return grid;
    }

    /// All blocks run at once, so the grid can synchronise.
    [[nodiscard]] Grid cooperative() const noexcept { return with_flag(GX_LAUNCH_COOPERATIVE); }

    /// Leaves out the checks of addresses and element types.
    [[nodiscard]] Grid unchecked() const noexcept { return with_flag(GX_LAUNCH_UNCHECKED); }

    const gx_launch_config& raw() const noexcept { return config_; }

private:
    /// The C ABI reads a y or z of 0 as 1, where here it means none.
    static void write(std::uint32_t (&to)[3], Dim3 from) noexcept {
        to[0] = from.y == 0 || from.z == 0 ? 0 : from.x;
        to[1] = from.y;
        to[2] = from.z;
    }

    Grid with_flag(std::uint32_t flag) const noexcept {
        Grid grid = *this;
        grid.config_.flags |= flag;
        return grid;
    }

    gx_launch_config config_ = {sizeof(gx_launch_config), {}, {}, 0, nullptr, {}, 0, 0, {}, 0};
};

/// Host data that stays on the device between launches. Pass it in the data's place.
class Mirror : public Owner<gx_mirror> {
public:
    explicit Mirror(gx_mirror mirror) noexcept : Owner(mirror, gx_mirror_release) {}

    /// Replaces the device's data. Arrays may have new lengths.
    template <class T>
    void push(const T& data) const {
        detail::with_values([&](auto value, auto) { return gx_mirror_push(handle(), value); },
                            data);
    }

    /// Copies the device's data into `data`, which must have the shape that was last pushed.
    template <class T>
    void pull(T& data) const {
        static_assert(!std::is_const_v<T>, "pull() writes to its argument");
        detail::with_values([&](auto value, auto) { return gx_mirror_pull(handle(), value); },
                            data);
    }

    /// Copies one field of `data`, such as "dt" or "mesh.points". The rest keeps its state on the
    /// device, and no array may change its length.
    template <class T>
    void push_field(const std::string& field, const T& data) const {
        detail::with_values(
            [&](auto value, auto) { return gx_mirror_push_field(handle(), field.c_str(), value); },
            data);
    }

    template <class T>
    void pull_field(const std::string& field, T& data) const {
        static_assert(!std::is_const_v<T>, "pull_field() writes to its argument");
        detail::with_values(
            [&](auto value, auto) { return gx_mirror_pull_field(handle(), field.c_str(), value); },
            data);
    }
};

class Kernel : public Owner<gx_kernel> {
public:
    explicit Kernel(gx_kernel kernel) noexcept : Owner(kernel, gx_kernel_release) {}

    /// Checks the arguments against the kernel's types, and queues the launch.
    template <class... Arguments>
    void launch(const Grid& grid, Arguments&&... arguments) const {
        detail::with_values(
            [&](auto... values) { return gx_launch_values(handle(), &grid.raw(), values...); },
            arguments...);
    }

    /// Also takes host data: uploads it, launches, waits, and copies back what the kernel may
    /// write. A variable serves for a pointer to one number.
    template <class... Arguments>
    void run(const Grid& grid, Arguments&&... arguments) const {
        detail::with_values(
            [&](auto... values) { return gx_run(handle(), &grid.raw(), values...); },
            detail::as_output<Arguments>(arguments)...);
    }

    /// The same, but it returns once the data is uploaded. Leave the data untouched until the
    /// result has been got, or has gone. Nothing is copied back into a temporary.
    template <class... Arguments>
    Pending<void> run_async(const Grid& grid, Arguments&&... arguments) const {
        const auto start = [&](gx_done_callback callback, void* data) {
            detail::with_values(
                [&](auto... values) {
                    return gx_run_async(handle(), &grid.raw(), values..., callback, data);
                },
                detail::as_lasting_output<Arguments>(arguments)...);
            return GX_OK;
        };
        return {start, [] {}};
    }

    /// Puts `data` on the device, laid out for the parameter of that index.
    template <class T>
    Mirror mirror(std::uint32_t parameter, const T& data) const {
        detail::Describer describe;
        const gx_value value = describe(data);
        return Mirror(detail::ask<gx_mirror>(gx_mirror_create, handle(), parameter, &value));
    }

    gx_kernel_info info() const {
        return detail::ask<gx_kernel_info>(gx_kernel_get_info, handle());
    }

    /// Valid as long as the kernel or its module.
    const gx_signature& signature() const { return *info().signature; }

    std::uint32_t suggest_block(std::uint32_t shared_bytes = 0) const {
        return detail::ask<std::uint32_t>(gx_kernel_suggest_block, handle(), shared_bytes);
    }

    /// How many such blocks one multiprocessor runs at once.
    std::uint32_t occupancy(std::uint32_t threads, std::uint32_t shared_bytes = 0) const {
        return detail::ask<std::uint32_t>(gx_kernel_get_occupancy, handle(), threads, shared_bytes);
    }
};

} // namespace gx
