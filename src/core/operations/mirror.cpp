#include "core/operations/mirror.hpp"

#include "core/arguments/packed_transfer.hpp"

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
    if (member.type->kind != Kind::pointer && !transfer::is_struct(*member.type)) {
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

const reflect::Member& field_called(const Type& type, std::string_view name) {
    if (!transfer::is_struct(type)) {
        fail(Status::not_found, "The mirror has no field '", name, "' within ", type.name,
             ", which is not a struct. Name the field that holds it.");
    }
    const reflect::Member* const found =
        transfer::Pairing({&name, 1}, members_of(type)).member_for(0);
    if (found == nullptr || name.empty()) {
        fail(Status::not_found, "The mirror has no field '", name, "'. The kernel's struct is ",
             transfer::layout_text(type), ".");
    }
    if (found->bit_count != 0) {
        fail(Status::argument, "The field '", name,
             "' is a bit-field, which has no bytes of its "
             "own. Name the struct that holds it.");
    }
    return *found;
}

std::shared_ptr<Lease> new_address_lease() {
    return std::make_shared<Lease>("a mirror that has been pushed since with arrays of other "
                                   "lengths, and so has moved. Give the launch its arguments "
                                   "again, or record the graph again.");
}

std::shared_ptr<Lease> new_bytes_lease() {
    return std::make_shared<Lease>("a mirror by value, whose fields have been pushed since. Give "
                                   "the launch its arguments again, or let the kernel take a "
                                   "pointer, which sees each push.");
}

void renew(std::shared_ptr<Lease>& lease, std::shared_ptr<Lease> next) noexcept {
    std::exchange(lease, std::move(next))->revoke();
}

void wait_for_uses_of(const Resource& resource) {
    Fence users;
    resource.add_uses_to(users);
    users.wait();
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
        transfer::Packer packer(mirror.kernel_->signature(),
                                {.is_checked = checker.is_checked(),
                                 .takes_host_data = true,
                                 .ignores_const = true,
                                 .labels_arrays = checker.wants_arrays()},
                                mirror.kernel_->module()->check_records(), checker, image);
        const transfer::Location pointer{.is_parameter = true};
        const Type* const element = mirror.pointer_.element;
        const bool has_single_root =
            transfer::is_struct(mirror.declared_) ||
            (is_one_object(given) && element != nullptr && transfer::is_struct(*element));
        if (has_single_root) {
            single_root = image.build(element->size, element->alignment, true);
            image.link(pointer, *single_root);
            if (checker.wants_arrays()) {
                image.labels().push_back(
                    {pointer, mirror.parameter_,
                     mirror.kernel_->signature().parameters[mirror.parameter_].name, element->size,
                     &mirror.pointer_, true});
            }
            packer.pack(mirror.parameter_, given, *element, *single_root);
        } else {
            packer.pack(mirror.parameter_, given, mirror.pointer_, pointer);
        }
        size = image.seal(false);
    }

    transfer::Location root_of_fields() const {
        if (!single_root) {
            fail(Status::argument, "The mirror is of an array, which has no fields. Push or pull "
                                   "the whole.");
        }
        return *single_root;
    }
};

Mirror::Mirror(std::shared_ptr<Kernel> kernel, std::uint32_t parameter, Values value)
    : kernel_(std::move(kernel)), parameter_(parameter),
      declared_(mirrored_type(*kernel_, parameter)), pointer_(pointer_for(declared_)),
      address_lease_(new_address_lease()), bytes_lease_(new_bytes_lease()) {
    push(value);
}

void Mirror::push(Values value) {
    Packing packing(*this, value);
    std::vector<transfer::PackedImage::Range> shape = packing.image.shape();
    std::vector<std::byte> root_bytes(packing.single_root ? pointer_.element->size : 0);
    decltype(references_) references;
    references[{}] = std::move(packing.checker.keep_alive());
    auto address_lease = new_address_lease();
    auto bytes_lease = new_bytes_lease();
    Context& context = kernel_->context();

    const std::scoped_lock lock(mutex_);
    // Keeping the allocation lets the graphs that hold this mirror see the new data.
    std::shared_ptr<const Memory> memory = memory_;
    if (memory && shape == shape_) {
        wait_for_users();
    } else {
        memory = std::make_shared<Memory>(context.allocator(), packing.size);
    }
    upload_image(context, packing.image, *memory);
    if (packing.single_root) {
        std::copy_n(packing.image.at(*packing.single_root), root_bytes.size(), root_bytes.data());
    }

    const bool has_moved = memory != memory_ || packing.root != root_;
    if (has_moved) {
        renew(address_lease_, std::move(address_lease));
    }
    if (std::exchange(has_root_drifted_, false) || has_moved || root_bytes != root_bytes_) {
        renew(bytes_lease_, std::move(bytes_lease));
    }
    memory_ = std::move(memory);
    shape_ = std::move(shape);
    std::swap(references_, references);
    root_ = packing.root;
    root_bytes_ = std::move(root_bytes);
    root_writes_fetched_ = root_writers_->use_count();
}

void Mirror::pull(Values value) {
    Packing packing(*this, value);
    const std::scoped_lock lock(mutex_);
    require_same_shape(packing, "it cannot be pulled. Pull before resizing, or push first.");
    packing.image.bind(memory_->address());
    wait_for_users();
    download_image(kernel_->context().device(), packing.image, *memory_);
}

void Mirror::push_field(std::string_view path, Values value) {
    const transfer::PackedImage::Range field = find_field(path);
    Packing packing(*this, value);
    auto bytes_lease = new_bytes_lease();
    const std::scoped_lock lock(mutex_);
    require_same_shape(packing, "one field cannot be pushed. Pull, resize, and push the whole.");
    const transfer::Location start = packing.root_of_fields() + field.offset;
    KeepAlive& references = references_[{field.offset, field.size}];
    wait_for_users();
    upload_ranges(kernel_->context(), packing.image, *memory_,
                  packing.image.reachable_from(start, field.size));
    std::swap(references, packing.checker.keep_alive());

    const std::span pushed(packing.image.at(start), field.size);
    const auto kept = std::span(root_bytes_).subspan(field.offset, field.size);
    if (std::exchange(has_root_drifted_, false) || !std::ranges::equal(pushed, kept)) {
        renew(bytes_lease_, std::move(bytes_lease));
    }
    std::ranges::copy(pushed, kept.begin());
}

void Mirror::pull_field(std::string_view path, Values value) {
    const transfer::PackedImage::Range field = find_field(path);
    Packing packing(*this, value);
    const std::scoped_lock lock(mutex_);
    require_same_shape(packing, "no field can be pulled. Pull before resizing, or push first.");
    const transfer::Location start = packing.root_of_fields() + field.offset;
    packing.image.bind(memory_->address());
    wait_for_users();
    download_ranges(kernel_->context().device(), packing.image, *memory_,
                    packing.image.reachable_from(start, field.size));
}

transfer::PackedImage::Range Mirror::find_field(std::string_view path) const {
    const Type* type = pointer_.element != nullptr ? pointer_.element : &pointer_;
    std::uint64_t offset = 0;
    for (std::size_t start = 0; start <= path.size();) {
        const std::string_view name = path.substr(start, path.find('.', start) - start);
        const reflect::Member& field = field_called(*type, name);
        type = field.type;
        offset += field.offset;
        start += name.size() + 1;
    }
    return {offset, type->size};
}

void Mirror::require_same_shape(const Packing& packing, std::string_view consequence) const {
    if (packing.image.shape() != shape_) {
        const reflect::Signature& signature = kernel_->signature();
        transfer::refuse_argument(
            signature, parameter_, signature.parameters[parameter_].name,
            concat("has arrays of other lengths than when it was pushed, so ", consequence));
    }
}

/// A launch on another stream must not see half of a push, nor a pull half of its results.
void Mirror::wait_for_users() const {
    kernel_->context().queue().synchronize();
    wait_for_uses_of(*memory_);
}

bool Mirror::is_usable() const noexcept {
    const std::scoped_lock lock(mutex_);
    return std::ranges::all_of(references_,
                               [](const auto& field) { return field.second.are_usable(); });
}

std::string Mirror::write(const Type& type, std::byte* to, KeepAlive& keep_alive) {
    const std::scoped_lock lock(mutex_);
    keep_alive.add(memory_);
    if (!std::ranges::all_of(references_,
                             [](const auto& field) { return field.second.is_empty(); })) {
        keep_alive.add_unseen(); // There may be thousands, and a push may change them.
    }
    const Type* const element = pointer_.element;
    if (type.kind == Kind::pointer && (type.element == nullptr || element == nullptr ||
                                       transfer::is_same_device_type(*type.element, *element))) {
        keep_alive.add(address_lease_);
        if (!type.element_is_const) {
            keep_alive.add(root_writers_);
        }
        std::memcpy(to, &root_, sizeof root_);
        return "";
    }
    return write_by_value(type, to, keep_alive);
}

std::string Mirror::write_by_value(const Type& type, std::byte* to, KeepAlive& keep_alive) {
    if (root_bytes_.empty() || type.size != root_bytes_.size() ||
        !transfer::is_same_device_type(type, *pointer_.element)) {
        return concat("is a mirror made for ", declared_.name, ", but the kernel takes ", type.name,
                      ". Make a mirror for this parameter.");
    }
    fetch_root_if_written();
    keep_alive.add(bytes_lease_);
    std::ranges::copy(root_bytes_, to);
    return "";
}

void Mirror::fetch_root_if_written() {
    const std::uint64_t writes = root_writers_->use_count();
    if (writes == root_writes_fetched_) {
        return;
    }
    wait_for_uses_of(*root_writers_);
    std::vector<std::byte> fetched(root_bytes_.size());
    // Not on the default stream, which may be busy with something else.
    kernel_->context().device().blocking_stager().download(
        root_, fetched.size(), [&](std::span<std::byte> piece, std::uint64_t offset) {
            std::ranges::copy(piece, fetched.data() + offset);
        });
    has_root_drifted_ = has_root_drifted_ || fetched != root_bytes_;
    root_bytes_ = std::move(fetched);
    root_writes_fetched_ = writes;
}

} // namespace gx::core
