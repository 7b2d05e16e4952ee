// A program that knows nothing of gx, and loads it or a plug-in that uses it.
// Usage: plug_in_host DLL STAGE exit|unload here|elsewhere, or with no arguments, to load gx alone.

#include <windows.h>

#include <bit>
#include <cstdint>
#include <future>
#include <string>
#include <thread>
#include <vector>

namespace {

template <class Function>
Function* find(HMODULE library, const char* name) {
    return std::bit_cast<Function*>(GetProcAddress(library, name));
}

/// Windows goes on after a crash in a DllMain or at a thread's end, so it must be caught here.
LONG WINAPI end_on_crash(EXCEPTION_POINTERS* exception) {
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION) {
        TerminateProcess(GetCurrentProcess(), 99);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

/// A failure leaves a message, which gx frees when the thread ends.
bool unload_gx_after_a_failure() {
    bool has_failed = false;
    std::thread([&] {
        HMODULE gx = LoadLibraryA("gx.dll");
        void* context = nullptr;
        has_failed = find<int(const char*, void**)>(gx, "gx_context_create")("none", &context) != 0;
        FreeLibrary(gx);
    }).join();
    return has_failed;
}

/// Whether all that the plug-in held is released. A callback that it left would crash here.
bool has_left_nothing() {
    HMODULE gx = GetModuleHandleA("gx.dll");
    std::uint64_t handles = 1;
    find<int(std::uint64_t*)>(gx, "gx_count_handles")(&handles);

    void* context = nullptr;
    void* stream = nullptr;
    std::promise<void> later_notice;
    using Callback = void(void*, int, const char*);
    Callback* const hear = [](void* promise, int, const char*) {
        static_cast<std::promise<void>*>(promise)->set_value();
    };
    find<int(const char*, void**)>(gx, "gx_context_create")(nullptr, &context);
    find<int(void*, std::uint64_t)>(gx, "gx_free_later")(context, 0x1230); // It warns.
    find<int(void*, void**)>(gx, "gx_context_get_stream")(context, &stream);
    find<int(void*, Callback*, void*)>(gx, "gx_stream_notify")(stream, hear, &later_notice);
    later_notice.get_future().wait();
    std::uint64_t own_handles = 0;
    find<int(std::uint64_t*)>(gx, "gx_count_handles")(&own_handles);
    return handles == 0 && own_handles == 2;
}

} // namespace

int main(int count, char** words) {
    const std::vector<std::string> arguments(words + 1, words + count);
    AddVectoredExceptionHandler(1, end_on_crash);
    if (arguments.empty()) {
        return unload_gx_after_a_failure() ? 0 : 1;
    }
    HMODULE plug_in = LoadLibraryA(arguments.at(0).c_str());
    find<void(int)>(plug_in, "work")(std::stoi(arguments.at(1)));
    const auto end = [&] {
        if (arguments.at(2) == "exit") {
            ExitProcess(0);
        }
        FreeLibrary(plug_in);
    };
    if (arguments.at(3) == "elsewhere") {
        std::thread(end).join();
    } else {
        end();
    }
    return GetModuleHandleA(arguments[0].c_str()) == nullptr && has_left_nothing() ? 0 : 1;
}
