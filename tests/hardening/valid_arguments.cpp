#include "valid_arguments.hpp"

namespace gx::test {
namespace {

constexpr const char* module_file = "tests/data/version1.gxm";
constexpr std::uint32_t texture_2d = 0x0DE1;
constexpr gx_texel_shape four_texels{.struct_size = sizeof(gx_texel_shape),
                                     .type = GX_TYPE_INT32,
                                     .channels = 1,
                                     .width = 2,
                                     .height = 2};

template <class T>
Word word(T* pointer) {
    return reinterpret_cast<Word>(pointer);
}

void ignore_end(void* /*data*/, gx_status /*status*/, const char* /*message*/) {}

} // namespace

template <class T>
Word ValidArguments::keep(T object) {
    return word(kept_.emplace_back(std::make_shared<T>(object)).get());
}

template <class Handle, class Make, class... Arguments>
Handle ValidArguments::add_handle(const std::string& type, Make make, Arguments... arguments) {
    const auto released = detail::ask<Handle>(make, arguments...);
    check(gx_release_later(released));
    stale_[type] = word(released);
    const auto live = detail::ask<Handle>(make, arguments...);
    handles_[type] = values_[type] = word(live);
    return live;
}

ValidArguments::ValidArguments(const char* device, std::string function, bool has_opengl)
    : function_(std::move(function)), has_opengl_(has_opengl), gpu_(device),
      cells_(gpu_.upload(std::vector<int>(64))) {
    add_data();
    add_structs();
    add_algorithms();
    add_libraries();
    add_handles();
    prepare_state();
}

ValidArguments::~ValidArguments() {
    gpu_.synchronize();
    gx_synchronize(handle<gx_context>("gx_context"));
    for (const auto& [type, live] : handles_) {
        gx_release_later(reinterpret_cast<void*>(live));
    }
    count_handles();
}

Word ValidArguments::value(const std::string& type, const std::string& name) {
    const std::array keys = {function_ + ' ' + name, type + ' ' + name, type};
    for (const std::string& key : keys) {
        if (values_.contains(key)) {
            return values_[key];
        }
    }
    if (type.ends_with(type.starts_with("const ") ? "**" : "*")) {
        // An output. If it is a struct, this is its struct_size.
        return keep(std::array<Word, 32>{256});
    }
    throw std::logic_error("Add a valid `" + type + ' ' + name + "` to valid_arguments.cpp.");
}

void ValidArguments::await_callbacks() {
    spin_until([] { return detail::ask<std::uint64_t>(gx_count_notifications, ignore_end) == 0; });
}

void ValidArguments::add_data() {
    const Word host = keep(std::array<int, 64>{});
    const gx_log_callback ignore_warning = nullptr;
    values_ = {
        {"int32_t", 1},
        {"uint32_t", 0},
        {"uint32_t count", 2},
        {"uint32_t threads", 32},
        {"uint32_t target", texture_2d},
        {"uint64_t", 4},
        {"uint64_t pitch", 128},
        {"uint64_t size", 8},
        {"uint64_t start", 0},
        {"uint64_t height", 1},
        {"uint64_t depth", 1},
        {"gx_buffer_reshape width", 2},
        {"gx_buffer_reshape height", 2},
        {"uint64_t row_stride", 0},
        {"double", 1},
        {"gx_type", GX_TYPE_INT32},
        {"gx_device_ptr", cells_.address()},
        {"gx_device_ptr from", cells_.address() + 128},
        {"void*", host},
        {"const void*", host},
        {"gx_log_callback", word(ignore_warning)},
        {"gx_done_callback", word(ignore_end)},
        {"const char* device", word(gpu_.info().id)},
        {"const char* name", word("variable")},
        {"const char* path", word(kernel_file)},
        {"const char* source", word("__global__ void k() {}")},
        {"const uint32_t* architectures", keep(std::array<std::uint32_t, 2>{75, 80})},
        {"gx_module_compile_bytes data", word("//  ")},
        {"gx_module_compile_async data", word("//  ")},
        {"gx_module_bind_surface name", word("sheet")},
        {"gx_module_bind_texture name", word("table")},
        {"gx_module_get_kernel name", word("add")},
        {"gx_module_get_elements type", GX_TYPE_INT32},
        {"gx_module_load image", word(kernel_image().data())},
        {"gx_module_load bytes", kernel_image().size()},
        {"gx_module_load_file path", word(module_file)},
        {"gx_program_open path", word(module_file)},
        {"gx_module_link count", 1},
        {"gx_set_copy_threads count", 0},
    };
}

void ValidArguments::add_structs() {
    auto* const host = reinterpret_cast<int*>(values_.at("void*"));
    const gx_value total{
        .kind = GX_VALUE_DEVICE, .type = GX_TYPE_INT32, .bits = cells_.address(), .count = 1};
    const gx_value amount{.kind = GX_VALUE_PLAIN, .type = GX_TYPE_INT32, .bits = 1};
    const auto four_ints = [this](std::size_t first) { return cells_.slice(first, 4).raw(); };
    static const std::string ptx = ptx_preamble + ".visible .entry k() { ret; }";
    values_.insert({
        {"void** params", keep(std::array{keep(cells_.address()), keep(1)})},
        {"const gx_value* values", keep(std::array{total, amount})},
        {"const gx_value* value",
         keep(gx_value{.kind = GX_VALUE_ARRAY, .type = GX_TYPE_INT32, .data = host, .count = 1})},
        {"const gx_field*",
         keep(std::array<gx_field, 2>{{{"a", 0, GX_TYPE_INT32}, {"b", 4, GX_TYPE_INT32}}})},
        {"const gx_place* to", keep(gx_place{.struct_size = sizeof(gx_place), .host = host})},
        {"const gx_place* from",
         keep(gx_place{.struct_size = sizeof(gx_place), .address = cells_.address()})},
        {"const gx_buffer*", keep(four_ints(0))},
        {"const gx_buffer* from", keep(four_ints(32))},
        {"const gx_box*", keep(gx_box{{1, 0, 0}, {2, 1, 1}})},
        {"const gx_conversion*",
         keep(gx_conversion{sizeof(gx_conversion), GX_TYPE_INT16, GX_TYPE_FLOAT32})},
        {"const gx_compile_options*", keep(gx_compile_options{sizeof(gx_compile_options)})},
        {"const gx_link_input*",
         keep(gx_link_input{GX_INPUT_IMAGE, 0, "k.ptx", ptx.data(), ptx.size()})},
        {"const gx_launch_config*", keep(one_thread.raw())},
        {"const gx_texel_shape*", keep(four_texels)},
        {"const gx_sampler*", keep(gx_sampler{sizeof(gx_sampler)})},
    });
}

void ValidArguments::add_algorithms() {
    const auto expression = [this](const char* text) {
        return keep(gx_expression{.struct_size = sizeof(gx_expression), .text = text});
    };
    const auto part = [this](std::size_t first, std::size_t length) {
        return keep(cells_.slice(first, length).raw());
    };
    const auto counts = [this](std::size_t length) {
        return keep(cells_.slice(40, 2 * length).as<std::int64_t>().raw());
    };
    values_.insert({
        {"const gx_expression*", expression("a + b")},
        {"gx_map expression", expression("i")},
        {"gx_select expression", expression("x")},
        {"gx_select_alloc expression", expression("x")},
        {"gx_map input_count", 1},
        {"double to", 2},
        {"gx_reduce target", part(32, 1)},
        {"gx_sum target", part(32, 1)},
        {"gx_find_extremes values", part(32, 2)},
        {"gx_find_extremes positions", counts(2)},
        {"gx_select count", counts(1)},
        {"gx_sort values", part(32, 4)},
        {"gx_histogram counts", counts(2)},
        {"gx_fill_normal buffer", keep(cells_.as<float>().raw())},
    });
}

void* ValidArguments::export_nothing() const {
    return to_dlpack(cells_.slice(0, 0));
}

void ValidArguments::add_libraries() {
    const DeviceSpan<float> floats = cells_.as<float>();
    for (const char* name : {"a", "b", "c"}) {
        values_[std::string("const gx_buffer* ") + name] =
            keep(floats.slice(0, 4).reshape({2, 2}).raw());
    }
    values_.insert({
        {"const gx_buffer* x", keep(floats.slice(8, 2).raw())},
        {"const gx_buffer* y", keep(floats.slice(10, 2).raw())},
        {"gx_dot target", keep(floats.slice(12, 1).raw())},
        {"gx_nrm2 target", keep(floats.slice(12, 1).raw())},
        {"gx_fft input", keep(floats.slice(0, 4).raw())},
        {"gx_fft target", keep(floats.slice(8, 6).as<std::array<float, 2>>().raw())},
        {"uint32_t ranks", 1},
    });
}

void ValidArguments::add_handles() {
    const auto context = add_handle<gx_context>("gx_context", gx_context_create, gpu_.info().id);
    const auto module = add_handle<gx_module>("gx_module", gx_module_load, context,
                                              kernel_image().data(), kernel_image().size());
    const auto kernel = add_handle<gx_kernel>("gx_kernel", gx_module_get_kernel, module, "add");
    const auto stream = add_handle<gx_stream>("gx_stream", gx_stream_create, context, 0);
    const auto array = add_handle<gx_array>("gx_array", gx_array_create, context, &four_texels);
    add_handle<gx_event>("gx_event", gx_event_create, context, 0);
    add_handle<gx_host_memory>("gx_host_memory", gx_host_alloc, context, 4, GX_HOST_PINNED);
    add_handle<gx_program>("gx_program", gx_program_open, module_file);
    add_handle<gx_texture>("gx_texture", gx_texture_create, array, nullptr);
    add_handle<gx_surface>("gx_surface", gx_surface_create, array);
    add_handle<gx_mirror>("gx_mirror", gx_mirror_create, kernel, 0,
                          reinterpret_cast<const gx_value*>(values_.at("const gx_value* value")));
    add_handle<gx_graph>("gx_graph", [&](gx_graph* out) {
        gx_launch_config config = one_thread.raw();
        config.stream = stream;
        check(gx_graph_begin(stream));
        check(gx_launch(kernel, &config, reinterpret_cast<void**>(values_.at("void** params")), 2));
        return gx_graph_end(stream, out);
    });
    add_handle<gx_communicator>("gx_communicator", gx_communicator_create, context, nullptr, 0, 1,
                                0);
    add_handle<gx_tensor>("gx_tensor", [&](gx_tensor* out) {
        return gx_dlpack_import(context, export_nothing(), GX_TYPE_INT32, nullptr, 0, out);
    });
    if (has_opengl_) {
        add_handle<gx_gl_resource>("gx_gl_resource", [&](gx_gl_resource* out) {
            return function_ == "gx_gl_map_texture"
                       ? gx_gl_register_texture(context, 1, texture_2d, 0, out)
                       : gx_gl_register_buffer(context, 1, 0, out);
        });
    }
}

void ValidArguments::add_mirror_of_a_struct() {
    const std::array<gx_value, 2> fields = {
        {{.kind = GX_VALUE_NULL, .name = "values"},
         {.kind = GX_VALUE_PLAIN, .type = GX_TYPE_INT32, .name = "length"}}};
    const Word row = keep(gx_value{.kind = GX_VALUE_RECORD,
                                   .data = reinterpret_cast<void*>(keep(fields)),
                                   .count = fields.size()});
    const Kernel kernel(detail::ask<gx_kernel>(gx_module_get_kernel, handle<gx_module>("gx_module"),
                                               "double_rows"));
    check(gx_mirror_release(handle<gx_mirror>("gx_mirror")));
    add_handle<gx_mirror>("gx_mirror", gx_mirror_create, kernel.handle(), 0,
                          reinterpret_cast<const gx_value*>(row));
    values_["const gx_value* value"] = row;
    values_["const char* field"] = word("length");
}

void ValidArguments::prepare_state() {
    const auto stream = handle<gx_stream>("gx_stream");
    check(gx_event_record(handle<gx_event>("gx_event"), nullptr));
    values_["void* native"] = word(detail::ask<void*>(gx_stream_get_native, stream));
    values_["void* handle"] = handles_.at("gx_event");
    if (function_ == "gx_dlpack_import") {
        values_["void* managed"] = word(export_nothing());
    } else if (function_ == "gx_graph_end") {
        check(gx_graph_begin(stream));
    } else if (function_ == "gx_stream_take_back") {
        detail::ask<void*>(gx_stream_lend, stream);
    } else if (function_.starts_with("gx_mirror_") && function_.ends_with("_field")) {
        add_mirror_of_a_struct();
    } else if (function_ == "gx_context_pop") {
        check(gx_context_push(gpu_.handle()));
    } else if (function_ == "gx_gl_unmap") {
        gx_device_ptr address = 0;
        std::uint64_t bytes = 0;
        check(gx_gl_map_buffer(handle<gx_gl_resource>("gx_gl_resource"), &address, &bytes));
    } else if (function_.starts_with("gx_free")) {
        values_["gx_device_ptr"] = detail::ask<gx_device_ptr>(gx_alloc, gpu_.handle(), 4);
    }
}

} // namespace gx::test
