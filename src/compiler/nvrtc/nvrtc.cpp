#include "compiler/nvrtc/nvrtc.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "platform/guest_library.hpp"
#include "platform/toolkit_layout.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>

// clang-format off
#define GX_NVRTC_FUNCTIONS(X)                                                                      \
    X(AddNameExpression) X(CompileProgram) X(CreateProgram) X(DestroyProgram) X(GetCUBIN)          \
    X(GetCUBINSize) X(GetErrorString) X(GetLoweredName) X(GetNumSupportedArchs) X(GetPTX)          \
    X(GetPTXSize) X(GetProgramLog) X(GetProgramLogSize) X(GetSupportedArchs) X(Version)
// clang-format on

namespace gx::compiler {
namespace {

struct LoadedCompilers {
    std::mutex mutex;
    std::map<platform::Path, Nvrtc> by_file;
};

platform::Library open_nvrtc(const platform::Path& file) {
    std::string reason;
    const auto library = platform::open_guest_library(file, reason);
    if (!library) {
        fail(Status::unavailable, reason);
    }
    return *library;
}

/// NVRTC opens this by its bare name, which finds a library that is loaded already.
void open_builtins(const Toolkit& toolkit, int major, int minor) {
    const std::string name = platform::nvrtc_builtins_file_name(major, minor);
    std::string reason;
    for (const auto& folder : {toolkit.library.parent_path(), toolkit.found_in, platform::Path()}) {
        if (platform::Library::open(folder / name, reason)) {
            return;
        }
    }
    fail(Status::unavailable, platform::to_utf8(toolkit.library), " needs ", name,
         " beside it: ", reason);
}

template <class Range, class Projection = std::identity>
std::vector<const char*> c_strings(const Range& items, Projection projection = {}) {
    std::vector<const char*> strings;
    strings.reserve(items.size());
    for (const auto& item : items) {
        strings.push_back(std::invoke(projection, item).c_str());
    }
    return strings;
}

} // namespace

struct Nvrtc::Functions {
#define GX_DECLARE(name)                                                                           \
    decltype(&nvrtc##name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    GX_NVRTC_FUNCTIONS(GX_DECLARE)
#undef GX_DECLARE

    explicit Functions(const platform::Path& file) {
        const platform::Library library = open_nvrtc(file);
        const auto resolve = [&]<class Function>(Function& entry, const char* name) {
            entry = reinterpret_cast<Function>(library.find(name));
            if (entry == nullptr) {
                fail(Status::unavailable, platform::to_utf8(file), " lacks ", name);
            }
        };
#define GX_RESOLVE(name) resolve(name, "nvrtc" #name);
        GX_NVRTC_FUNCTIONS(GX_RESOLVE)
#undef GX_RESOLVE
    }

    void check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) {
            fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? Status::out_of_memory : Status::compile,
                 "NVRTC failed with ", GetErrorString(result), ".");
        }
    }
};

class Nvrtc::Compilation {
public:
    Compilation(const Functions& api, const NvrtcJob& job) : api_(api), job_(job) {
        const std::vector<const char*> texts = c_strings(job.headers, &MemoryFile::text);
        const std::vector<const char*> names = c_strings(job.headers, &MemoryFile::name);
        api_.check(api_.CreateProgram(&program_, job.source.text.c_str(), job.source.name.c_str(),
                                      static_cast<int>(texts.size()), texts.data(), names.data()));
    }

    ~Compilation() { api_.DestroyProgram(&program_); }

    Compilation(const Compilation&) = delete;
    Compilation& operator=(const Compilation&) = delete;

    NvrtcOutput run(const std::vector<std::string>& own_flags) {
        for (const std::string& expression : job_.name_expressions) {
            api_.check(api_.AddNameExpression(program_, expression.c_str()));
        }
        std::vector<const char*> flags = c_strings(own_flags);
        std::ranges::copy(c_strings(job_.flags), std::back_inserter(flags));
        const nvrtcResult result =
            api_.CompileProgram(program_, static_cast<int>(flags.size()), flags.data());
        if (result == NVRTC_ERROR_OUT_OF_MEMORY) {
            api_.check(result);
        }
        NvrtcOutput output;
        output.has_succeeded = result == NVRTC_SUCCESS;
        output.log = to_valid_utf8(fetch(api_.GetProgramLogSize, api_.GetProgramLog).c_str());
        if (output.has_succeeded) {
            fetch_results(output);
        } else if (output.log.empty()) {
            output.log = api_.GetErrorString(result);
        }
        return output;
    }

private:
    std::string fetch(decltype(&nvrtcGetPTXSize) get_size, decltype(&nvrtcGetPTX) get) const {
        std::size_t size = 0;
        api_.check(get_size(program_, &size));
        std::string bytes(size, '\0');
        if (size != 0) {
            api_.check(get(program_, bytes.data()));
        }
        return bytes;
    }

    void fetch_results(NvrtcOutput& output) const {
        output.ptx = to_valid_utf8(fetch(api_.GetPTXSize, api_.GetPTX).c_str());
        output.cubin = fetch(api_.GetCUBINSize, api_.GetCUBIN);
        for (const std::string& expression : job_.name_expressions) {
            const char* lowered = nullptr;
            api_.check(api_.GetLoweredName(program_, expression.c_str(), &lowered));
            output.lowered_names.emplace_back(lowered);
        }
    }

    const Functions& api_;
    const NvrtcJob& job_;
    nvrtcProgram program_ = nullptr;
};

const Nvrtc& Nvrtc::load(const Toolkit& toolkit) {
    const platform::GuestCall call;
    LoadedCompilers& loaded = immortal<LoadedCompilers>();
    const std::lock_guard lock(loaded.mutex);
    return loaded.by_file.try_emplace(toolkit.library, toolkit).first->second;
}

Nvrtc::Nvrtc(const Toolkit& toolkit)
    : functions_(std::make_unique<Functions>(toolkit.library)),
      stamp_(file_stamp(toolkit.library)) {
    int major = 0;
    int minor = 0;
    functions_->check(functions_->Version(&major, &minor));
    version_ = major * 1000 + minor * 10;
    int count = 0;
    functions_->check(functions_->GetNumSupportedArchs(&count));
    if (major < 12 || count <= 0) {
        fail(Status::unavailable, platform::to_utf8(toolkit.library), " is version ", major, '.',
             minor, ", and gx needs 12.0 or later");
    }
    architectures_.resize(static_cast<std::size_t>(count));
    functions_->check(functions_->GetSupportedArchs(architectures_.data()));
    std::ranges::sort(architectures_);
    open_builtins(toolkit, major, minor);
}

Nvrtc::~Nvrtc() = default;

NvrtcOutput Nvrtc::compile(const NvrtcJob& job) const {
    const platform::GuestCall call;
    // Unless told otherwise, NVRTC raises the stack limit, and opens the driver for a cache of its
    // own. Not every version on every system knows these flags.
    std::vector<std::string> own_flags{"--modify-stack-limit=false", "--no-cache"};
    while (true) {
        NvrtcOutput output = Compilation(*functions_, job).run(own_flags);
        const auto is_refused = [&](const std::string& flag) {
            const bool is_about_flags = output.log.starts_with("nvrtc: error");
            return is_about_flags && output.log.find(flag.substr(0, flag.find('='))) != flag.npos;
        };
        if (output.has_succeeded || std::erase_if(own_flags, is_refused) == 0) {
            return output;
        }
    }
}

} // namespace gx::compiler
