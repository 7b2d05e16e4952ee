#include "core/operations/mirror.hpp"

#include "core/arguments/packed_transfer.hpp"
#include "core/operations/copy.hpp"

#include <cstring>

namespace gx::core {
namespace {

using reflect::Kind;
using reflect::Type;

const Type& mirrored_type(const Kernel& kernel, std::uint32_t parameter) {
    const reflect::Signature& signature = kernel.signature();
    if (signature.level != reflect::Level::full) {
        fail(Status::unsupported, reflect::to_string(signature),
             ": a mirror needs the kernel's types. Load it from source or a .gxm file.");
    }
    if (parameter >= signature.parameters.size()) {
        fail(Status::argument, reflect::to_string(signature), ": there is no parameter ", parameter,
             ", counting from 0.");
    }
    const reflect::Member& member = signature.parameters[parameter];
    if (member.type->kind != Kind::pointer && member.type->kind != Kind::record) {
        transfer::refuse_argument(signature, parameter, member.name,
                                  "is neither a struct nor a pointer, so it cannot be mirrored. "
                                  "Parameters are counted from 0 here.");
    }
    return *member.type;
}

Type pointer_for(const Type& declared) {
    if (declared.kind == Kind::pointer) {
        return declared;
    }
    return {.kind = Kind::pointer, .name = declared.name, .size = 8, .element = &declared};
}

bool is_one_object(const gx_value& value) {
    return value.kind == GX_VALUE_RECORD || value.kind == GX_VALUE_PLAIN;
}

} // namespace

/// The caller's value, checked and laid out.
struct Mirror::Packing {
    CUdeviceptr root = 0;
    transfer::PackedImage image{std::as_writable_bytes(std::span(&root, 1))};
    ArgumentChecker checker;
    std::optional<transfer::Location> single_root;
    std::uint64_t size;

    Packing(const Mirror& mirror, Values value)
        : checker(mirror.context().device(), address_policy(mirror.context().is_checked(), true),
                  value.resolve) {
        checker.refuse_mirrors();
        const gx_value& given = value.items.front();
        transfer::Packer packer(
            mirror.kernel_->signature(),
            {.is_checked = checker.is_checked(), .takes_host_data = true, .ignores_const = true},
            mirror.kernel_->module()->layout_matches(), checker, image);
        const transfer::Location pointer{.is_parameter = true};
        const Type* const element = mirror.pointer_.element;
        const bool has_single_root =
            mirror.declared_.kind == Kind::record ||
            (is_one_object(given) && element != nullptr && element->kind == Kind::record);
        if (has_single_root) {
            single_root = image.build(element->size, element->alignment, true);
            image.link(pointer, *single_root);
            packer.pack(mirror.parameter_, given, *element, *single_root);
        } else {
            packer.pack(mirror.parameter_, given, mirror.pointer_, pointer);
        }
        size = image.seal(false);
    }
};

Mirror::Mirror(std::shared_ptr<Kernel> kernel, std::uint32_t parameter, Values value)
    : kernel_(std::move(kernel)), parameter_(parameter),
      declared_(mirrored_type(*kernel_, parameter)), pointer_(pointer_for(declared_)) {
    push(value);
}

void Mirror::push(Values value) {
    Packing packing(*this, value);
    std::vector<transfer::PackedImage::Range> shape = packing.image.shape();
    std::vector<std::byte> root_bytes(packing.single_root ? pointer_.element->size : 0);
    Context& context = kernel_->context();

    const std::scoped_lock lock(mutex_);
    // Keeping the allocation lets the graphs that hold this mirror see the new data.
    std::shared_ptr<const Memory> memory = memory_;
    if (!memory || shape != shape_) {
        memory = std::make_shared<Memory>(context.allocator(), packing.size);
    }
    upload_image(context, packing.image, *memory);
    if (packing.single_root) {
        std::copy_n(packing.image.at(*packing.single_root), root_bytes.size(), root_bytes.data());
    }
    memory_ = std::move(memory);
    shape_ = std::move(shape);
    std::swap(references_, packing.checker.keep_alive());
    root_ = packing.root;
    root_bytes_ = std::move(root_bytes);
}

void Mirror::pull(Values value) {
    Packing packing(*this, value);
    const std::scoped_lock lock(mutex_);
    if (packing.image.shape() != shape_) {
        const reflect::Signature& signature = kernel_->signature();
        transfer::refuse_argument(signature, parameter_, signature.parameters[parameter_].name,
                                  "has arrays of other lengths than when it was pushed, so it "
                                  "cannot be pulled. Pull before resizing, or push first.");
    }
    packing.image.bind(memory_->address());
    kernel_->context().queue().synchronize();
    download_image(kernel_->context(), packing.image, *memory_);
}

bool Mirror::is_usable() const noexcept {
    const std::scoped_lock lock(mutex_);
    return references_.are_usable();
}

std::string Mirror::write(const Type& type, std::byte* to, KeepAlive& keep_alive) {
    const std::scoped_lock lock(mutex_);
    keep_alive.add(memory_);
    const Type* const element = pointer_.element;
    if (type.kind == Kind::pointer && (type.element == nullptr || element == nullptr ||
                                       transfer::is_same_device_type(*type.element, *element))) {
        is_root_lent_ = is_root_lent_ || !type.element_is_const;
        std::memcpy(to, &root_, sizeof root_);
        return "";
    }
    return write_by_value(type, to);
}

std::string Mirror::write_by_value(const Type& type, std::byte* to) {
    if (root_bytes_.empty() || type.size != root_bytes_.size() ||
        !transfer::is_same_device_type(type, *pointer_.element)) {
        return concat("is a mirror made for ", declared_.name, ", but the kernel takes ", type.name,
                      ". Make a mirror for this parameter.");
    }
    if (is_root_lent_) {
        kernel_->context().synchronize();
        download_admitted(kernel_->context(), root_bytes_.data(), root_, root_bytes_.size(),
                          HostKind::pageable);
    }
    std::ranges::copy(root_bytes_, to);
    return "";
}

} // namespace gx::core
