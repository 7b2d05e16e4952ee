#pragma once

#include "gx/cpp/values.hpp"

#include <chrono>
#include <future>

namespace gx {

namespace detail {

/// Calls gx_stream_notify or gx_event_notify.
template <class Function, class Handle>
std::future<void> when_done(Function notify, Handle handle) {
    const auto settle = [](void* data, gx_status status, const char* message) {
        const std::unique_ptr<std::promise<void>> promise(static_cast<std::promise<void>*>(data));
        if (status == GX_OK) {
            promise->set_value();
        } else {
            // The temporary shares its text with the copy, so it goes before the waiter can wake.
            std::exception_ptr error = std::make_exception_ptr(Error(status, message));
            promise->set_exception(std::move(error));
        }
    };
    auto promise = std::make_unique<std::promise<void>>();
    std::future<void> future = promise->get_future();
    check(notify(handle, settle, promise.get()));
    std::ignore = promise.release();
    return future;
}

} // namespace detail

class Event : public Owner<gx_event> {
public:
    explicit Event(gx_event event) noexcept : Owner(event, gx_event_release) {}

    /// On the default stream. Stream::record does it on another.
    void record() const { check(gx_event_record(handle(), nullptr)); }
    void synchronize() const { check(gx_event_synchronize(handle())); }
    bool is_done() const { return detail::ask<std::uint32_t>(gx_event_is_done, handle()) != 0; }
    std::future<void> when_done() const { return detail::when_done(gx_event_notify, handle()); }

    /// Waits for both events.
    std::chrono::duration<double, std::milli> since(const Event& start) const {
        return std::chrono::duration<double, std::milli>(
            detail::ask<double>(gx_event_elapsed, start.handle(), handle()));
    }
};

/// Recorded launches and copies, which replay for much less than they cost one by one.
class Graph : public Owner<gx_graph> {
public:
    explicit Graph(gx_graph graph) noexcept : Owner(graph, gx_graph_release) {}

    /// On the default stream. Stream::launch does it on another.
    void launch() const { check(gx_graph_launch(handle(), nullptr)); }

    std::uint32_t launch_count() const {
        return detail::ask<std::uint32_t>(gx_graph_count_launches, handle());
    }

    /// Gives a recorded launch, counted from 0, new arguments for later replays.
    template <class... Arguments>
    void set_arguments(std::uint32_t launch, Arguments&&... arguments) const {
        detail::with_values(
            [&](auto... values) { return gx_graph_set_values(handle(), launch, values...); },
            arguments...);
    }
};

/// Whether the plain calls after a loan wait for the stream that was lent.
enum class PlainCalls : std::uint32_t { wait = 0, overlap = GX_TAKE_BACK_OVERLAP };

/// Its copies only queue the work: host memory must stay valid until the stream has done it.
class Stream : public Owner<gx_stream> {
public:
    explicit Stream(gx_stream stream) noexcept : Owner(stream, gx_stream_release) {}

    template <class T>
    void upload(DeviceSpan<T> to, std::span<const std::type_identity_t<T>> from) const {
        detail::copy(to.raw(), detail::host_buffer(from), used());
    }

    template <class T>
    void download(std::span<std::type_identity_t<T>> to, DeviceSpan<T> from) const {
        detail::copy(detail::host_buffer(to), from.raw(), used());
    }

    /// These take rows of another number, which start `pitch` bytes apart.
    template <class Derived, class T, class Host>
    void upload_converted(const detail::Rows<Derived, T>& to, const Host* from, std::uint64_t pitch,
                          Scaling scaling = {}) const {
        const gx_buffer rows = static_cast<const Derived&>(to).raw();
        detail::convert(rows, detail::host_rows(from, pitch, rows), scaling, used());
    }

    template <class Derived, class T, class Host>
    void download_converted(Host* to, std::uint64_t pitch, const detail::Rows<Derived, T>& from,
                            Scaling scaling = {}) const {
        static_assert(!std::is_const_v<Host>, "A download writes to its argument");
        const gx_buffer rows = static_cast<const Derived&>(from).raw();
        detail::convert(detail::host_rows(to, pitch, rows), rows, scaling, used());
    }

    template <class T>
    void copy(DeviceSpan<T> to, DeviceSpan<T> from) const {
        detail::copy(to.raw(), from.raw(), used());
    }

    template <class T>
    void copy(const PitchedSpan<T>& to, const PitchedSpan<T>& from) const {
        detail::copy(to.raw(), from.raw(), used());
    }

    template <class T, class From>
    void copy(const Place<T>& to, const Place<From>& from, Extent extent) const {
        detail::copy_region(gx_copy_region_async, handle(), to, from, extent);
    }

    template <class T>
    void fill(DeviceSpan<T> to, const std::type_identity_t<T>& value) const {
        detail::fill(to.raw(), &value, used());
    }

    template <class T>
    void fill(const PitchedSpan<T>& to, const std::type_identity_t<T>& value) const {
        detail::fill(to.raw(), &value, used());
    }

    void record(const Event& event) const { check(gx_event_record(event.handle(), used())); }
    void wait(const Event& event) const { check(gx_stream_wait(handle(), event.handle())); }
    void launch(const Graph& graph) const { check(gx_graph_launch(graph.handle(), used())); }

    /// Records, and does not run, what `work` gives this stream.
    template <std::invocable Work>
    Graph record_graph(Work work) const {
        check(gx_graph_begin(handle()));
        try {
            work();
        } catch (...) {
            gx_graph_cancel(handle());
            throw;
        }
        return Graph(detail::ask<gx_graph>(gx_graph_end, handle()));
    }

    void synchronize() const { check(gx_stream_synchronize(handle())); }
    bool is_done() const { return detail::ask<std::uint32_t>(gx_stream_is_done, handle()) != 0; }
    std::future<void> when_done() const { return detail::when_done(gx_stream_notify, handle()); }

    /// Calls `work` with the CUstream, and with the context current. What it queues comes after
    /// gx's earlier work, and before its later work and frees.
    template <std::invocable<void*> Work>
    void lend(Work work, PlainCalls later_plain_calls = PlainCalls::wait) const {
        const auto flags = static_cast<std::uint32_t>(later_plain_calls);
        void* const native = detail::ask<void*>(gx_stream_lend, handle());
        try {
            work(native);
        } catch (...) {
            gx_stream_take_back(handle(), flags);
            throw;
        }
        check(gx_stream_take_back(handle(), flags));
    }

    /// The CUstream, for good. Each later plain call and free then costs an event.
    void* native() const { return detail::ask<void*>(gx_stream_get_native, handle()); }

private:
    friend class Grid;

    /// The handle, for a parameter where null would mean the default stream.
    gx_stream used() const {
        if (handle() == nullptr) {
            throw Error(GX_ERROR_HANDLE, "The stream has been moved from.");
        }
        return handle();
    }
};

} // namespace gx
