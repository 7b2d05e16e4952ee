#include "buffers.hpp"

#include "algorithms/algorithms.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

algorithms::Expression read_expression(const gx_expression* given) {
    const gx_expression expression = read_options(required(given, "expression"), "expression");
    return {required(expression.text, "text"),
            items(expression.values, expression.value_count, "values")};
}

/// They lie as far apart as the first one's struct_size says, which a later release may raise.
std::vector<core::Buffer> read_buffers(const gx_buffer* first, std::uint32_t count) {
    std::vector<core::Buffer> buffers;
    for (const gx_buffer* next = first; buffers.size() < count;) {
        buffers.push_back(read_buffer(next, "inputs"));
        next = reinterpret_cast<const gx_buffer*>(reinterpret_cast<const std::byte*>(next) +
                                                  first->struct_size);
    }
    return buffers;
}

} // namespace

gx_status gx_map(const gx_buffer* target, const gx_buffer* inputs, uint32_t input_count,
                 const gx_expression* expression, gx_stream stream) {
    return guarded([&] {
        if (input_count > algorithms::most_map_inputs) {
            misuse("there are ", input_count, " inputs, and a map takes ",
                   algorithms::most_map_inputs,
                   ". Pass the others as named values, and read them as name[i].");
        }
        algorithms::map(read_buffer(target, "target"), read_buffers(inputs, input_count),
                        read_expression(expression), object_or_null(stream).get());
    });
}

gx_status gx_reduce(const gx_buffer* target, const gx_buffer* input,
                    const gx_expression* expression, const void* initial, gx_stream stream) {
    return guarded([&] {
        algorithms::reduce(read_buffer(target, "target"), read_buffer(input, "input"),
                           read_expression(expression), required(initial, "initial"),
                           object_or_null(stream).get());
    });
}

gx_status gx_sum(const gx_buffer* target, const gx_buffer* input, gx_stream stream) {
    return guarded([&] {
        algorithms::sum(read_buffer(target, "target"), read_buffer(input, "input"),
                        object_or_null(stream).get());
    });
}

gx_status gx_find_extremes(const gx_buffer* values, const gx_buffer* positions,
                           const gx_buffer* input, gx_stream stream) {
    return guarded([&] {
        algorithms::find_extremes(or_null(read_optional_buffer(values, "values")),
                                  or_null(read_optional_buffer(positions, "positions")),
                                  read_buffer(input, "input"), object_or_null(stream).get());
    });
}

gx_status gx_scan(const gx_buffer* target, const gx_buffer* input, const gx_expression* expression,
                  const void* initial, gx_stream stream) {
    return guarded([&] {
        const auto combine =
            expression != nullptr ? std::optional(read_expression(expression)) : std::nullopt;
        algorithms::scan(read_buffer(target, "target"), read_buffer(input, "input"),
                         or_null(combine), initial, object_or_null(stream).get());
    });
}

gx_status gx_select(const gx_buffer* target, const gx_buffer* count, const gx_buffer* input,
                    const gx_expression* expression, gx_stream stream) {
    return guarded([&] {
        algorithms::select(read_buffer(target, "target"), read_buffer(count, "count"),
                           read_buffer(input, "input"), read_expression(expression),
                           object_or_null(stream).get());
    });
}

gx_status gx_select_alloc(const gx_buffer* input, const gx_expression* expression, gx_stream stream,
                          gx_buffer* out) {
    return answer_struct(out, [&] {
        const core::Buffer source = read_buffer(input, "input");
        const core::View made = algorithms::select_into_new(source, read_expression(expression),
                                                            object_or_null(stream).get());
        return made.at(source.view.raw().context, made.raw().address).raw();
    });
}

gx_status gx_sort(const gx_buffer* keys, const gx_buffer* values, uint32_t flags,
                  gx_stream stream) {
    return guarded([&] {
        require_flags(flags, GX_SORT_DESCENDING);
        algorithms::sort(read_buffer(keys, "keys"), or_null(read_optional_buffer(values, "values")),
                         flags == GX_SORT_DESCENDING, object_or_null(stream).get());
    });
}

gx_status gx_histogram(const gx_buffer* counts, const gx_buffer* input, double from, double to,
                       gx_stream stream) {
    return guarded([&] {
        algorithms::histogram(read_buffer(counts, "counts"), read_buffer(input, "input"), from, to,
                              object_or_null(stream).get());
    });
}

gx_status gx_fill_uniform(const gx_buffer* buffer, uint64_t seed, double from, double to,
                          gx_stream stream) {
    return guarded([&] {
        algorithms::fill_uniform(read_buffer(buffer), seed, from, to, object_or_null(stream).get());
    });
}

gx_status gx_fill_normal(const gx_buffer* buffer, uint64_t seed, double mean, double deviation,
                         gx_stream stream) {
    return guarded([&] {
        algorithms::fill_normal(read_buffer(buffer), seed, mean, deviation,
                                object_or_null(stream).get());
    });
}
