#pragma once

#include "base/event_count.hpp"
#include "base/function_ref.hpp"
#include "transfer/staging/gated_copy.hpp"

#include <list>
#include <vector>

namespace gx::transfer {

/// The thread that leads every gated copy of the process. It watches their streams' signals, and
/// sets the copy threads to work. It never calls the driver, and sleeps while there is no copy.
class Gatekeeper {
public:
    static Gatekeeper& instance();

    /// Serves the copy until it has ended.
    void add(std::shared_ptr<GatedCopy> copy);

    /// Once this returns, no thread touches the host memory of those copies any more.
    void abandon(FunctionRef<bool(const GatedCopy&)> is_meant) noexcept;

    /// Says that a signal has changed.
    void wake() noexcept { wakes_.advance(); }

private:
    using Copies = std::list<std::shared_ptr<GatedCopy>>;

    enum class Outcome : std::uint8_t { no_copies, no_change, progress };

    [[noreturn]] void serve();
    Outcome serve_once();
    void take_arrivals() noexcept;
    void work_on(std::span<GatedCopy* const> ready);

    std::mutex arrivals_mutex_;
    Copies arrivals_;
    bool is_started_ = false;
    EventCount wakes_;

    std::mutex serving_; ///< Held while host memory may be touched.
    std::atomic<int> waiting_to_abandon_ = 0;
    Copies copies_;
};

} // namespace gx::transfer
