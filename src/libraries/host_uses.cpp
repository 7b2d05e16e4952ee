#include "libraries/host_math.hpp"
#include "transfer/packing/numbers.hpp"

namespace gx::libraries {
namespace {

std::uint64_t bytes_of(std::int64_t count, Number number) {
    return static_cast<std::uint64_t>(count) * transfer::size_of(number);
}

} // namespace

std::vector<driver::HostUse> uses_of(const Product& product) {
    std::vector<driver::HostUse> uses;
    const auto add = [&](const Matrix& matrix, Number number, std::int64_t rows,
                         std::int64_t columns) {
        if (matrix.is_transposed) {
            std::swap(rows, columns);
        }
        for (std::int64_t item = 0; item < (matrix.batch_stride != 0 ? product.batch : 1); ++item) {
            uses.push_back(
                {.address = matrix.address + bytes_of(item * matrix.batch_stride, number),
                 .row_bytes = bytes_of(columns, number),
                 .is_written = &matrix == &product.c,
                 .rows = static_cast<std::uint64_t>(rows),
                 .pitch = bytes_of(matrix.row_stride, number)});
        }
    };
    add(product.a, product.input, product.rows, product.inner);
    add(product.b, product.input, product.inner, product.columns);
    add(product.c, product.output, product.rows, product.columns);
    return uses;
}

std::vector<driver::HostUse> uses_of(const VectorWork& work) {
    const std::uint64_t bytes = bytes_of(work.length, work.number);
    const bool has_result =
        work.kind == VectorWork::Kind::dot || work.kind == VectorWork::Kind::norm;
    std::vector<driver::HostUse> uses = {{work.x, bytes},
                                         {work.y, bytes, !has_result},
                                         {work.result, bytes_of(1, work.number), true}};
    std::erase_if(uses, [](const driver::HostUse& use) { return use.address == 0; });
    return uses;
}

std::vector<driver::HostUse> uses_of(const Transform& transform) {
    const TransformShape& shape = transform.shape;
    const auto [width, height, depth] = shape.sizes;
    const std::int64_t rows = height * depth * shape.batch;
    const bool is_real = shape.has_real_signal;
    const std::uint64_t signal = bytes_of(rows * (is_real ? width : 2 * width), shape.number);
    const std::uint64_t spectrum =
        bytes_of(rows * 2 * (is_real ? width / 2 + 1 : width), shape.number);
    return {{transform.input, shape.is_inverse ? spectrum : signal},
            {transform.output, shape.is_inverse ? signal : spectrum, true}};
}

} // namespace gx::libraries
