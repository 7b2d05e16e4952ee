#include "compiler/nvrtc/jit_link.hpp"

#include "base/error.hpp"
#include "compiler/nvrtc/toolkit.hpp"
#include "platform/files.hpp"
#include "platform/guest_library.hpp"
#include "platform/large_stack_thread.hpp"
#include "platform/toolkit_layout.hpp"

#include <memory>

namespace gx::compiler {
namespace {

/// A value of nvJitLinkInputType. gx builds without that library's header.
int jit_input_type(ImageKind kind) {
    switch (kind) {
    case ImageKind::cubin: return 1;
    case ImageKind::ptx: return 2;
    case ImageKind::fatbin: return 4;
    case ImageKind::object: return 5;
    default: return 6;
    }
}

class JitLink {
public:
    JitLink(platform::Library library, int major) : library_(library), major_(major) {}

    bool is_at_least(int release) const {
        // Releases before 12.3 do not say, and are left to try.
        void* const entry = library_.find("nvJitLinkVersion");
        unsigned major = 0;
        unsigned minor = 0;
        return entry == nullptr ||
               (reinterpret_cast<int (*)(unsigned*, unsigned*)>(entry)(&major, &minor) == 0 &&
                static_cast<int>(major * 1000 + minor * 10) >= release);
    }

    std::string link(std::span<const LinkItem> items, int architecture) const {
        const std::string option = concat("-arch=sm_", architecture);
        const char* options = option.c_str();
        void* created = nullptr;
        const int result = call("Create", &created, std::uint32_t{1}, &options);
        const auto destroy = [this](void* handle) { attempt([&] { call("Destroy", &handle); }); };
        const std::unique_ptr<void, decltype(destroy)> job(created, destroy);
        check(result, job.get());
        for (const auto& [name, image] : items) {
            const std::size_t terminator = image.kind == ImageKind::ptx ? 1 : 0;
            check(call("AddData", job.get(), jit_input_type(image.kind), image.bytes.c_str(),
                       image.bytes.size() + terminator, name.c_str()),
                  job.get());
        }
        check(call("Complete", job.get()), job.get());
        return fetch("GetLinkedCubin", job.get());
    }

private:
    /// Every release has its functions under the names of its major version's first.
    template <class... Arguments>
    int call(std::string_view function, Arguments... arguments) const {
        const std::string symbol = concat("__nvJitLink", function, '_', major_, "_0");
        void* const entry = library_.find(symbol.c_str());
        if (entry == nullptr) {
            fail(Status::unavailable, platform::jit_link_file_name(major_), " lacks ", symbol, '.');
        }
        return reinterpret_cast<int (*)(Arguments...)>(entry)(arguments...);
    }

    std::string fetch(std::string_view function, void* job) const {
        std::size_t size = 0;
        call(concat(function, "Size"), job, &size);
        // A log's size leaves out its NUL in some releases.
        std::string bytes(size + 1, '\0');
        call(function, job, bytes.data());
        bytes.resize(size);
        return bytes;
    }

    void check(int result, void* job) const {
        if (result != 0) {
            const std::string log = job != nullptr ? fetch("GetErrorLog", job) : "";
            fail(Status::compile, "nvJitLink failed with error ", result, ":\n",
                 to_valid_utf8(log.c_str()));
        }
    }

    platform::Library library_;
    int major_;
};

std::optional<JitLink> find_jit_link(int release) {
    const int major = release / 1000;
    for (const platform::Path& folder : ToolkitSearch({}).library_folders()) {
        const platform::Path file = folder / platform::jit_link_file_name(major);
        std::string reason;
        const auto library =
            platform::is_file(file) ? platform::open_guest_library(file, reason) : std::nullopt;
        if (library && JitLink(*library, major).is_at_least(release)) {
            return JitLink(*library, major);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Image> link_with_toolkit(std::span<const LinkItem> items, int architecture,
                                       int release) {
    std::optional<Image> linked;
    platform::LargeStackThread([&] {
        const platform::GuestCall call;
        if (const std::optional<JitLink> linker = find_jit_link(release)) {
            linked = Image{ImageKind::cubin, architecture, linker->link(items, architecture)};
        }
    }).finish();
    return linked;
}

} // namespace gx::compiler
