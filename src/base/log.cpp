#include "base/log.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"

#include <condition_variable>
#include <cstdio>
#include <list>
#include <mutex>
#include <thread>
#include <unordered_set>
#include <utility>

namespace gx {
namespace {

constexpr std::size_t most_printed_warnings = 1000;

class Log {
public:
    void set_callback(LogCallback callback, void* user_data) {
        std::unique_lock lock(mutex_);
        wait_for_turn(lock);
        callback_ = callback;
        user_data_ = user_data;
    }

    void remove_callback(LogCallback callback) {
        std::unique_lock lock(mutex_);
        wait_for_turn(lock);
        if (callback_ == callback) {
            callback_ = nullptr;
        }
    }

    bool has_callback() {
        const std::lock_guard lock(mutex_);
        return callback_ != nullptr;
    }

    /// If the callback is busy, the thread that runs it delivers this message too.
    void post(std::string message) {
        std::unique_lock lock(mutex_);
        enqueue(std::move(message), lock);
    }

    void post_in_turn(std::string message) {
        std::unique_lock lock(mutex_);
        wait_for_turn(lock);
        enqueue(std::move(message), lock);
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    void wait_for_turn(Lock& lock) {
        turn_ended_.wait(lock, [this] {
            return deliverer_ == std::thread::id() || deliverer_ == std::this_thread::get_id();
        });
    }

    void enqueue(std::string message, Lock& lock) {
        queue_.push_back(std::move(message));
        if (deliverer_ != std::thread::id()) {
            return;
        }
        deliverer_ = std::this_thread::get_id();
        for (; !queue_.empty(); queue_.pop_front()) {
            deliver(queue_.front(), lock);
        }
        deliverer_ = {};
        turn_ended_.notify_all();
    }

    void deliver(const std::string& message, Lock& lock) noexcept {
        if (callback_ == nullptr) {
            attempt([&] { print_once(message); });
            return;
        }
        const auto call = [&message, callback = callback_, user_data = user_data_] {
            callback(user_data, message.c_str());
        };
        lock.unlock();
        attempt(call);
        lock.lock();
    }

    void print_once(const std::string& message) {
        if (printed_.size() < most_printed_warnings && printed_.insert(message).second) {
            std::fprintf(stderr, "gx: warning: %s\n", message.c_str());
        }
    }

    std::mutex mutex_;
    std::condition_variable turn_ended_;
    std::thread::id deliverer_;
    std::list<std::string> queue_;
    LogCallback callback_ = nullptr;
    void* user_data_ = nullptr;
    std::unordered_set<std::string> printed_;
};

} // namespace

constinit thread_local HeldWarnings* HeldWarnings::innermost = nullptr;

void set_log_callback(LogCallback callback, void* user_data) {
    immortal<Log>().set_callback(callback, user_data);
}

void remove_log_callback(LogCallback callback) {
    immortal<Log>().remove_callback(callback);
}

void warn(std::string_view message) noexcept {
    attempt([&] {
        Log& log = immortal<Log>();
        if (HeldWarnings::innermost != nullptr && log.has_callback()) {
            HeldWarnings::innermost->messages_.push_back(to_valid_utf8(message));
        } else {
            log.post(to_valid_utf8(message));
        }
    });
}

void HeldWarnings::deliver() noexcept {
    for (std::string& message : messages_) {
        attempt([&] { immortal<Log>().post_in_turn(std::move(message)); });
    }
}

} // namespace gx
