#include "valid_arguments.hpp"

#include "libraries/dlpack_abi.hpp"

#include <cstring>
#include <set>
#include <sstream>

namespace gx::test {
namespace {

struct Parameter {
    std::string type;
    std::string name;
};

struct Function {
    std::string name;
    std::vector<Parameter> parameters;
    std::function<gx_status(const Word*)> call;
};

std::vector<Parameter> parse_parameters(const char* list) {
    std::vector<Parameter> parameters;
    std::istringstream text(list);
    for (std::string each; std::getline(text >> std::ws, each, ',');) {
        const std::size_t space = each.rfind(' ');
        parameters.push_back({each.substr(0, space), each.substr(space + 1)});
    }
    return parameters;
}

template <class T>
T from_word(Word word) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(word);
    } else {
        return static_cast<T>(word);
    }
}

template <class... Parameters, std::size_t... index>
gx_status call_with(gx_status (*function)(Parameters...), const Word* words,
                    std::index_sequence<index...>) {
    return function(from_word<Parameters>(words[index])...);
}

template <class... Parameters>
gx_status call_with(gx_status (*function)(Parameters...), const Word* words) {
    return call_with(function, words, std::index_sequence_for<Parameters...>());
}

std::vector<Function> abi_functions() {
    std::vector<Function> functions;
#define GX_FUNCTION(name, parameters)                                                              \
    functions.push_back({#name, parse_parameters(parameters),                                      \
                         +[](const Word* words) { return call_with(name, words); }});
#include "abi_functions.inc"
#undef GX_FUNCTION
    return functions;
}

/// Where gx.h gives null a meaning, as "function name" or "name".
const std::set<std::string> may_be_null = {
    "user_data",
    "options",
    "sampler",
    "gx_context_create device",
    "gx_get_counters device",
    "gx_event_record stream",
    "gx_graph_launch stream",
    "gx_remove_log_callback callback",
    "gx_buffer_copy stream",
    "gx_buffer_convert stream",
    "gx_buffer_fill stream",
    "gx_map stream",
    "gx_reduce stream",
    "gx_sum stream",
    "gx_find_extremes stream",
    "gx_scan stream",
    "gx_select stream",
    "gx_select_alloc stream",
    "gx_sort stream",
    "gx_histogram stream",
    "gx_fill_uniform stream",
    "gx_fill_normal stream",
    "gx_gemm stream",
    "gx_gemv stream",
    "gx_dot stream",
    "gx_nrm2 stream",
    "gx_axpy stream",
    "gx_scal stream",
    "gx_fft stream",
    "gx_all_reduce stream",
    "gx_broadcast stream",
    "gx_all_gather stream",
    "gx_send_receive stream",
    "gx_communicator_create id",
    "gx_dlpack_export native",
    "gx_dlpack_import native",
    "gx_find_extremes values",
    "gx_find_extremes positions",
    "gx_scan expression",
    "gx_scan initial",
    "gx_sort values",
    "gx_set_log_callback callback",
    "gx_stream_borrow native",
    "gx_free address",
};

/// Where no number is out of range, or where a bad one is found later and warned of.
const std::set<std::string> takes_any_number = {
    "priority",
    "enabled",
    "scale",
    "offset",
    "buffer",
    "texture",
    "target",
    "seed",
    "alpha",
    "beta",
    "timeout_ms",
    "mean",
    "deviation",
    "gx_histogram to",
    "gx_set_copy_threads count",
    "gx_free_later address",
};

/// A count of an array that the caller made is the caller's word: gx cannot know better.
const std::set<std::string> counts_host_array = {
    "gx_type_define count", "gx_module_link count", "gx_program_build count",
    "gx_mirror_push_field value", "gx_mirror_pull_field value"};

const std::set<std::string> sized_structs = {
    "gx_installation",    "gx_device_info", "gx_memory_info", "gx_module_info", "gx_kernel_info",
    "gx_compile_options", "gx_place",       "gx_conversion",  "gx_texel_shape", "gx_launch_config",
    "gx_sampler",         "gx_buffer",      "gx_expression",  "gx_counters"};

/// The handles and sizes inside structs, by the parameter's type.
const std::multimap<std::string, std::size_t> inner_handles = {
    {"const gx_launch_config*", offsetof(gx_launch_config, stream)},
    {"const gx_place*", offsetof(gx_place, array)},
};
const std::multimap<std::string, std::size_t> inner_sizes = {
    {"const gx_place*", offsetof(gx_place, row_pitch)},
    {"const gx_place*", offsetof(gx_place, rows_per_slice)},
    {"const gx_place*", offsetof(gx_place, origin[0])},
    {"const gx_place*", offsetof(gx_place, origin[1])},
    {"const gx_place*", offsetof(gx_place, origin[2])},
    {"const gx_texel_shape*", offsetof(gx_texel_shape, width)},
    {"const gx_texel_shape*", offsetof(gx_texel_shape, height)},
    {"const gx_texel_shape*", offsetof(gx_texel_shape, depth)},
    {"const gx_buffer*", offsetof(gx_buffer, length)},
    {"const gx_box*", offsetof(gx_box, origin[0])},
    {"const gx_box*", offsetof(gx_box, shape[1])},
    {"const gx_value*", offsetof(gx_value, count)},
    {"const gx_field*", offsetof(gx_field, offset)},
    {"const gx_link_input*", offsetof(gx_link_input, bytes)},
};

/// Most wrap to something small when they are doubled, multiplied by 4 or rounded up.
const std::vector<Word> huge_sizes = {~Word{0}, Word{1} << 63, (Word{1} << 62) + 1, ~Word{0} - 255};
const std::set<gx_status> size_refusals = {GX_ERROR_ARGUMENT, GX_ERROR_OUT_OF_MEMORY,
                                           GX_ERROR_MISMATCH};

/// Calls one function with each bad argument in turn among good ones, and then with none.
class Misuser {
public:
    Misuser(const Function& function, const char* device, bool has_opengl)
        : function_(function), valid_(device, function.name, has_opengl) {
        for (const Parameter& parameter : function.parameters) {
            words_.push_back(valid_.value(parameter.type, parameter.name));
        }
    }

    void run() {
        const std::uint64_t handles = count_handles();
        for (index_ = 0; index_ < words_.size(); ++index_) {
            spoil_parameter();
        }
        EXPECT_EQ(count_handles(), handles) << function_.name;
        EXPECT_EQ(function_.call(words_.data()), GX_OK)
            << function_.name << ": " << gx_last_error();
        undo();
    }

private:
    const Parameter& parameter() const { return function_.parameters[index_]; }

    bool is_listed(const std::set<std::string>& list) const {
        return list.contains(parameter().name) ||
               list.contains(function_.name + ' ' + parameter().name);
    }

    Word* handle_output() const {
        const std::string& type = function_.parameters.back().type;
        const bool gives_handle =
            type.ends_with('*') && valid_.handles().contains(type.substr(0, type.size() - 1));
        return gives_handle ? from_word<Word*>(words_.back()) : nullptr;
    }

    void spoil_parameter() {
        const std::string& type = parameter().type;
        if (valid_.handles().contains(type) || parameter().name == "handle") {
            spoil_handle();
        } else if (type.ends_with('*') || type.ends_with("_callback")) {
            spoil_pointer();
        } else if (!is_listed(takes_any_number) && !is_listed(counts_host_array)) {
            spoil_number();
        }
    }

    void spoil_handle() {
        const bool takes_any_kind = parameter().name == "handle";
        const Word live = words_[index_];
        if (function_.name.find("_release") == std::string::npos && !is_listed(may_be_null)) {
            expect_refused(0, {GX_ERROR_HANDLE});
        }
        for (const auto& [kind, other] : valid_.handles()) {
            expect_refused(valid_.stale(kind), {GX_ERROR_HANDLE});
            if (kind != parameter().type && !takes_any_kind) {
                expect_refused(other, {GX_ERROR_HANDLE});
            }
        }
        for (const Word forged : {Word{1}, ~Word{0}, reinterpret_cast<Word>(this), live ^ (1 << 23),
                                  live ^ (Word{1} << 50), live ^ (Word{1} << 63)}) {
            expect_refused(forged, {GX_ERROR_HANDLE});
        }
    }

    void spoil_pointer() {
        if (!is_listed(may_be_null)) {
            expect_refused(0, {GX_ERROR_ARGUMENT});
        }
        const std::string& type = parameter().type;
        const std::size_t start = type.starts_with("const ") ? type.find(' ') + 1 : 0;
        if (sized_structs.contains(type.substr(start, type.size() - start - 1))) {
            std::uint32_t& size = *from_word<std::uint32_t*>(words_[index_]);
            const std::uint32_t right = size;
            for (const std::uint32_t wrong : {0U, 3U, 5U, ~0U}) {
                size = wrong;
                expect_refused(words_[index_], {GX_ERROR_ARGUMENT});
            }
            size = right;
        }
        spoil_fields(inner_handles, {valid_.stale("gx_stream"), valid_.handles().at("gx_event")},
                     {GX_ERROR_HANDLE});
        if (!is_listed(counts_host_array)) {
            spoil_fields(inner_sizes, huge_sizes, size_refusals);
        }
    }

    void spoil_fields(const std::multimap<std::string, std::size_t>& fields,
                      const std::vector<Word>& bad_values, const std::set<gx_status>& refusals) {
        for (const auto& [type, offset] : fields) {
            if (type != parameter().type) {
                continue;
            }
            std::byte* const field = from_word<std::byte*>(words_[index_]) + offset;
            Word right = 0;
            std::memcpy(&right, field, sizeof right);
            for (const Word bad : bad_values) {
                SCOPED_TRACE(std::to_string(bad) + " at offset " + std::to_string(offset));
                std::memcpy(field, &bad, sizeof bad);
                expect_refused(words_[index_], refusals);
            }
            std::memcpy(field, &right, sizeof right);
        }
    }

    void spoil_number() {
        const bool is_narrow = parameter().type.ends_with("32_t") || parameter().type == "gx_type";
        for (const Word huge : is_narrow ? std::vector{~Word{0}, Word{1} << 31} : huge_sizes) {
            expect_refused(huge, size_refusals);
        }
        if (parameter().type == "gx_device_ptr" && !is_listed(may_be_null)) {
            expect_refused(0, {GX_ERROR_ARGUMENT});
        }
    }

    void expect_refused(Word bad, const std::set<gx_status>& refusals) {
        std::vector<Word> words = words_;
        words[index_] = bad;
        Word* const output = index_ + 1 != words.size() ? handle_output() : nullptr;
        if (output != nullptr) {
            *output = 1;
        }
        const gx_status status = function_.call(words.data());
        EXPECT_TRUE(refusals.contains(status) && (output == nullptr || *output == 0))
            << function_.name << " with " << parameter().name << " = 0x" << std::hex << bad
            << " gave status 0x" << status << ": " << (status != GX_OK ? gx_last_error() : "");
    }

    void undo() {
        if (function_.name.ends_with("_async")) {
            ValidArguments::await_callbacks();
        }
        if (const Word* const output = handle_output()) {
            gx_release_later(from_word<void*>(*output));
        } else if (function_.name == "gx_dlpack_export") {
            // At once, since the stream must outlive it.
            auto* const tensor = *from_word<libraries::dl::Versioned**>(words_.back());
            tensor->deleter(tensor);
        } else if (function_.name == "gx_context_push") {
            gx_context_pop(from_word<gx_context>(words_.front()));
        } else if (function_.name == "gx_stream_lend") {
            gx_stream_take_back(from_word<gx_stream>(words_.front()), 0);
        } else if (function_.name == "gx_range_push") {
            gx_range_pop();
        }
    }

    const Function& function_;
    ValidArguments valid_;
    std::vector<Word> words_;
    std::size_t index_ = 0;
};

/// NVIDIA's libraries cannot work through the stand-in, which alone has OpenGL.
const std::set<std::string> needs_real_device = {"gx_gemm", "gx_gemv", "gx_dot", "gx_nrm2",
                                                 "gx_axpy", "gx_scal", "gx_fft"};

void misuse_every_function(const char* device, bool is_stand_in) {
    const Context keeps_device_open(device);
    const std::uint64_t handles = count_handles();
    const std::vector<Function> functions = abi_functions();
    EXPECT_GT(functions.size(), 100U);
    for (const Function& function : functions) {
        const bool is_for_other_device = is_stand_in ? needs_real_device.contains(function.name)
                                                     : function.name.starts_with("gx_gl_");
        // An id would need NCCL, and would open a port.
        if (!is_for_other_device && function.name != "gx_communicator_make_id") {
            Misuser(function, device, is_stand_in).run();
        }
    }
    EXPECT_EQ(count_handles(), handles);
}

TEST(Misuse, IsRefusedByEveryFunction) {
    with_stand_in([](StandIn& driver) {
        driver.major_architecture = 99; // So that gx compiles to PTX.
        misuse_every_function("cuda:0", true);
        // A tensor's deleter, which holds the device, may still be waiting for its work.
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
        spin_until([&] {
            return driver.live_objects == 0 || std::chrono::steady_clock::now() > deadline;
        });
        EXPECT_EQ(driver.live_objects, 0);
    });
}

TEST(Misuse, IsRefusedOnTheChosenDevice) {
    misuse_every_function(nullptr, false);
}

} // namespace
} // namespace gx::test
