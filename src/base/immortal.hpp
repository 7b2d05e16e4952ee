#pragma once

namespace gx {

/// The process's one T, made on first use and never destroyed: the host's threads and gx's own
/// may still be using it while static destructors run.
template <class T>
T& immortal() {
    static T* const instance = new T();
    return *instance;
}

} // namespace gx
