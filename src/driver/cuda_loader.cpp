#include "driver/cuda_loader.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "platform/host_process.hpp"
#include "platform/library.hpp"

namespace gx::driver {
namespace {

constexpr int oldest_driver_version = 12000;

class CudaDriver {
public:
    CudaDriver() {
        const platform::Library library = open_library();
        require_recent_version(library);
        resolve_functions(library);
        initialise();
        api_.family = "cuda";
        api_.origin = file_.c_str();
        api_.runs_machine_code = true;
    }

    const Api& api() const {
        if (platform::process_id() != process_) {
            fail(Status::state, "This process was made by fork() after NVIDIA's driver had ",
                 "started, which it does not survive. Fork before listing or opening devices, or ",
                 "start a new program with exec.");
        }
        return api_;
    }

private:
    static platform::Library open_library() {
        std::string reason;
        const auto library = platform::Library::open_cuda_driver(reason);
        if (!library) {
            fail(Status::unavailable, "NVIDIA's driver was not found. Tried ", reason, ".");
        }
        return *library;
    }

    void require_recent_version(const platform::Library& library) {
        void* entry = library.find("cuDriverGetVersion");
        int version = 0;
        if (entry == nullptr ||
            reinterpret_cast<PFN_cuDriverGetVersion_v2020>(entry)(&version) != CUDA_SUCCESS) {
            fail(Status::unavailable, "The library that has the name of NVIDIA's driver does not "
                                      "report a version. It may be the toolkit's stub.");
        }
        file_ = platform::to_utf8(platform::file_containing(entry));
        if (version < oldest_driver_version) {
            fail(Status::unavailable, "NVIDIA's driver ", file_, " supports CUDA ", version / 1000,
                 '.', version % 1000 / 10, ", and gx needs 12.0. Install driver 525 or later.");
        }
    }

    void resolve_functions(const platform::Library& library) {
        get_address_ =
            reinterpret_cast<PFN_cuGetProcAddress_v12000>(library.find("cuGetProcAddress_v2"));
        require(get_address_ != nullptr, "cuGetProcAddress_v2");
#define GX_RESOLVE_REQUIRED(name, version)                                                         \
    require(resolve(api_.name, "cu" #name, version), "cu" #name);
#define GX_RESOLVE_OPTIONAL(name, version) resolve(api_.name, "cu" #name, version);
        GX_REQUIRED_DRIVER_FUNCTIONS(GX_RESOLVE_REQUIRED)
        GX_OPTIONAL_DRIVER_FUNCTIONS(GX_RESOLVE_OPTIONAL)
#undef GX_RESOLVE_REQUIRED
#undef GX_RESOLVE_OPTIONAL
    }

    template <class Function>
    bool resolve(Function& entry, const char* name, int version) const {
        void* address = nullptr;
        const CUresult result =
            get_address_(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
        entry = result == CUDA_SUCCESS ? reinterpret_cast<Function>(address) : nullptr;
        return entry != nullptr;
    }

    void require(bool is_present, const char* function) const {
        if (!is_present) {
            fail(Status::unavailable, "NVIDIA's driver ", file_, " lacks ", function,
                 ". Reinstall or update the driver.");
        }
    }

    void initialise() const {
        const CUresult result = api_.Init(0);
        if (result == CUDA_SUCCESS) {
            return;
        }
        const char* text = nullptr;
        api_.GetErrorString(result, &text);
        throw Failure(Status::unavailable,
                      concat("NVIDIA's driver ", file_,
                             " did not start: ", text != nullptr ? text : "unknown error", "."),
                      result);
    }

    Api api_;
    std::string file_;
    std::uint32_t process_ = platform::process_id();
    PFN_cuGetProcAddress_v12000 get_address_ = nullptr;
};

} // namespace

const Api& cuda_api() {
    return immortal<CudaDriver>().api();
}

} // namespace gx::driver
