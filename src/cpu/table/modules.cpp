#include "cpu/loader/load.hpp"
#include "cpu/table/entry.hpp"

#include <algorithm>
#include <span>

namespace gx::cpu {
namespace {
namespace modules {

/// A linked image is the PTX texts with this line between them. They are linked anew at each load.
constexpr std::string_view text_separator = "\n// gx: the next linked text starts here\n";

struct Module {
    Module() = default;
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    ~Module() {
        for (const auto& [name, handle] : kernels) {
            Registry::instance().remove(number_of(handle));
        }
    }

    std::shared_ptr<const Executable> program;
    std::map<std::string_view, CUfunction> kernels;
};

/// Where the options say to write why code was refused.
class ErrorLog {
public:
    ErrorLog(unsigned count, const CUjit_option* options, void** values) {
        require(count == 0 || (options != nullptr && values != nullptr), "The options are null.");
        for (unsigned index = 0; index < count; ++index) {
            if (options[index] == CU_JIT_ERROR_LOG_BUFFER) {
                buffer_ = static_cast<char*>(values[index]);
            } else if (options[index] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
                capacity_ = static_cast<unsigned>(number_of(values[index]));
            }
        }
        write("");
    }

    template <class Action>
    void during(const Action& action) const {
        try {
            action();
        } catch (const std::runtime_error& error) {
            write(error.what());
            throw;
        }
    }

private:
    void write(std::string_view text) const {
        if (buffer_ != nullptr && capacity_ != 0) {
            buffer_[text.copy(buffer_, capacity_ - 1)] = '\0';
        }
    }

    char* buffer_ = nullptr;
    std::size_t capacity_ = 0;
};

struct Linker {
    ErrorLog log;
    std::string image;
};

void refuse_machine_code(std::string_view image) {
    for (const std::string_view magic :
         {"\177ELF", "\x50\xED\x55\xBA", "\xB1\x43\x62\x46", "!<arch>"}) {
        if (image.starts_with(magic)) {
            refuse(CUDA_ERROR_NO_BINARY_FOR_GPU,
                   "The CPU device executes PTX, and this is a cubin, a fatbin or a library. "
                   "Give it the source, or PTX for compute_",
                   limits::architecture, ".");
        }
    }
}

std::shared_ptr<const Executable> load_image(std::string_view image, int device) {
    refuse_machine_code(image);
    std::vector<std::string_view> texts;
    for (std::size_t start = 0; start <= image.size();) {
        const std::size_t end = std::min(image.find(text_separator, start), image.size());
        texts.push_back(image.substr(start, end - start));
        start = end + text_separator.size();
    }
    return load_executable(texts, device);
}

void load(CUmodule* out, const void* image, unsigned count, CUjit_option* options, void** values) {
    const int device = healthy_context()->device();
    const auto module = std::make_shared<Module>();
    ErrorLog(count, options, values).during([&] {
        module->program = load_image(&given(static_cast<const char*>(image)), device);
    });
    for (const Function& function : module->program->functions) {
        if (function.is_kernel && !module->kernels.contains(function.name)) {
            const auto kernel = std::make_shared<Kernel>();
            kernel->program = module->program;
            kernel->function = &function;
            kernel->device = device;
            kernel->most_dynamic_shared_bytes =
                limits::default_shared_bytes - function.needs.shared_bytes;
            publish(&module->kernels[function.name], device, kernel);
        }
    }
    publish(out, device, module);
}

void get_function(CUfunction* out, CUmodule handle, const char* name) {
    const std::shared_ptr<Module> module = object_of<Module>(handle);
    const auto found = module->kernels.find(&given(name));
    if (found == module->kernels.end()) {
        refuse(CUDA_ERROR_NOT_FOUND, "The module has no kernel '", name, "'.");
    }
    given(out) = found->second;
}

void count_functions(unsigned* count, CUmodule handle) {
    given(count) = static_cast<unsigned>(object_of<Module>(handle)->kernels.size());
}

void list_functions(CUfunction* out, unsigned count, CUmodule handle) {
    const std::shared_ptr<Module> module = object_of<Module>(handle);
    for (auto kernel = module->kernels.begin(); count != 0 && kernel != module->kernels.end();
         --count) {
        given(out++) = kernel++->second;
    }
}

void get_global(CUdeviceptr* address, std::size_t* size, CUmodule handle, const char* name) {
    healthy_context();
    const std::shared_ptr<const Executable> program = object_of<Module>(handle)->program;
    const auto found = program->variables_by_name.find(std::string_view(&given(name)));
    if (found == program->variables_by_name.end()) {
        refuse(CUDA_ERROR_NOT_FOUND, "The module has no variable '", name, "'.");
    }
    if (address != nullptr) {
        *address = found->second->address;
    }
    if (size != nullptr) {
        *size = found->second->size;
    }
}

void create_linker(unsigned count, CUjit_option* options, void** values, CUlinkState* out) {
    publish(out, healthy_context()->device(),
            std::make_shared<Linker>(Linker{ErrorLog(count, options, values)}));
}

void add_to_link(CUlinkState handle, CUjitInputType type, void* data, std::size_t size,
                 const char* name, unsigned /*count*/, CUjit_option* /*options*/,
                 void** /*values*/) {
    const std::shared_ptr<Linker> linker = object_of<Linker>(handle);
    const std::string_view input(&given(static_cast<const char*>(data)), size);
    linker->log.during([&] {
        if (type != CU_JIT_INPUT_PTX) {
            refuse(CUDA_ERROR_NO_BINARY_FOR_GPU, "The CPU device links only PTX, and '",
                   name != nullptr ? name : "", "' is machine code. Give its source or its PTX.");
        }
    });
    linker->image +=
        concat(linker->image.empty() ? "" : text_separator, input.substr(0, input.find('\0')));
}

void complete_link(CUlinkState handle, void** image, std::size_t* size) {
    const int device = healthy_context()->device();
    const std::shared_ptr<Linker> linker = object_of<Linker>(handle);
    linker->log.during([&] { load_image(linker->image, device); });
    given(image) = linker->image.data();
    if (size != nullptr) {
        *size = linker->image.size() + 1;
    }
}

} // namespace modules
} // namespace

void add_module_entries(driver::Api& api) {
    using namespace modules;
    api.ModuleLoadDataEx = entry<load>;
    api.ModuleUnload = entry<destroy<Module, CUmodule>>;
    api.ModuleGetFunction = entry<get_function>;
    api.ModuleGetFunctionCount = entry<count_functions>;
    api.ModuleEnumerateFunctions = entry<list_functions>;
    api.ModuleGetGlobal = entry<get_global>;
    api.LinkCreate = entry<create_linker>;
    api.LinkAddData = entry<add_to_link>;
    api.LinkComplete = entry<complete_link>;
    api.LinkDestroy = entry<destroy<Linker, CUlinkState>>;
}

} // namespace gx::cpu
