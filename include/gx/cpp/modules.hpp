#pragma once

#include "gx/cpp/kernels.hpp"
#include "gx/cpp/textures.hpp"

#include <filesystem>
#include <string_view>

namespace gx {

struct CompileOptions {
    std::string name{};                 ///< What messages call source held in memory.
    std::vector<std::string> options{}; ///< For NVRTC, such as "--use_fast_math".
    std::vector<std::string> defines{}; ///< "NAME" or "NAME=value".
    std::vector<std::filesystem::path> include_folders{};
    std::map<std::string, std::string> headers{}; ///< The text of each, by its name in #include.
    std::vector<std::string> instantiations{};    ///< Template kernels, such as "scale<float>".
    bool use_cache = true;
    bool relocatable = false;
    bool as_written = false; ///< Host code is an error, and is not set aside.
};

namespace detail {

inline std::string utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// CompileOptions as the C ABI takes them, for the length of one call.
class RawOptions {
public:
    explicit RawOptions(const CompileOptions& given) {
        for (const std::filesystem::path& folder : given.include_folders) {
            folders_.push_back(utf8(folder));
        }
        for (const auto& [name, text] : given.headers) {
            headers_.push_back({name.c_str(), text.c_str()});
        }
        raw_.struct_size = sizeof raw_;
        raw_.flags = (given.use_cache ? 0 : GX_COMPILE_NO_CACHE) |
                     (given.relocatable ? GX_COMPILE_RELOCATABLE : 0) |
                     (given.as_written ? GX_COMPILE_AS_WRITTEN : 0);
        raw_.name = given.name.c_str();
        std::tie(raw_.options, raw_.option_count) = list(given.options);
        std::tie(raw_.defines, raw_.define_count) = list(given.defines);
        std::tie(raw_.include_folders, raw_.include_folder_count) = list(folders_);
        std::tie(raw_.instantiations, raw_.instantiation_count) = list(given.instantiations);
        raw_.headers = headers_.data();
        raw_.header_count = static_cast<std::uint32_t>(headers_.size());
    }

    const gx_compile_options* get() const noexcept { return &raw_; }

private:
    std::pair<const char* const*, std::uint32_t> list(const std::vector<std::string>& strings) {
        std::vector<const char*>& pointers = lists_.emplace_back();
        for (const std::string& text : strings) {
            pointers.push_back(text.c_str());
        }
        return {pointers.data(), static_cast<std::uint32_t>(pointers.size())};
    }

    std::vector<std::string> folders_;
    std::vector<gx_header> headers_;
    std::vector<std::vector<const char*>> lists_;
    gx_compile_options raw_{};
};

} // namespace detail

/// One of the things that Context::link joins.
class LinkInput {
public:
    /// Source if it ends in .cu; else PTX, a cubin, a fatbin, an object, a library or a .gxm file.
    static LinkInput file(const std::filesystem::path& path) {
        return {GX_INPUT_FILE, detail::utf8(path), {}};
    }

    static LinkInput source(std::string name, std::string text) {
        return {GX_INPUT_SOURCE, std::move(name), std::move(text)};
    }

    static LinkInput image(std::string name, std::string bytes) {
        return {GX_INPUT_IMAGE, std::move(name), std::move(bytes)};
    }

    gx_link_input raw() const noexcept {
        return {kind_, 0, name_.c_str(), bytes_.data(), bytes_.size()};
    }

private:
    LinkInput(std::uint32_t kind, std::string name, std::string bytes)
        : kind_(kind), name_(std::move(name)), bytes_(std::move(bytes)) {}

    std::uint32_t kind_;
    std::string name_;
    std::string bytes_;
};

/// What modules and programs both tell. The results are valid as long as the object.
template <class Handle>
class Code : public Owner<Handle> {
public:
    /// The warnings of the compiler and the linker.
    std::string_view log() const { return info().log; }
    bool is_from_cache() const { return info().is_from_cache != 0; }

    std::span<const gx_signature* const> kernels() const {
        const gx_module_info known = info();
        return {known.kernels, known.kernel_count};
    }

    std::span<const gx_variable* const> variables() const {
        const gx_module_info known = info();
        return {known.variables, known.variable_count};
    }

protected:
    using Owner<Handle>::Owner;

    gx_module_info info() const {
        if constexpr (std::is_same_v<Handle, gx_module>) {
            return detail::ask<gx_module_info>(gx_module_get_info, this->handle());
        } else {
            return detail::ask<gx_module_info>(gx_program_get_info, this->handle());
        }
    }
};

class Module : public Code<gx_module> {
public:
    Module(detail::SharedContext context, gx_module module) noexcept
        : Code(module, gx_module_release), context_(std::move(context)) {}

    /// Looks the kernel up, so keep the result to launch it many times.
    Kernel operator[](const std::string& name) const {
        return Kernel(detail::ask<gx_kernel>(gx_module_get_kernel, handle(), name.c_str()));
    }

    /// Sets a __constant__, __device__ or __managed__ variable, from all that a launch takes. A
    /// buffer or a texture must outlive its use there.
    template <class T>
    void write(const std::string& variable, const T& value) const {
        detail::Describer describe;
        const gx_value given = describe.for_variable(value);
        check(gx_module_write_value(handle(), variable.c_str(), &given));
    }

    /// Fills in a value, or a range that has the variable's length.
    template <class T>
    void read(const std::string& variable, T& into) const {
        static_assert(!std::is_const_v<T>, "read() writes to its argument");
        detail::Describer describe;
        const gx_value given = describe.for_variable(into);
        check(gx_module_read_value(handle(), variable.c_str(), &given));
    }

    template <class T>
    T read(const std::string& variable) const {
        T value{};
        read(variable, value);
        return value;
    }

    /// The variable's memory, valid as long as the module.
    template <class T>
    DeviceSpan<T> symbol(const std::string& variable) const {
        gx_device_ptr address = 0;
        std::uint64_t bytes = 0;
        check(gx_module_get_elements(handle(), variable.c_str(), detail::element_type<T>(),
                                     &address, &bytes));
        return DeviceSpan<std::byte>(context_.get(), address, bytes).as<T>();
    }

    /// Binds a reference such as `texture<float, 2> image;`. The module keeps the texture alive.
    void bind(const std::string& reference, const Texture& texture) const {
        check(gx_module_bind_texture(handle(), reference.c_str(), texture.handle()));
    }

    void bind(const std::string& reference, const Surface& surface) const {
        check(gx_module_bind_surface(handle(), reference.c_str(), surface.handle()));
    }

private:
    detail::SharedContext context_;
};

/// Compiled code that belongs to no device, to inspect or to save as a .gxm file.
class Program : public Code<gx_program> {
public:
    /// Compiles to PTX, and to a cubin for each architecture (90 for sm_90).
    static Program build(const std::filesystem::path& source, const CompileOptions& options = {},
                         std::span<const std::uint32_t> architectures = {}) {
        return Program(detail::ask<gx_program>(
            gx_program_build, detail::utf8(source).c_str(), detail::RawOptions(options).get(),
            architectures.data(), static_cast<std::uint32_t>(architectures.size())));
    }

    static Program open(const std::filesystem::path& file) {
        return Program(detail::ask<gx_program>(gx_program_open, detail::utf8(file).c_str()));
    }

    explicit Program(gx_program program) noexcept : Code(program, gx_program_release) {}

    /// Each path at which build() looked for a header, whether or not one is there.
    std::span<const char* const> header_paths() const {
        const gx_module_info known = info();
        return {known.header_paths, known.header_path_count};
    }

    /// The bytes of its .gxm file.
    std::span<const std::byte> image() const {
        const void* start = nullptr;
        std::uint64_t bytes = 0;
        check(gx_program_get_image(handle(), &start, &bytes));
        return {static_cast<const std::byte*>(start), bytes};
    }
};

} // namespace gx
