#pragma once

#include <thread>

namespace gx::core {

/// While one lives, the thread that made it counts as recording. It may end on any thread.
class RecordingThread {
public:
    RecordingThread();
    ~RecordingThread();

    RecordingThread(const RecordingThread&) = delete;
    RecordingThread& operator=(const RecordingThread&) = delete;

    static bool is_this_one() noexcept;

private:
    std::thread::id id_ = std::this_thread::get_id();
};

} // namespace gx::core
