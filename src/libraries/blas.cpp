#include "libraries/blas.hpp"

#include "algorithms/checks.hpp"
#include "libraries/cublas.hpp"

namespace gx::libraries {
namespace {

Number float_type_of(const Buffer& buffer) {
    const Number number = algorithms::number_of(buffer.view.type());
    if (!transfer::is_float(number)) {
        fail(Status::mismatch, "BLAS takes half, bfloat16, float and double, but was given ",
             buffer.view.type_name(), ". Convert the buffer.");
    }
    return number;
}

Number common_float_type(const Buffer& one, const Buffer& other) {
    if (float_type_of(one) != float_type_of(other)) {
        fail(Status::mismatch, "BLAS cannot mix ", one.view.type_name(), " with ",
             other.view.type_name(), ". Convert one of the buffers.");
    }
    return float_type_of(one);
}

/// A buffer as a batch of matrices, as the product sees them.
struct Operand {
    Operand(const Buffer& given, core::Shape stored, bool transposed)
        : buffer(given), shape(stored), is_transposed(transposed),
          rows(transposed ? stored.width : stored.height),
          columns(transposed ? stored.height : stored.width) {}

    std::string text() const {
        return concat(shape.depth != 1 ? concat(shape.depth, " of ") : "", rows, " x ", columns,
                      is_transposed ? " once transposed" : "");
    }

    /// BLAS steps over the gaps between rows itself, so most need no copy.
    Matrix place(FunctionRef<CUdeviceptr(const Buffer&)> give_to_job) const {
        const core::View& view = buffer.view;
        const std::uint64_t size = view.element_size();
        const bool keeps_gaps =
            shape == view.shape() && buffer.address() != 0 && view.raw().row_pitch % size == 0;
        const std::uint64_t stride = keeps_gaps ? view.raw().row_pitch / size : shape.width;
        const std::uint64_t height = keeps_gaps ? view.raw().rows_per_slice : shape.height;
        const core::View with_gaps =
            core::View::of(view.type(), view.bytes() / size).at(nullptr, buffer.address());
        return {.address = give_to_job(keeps_gaps ? buffer.with(with_gaps) : buffer),
                .row_stride = static_cast<std::int64_t>(std::max<std::uint64_t>(stride, 1)),
                .batch_stride = static_cast<std::int64_t>(shape.depth != 1 ? stride * height : 0),
                .is_transposed = is_transposed};
    }

    const Buffer& buffer;
    core::Shape shape;
    bool is_transposed;
    std::uint64_t rows;
    std::uint64_t columns;
};

Operand matrix(const Buffer& buffer, const char* name, bool is_transposed) {
    if (!buffer.view.has_shape()) {
        fail(Status::argument, "The matrix ", name, " has ", buffer.view.length(),
             " elements, but no rows. Reshape the buffer, or make it a 2D one.");
    }
    return {buffer, buffer.view.shape(), is_transposed};
}

Operand column(const Buffer& buffer) {
    return {buffer, {.width = 1, .height = buffer.view.length()}, false};
}

void multiply(std::string_view name, const Operand& c, const Operand& a, const Operand& b,
              const ProductOptions& options, const Stream* stream) {
    const Number input = common_float_type(a.buffer, b.buffer);
    const bool is_widened = input < Number::float32 && float_type_of(c.buffer) == Number::float32;
    const Number output = is_widened ? Number::float32 : common_float_type(a.buffer, c.buffer);
    if (a.columns != b.rows) {
        fail(Cause::sizes_differ, "Cannot multiply ", a.text(), " by ", b.text(),
             ", in rows x columns. The first's columns must be the second's rows.");
    }
    const auto fits_batch = [&](const Operand& factor) {
        return factor.shape.depth == 1 || factor.shape.depth == c.shape.depth;
    };
    if (c.rows != a.rows || c.columns != b.columns || !fits_batch(a) || !fits_batch(b)) {
        fail(Cause::sizes_differ, "The product of ", a.text(), " and ", b.text(), " does not fit ",
             c.text(), ", in rows x columns.");
    }

    Job job(name, {&c.buffer, &a.buffer, &b.buffer}, stream);
    job.target().require_live(name);
    if (c.buffer.view.length() == 0) {
        return;
    }
    const auto read = [&](const Buffer& buffer) { return job.input(buffer); };
    queue_math<Cublas>(
        job, Product{.input = input,
                     .output = output,
                     .rows = static_cast<std::int64_t>(c.rows),
                     .columns = static_cast<std::int64_t>(c.columns),
                     .inner = static_cast<std::int64_t>(a.columns),
                     .batch = static_cast<std::int64_t>(c.shape.depth),
                     .alpha = options.alpha,
                     .beta = options.beta,
                     .a = a.place(read),
                     .b = b.place(read),
                     .c = c.place([&](const Buffer& buffer) { return job.update(buffer); })});
    job.finish();
}

/// `y` is changed unless there is a `result`. Of these three, one may be null.
void work_on_vectors(std::string_view name, VectorWork::Kind kind, double alpha, const Buffer* x,
                     const Buffer* y, const Buffer* result, const Stream* stream) {
    const Buffer& first = x != nullptr ? *x : *y;
    const Buffer& second = y != nullptr ? *y : *x;
    VectorWork work{kind, common_float_type(first, second),
                    static_cast<std::int64_t>(first.view.length()), alpha};
    core::common_shape(second.view, first.view);
    if (result != nullptr) {
        common_float_type(*result, first);
        algorithms::require_length(result->view, 1, "The result");
    }

    Job job(name, {x, y, result}, stream);
    job.target().require_live(name);
    work.x = x != nullptr ? job.input(*x) : 0;
    if (y != nullptr) {
        work.y = result != nullptr ? job.input(*y) : job.update(*y);
    }
    work.result = result != nullptr ? job.output(*result) : 0;
    if (work.length != 0) {
        queue_math<Cublas>(job, work);
    } else if (result != nullptr) {
        job.clear(work.result, result->view.bytes());
    }
    job.finish();
}

} // namespace

void gemm(const Buffer& c, const Buffer& a, const Buffer& b, const ProductOptions& options,
          const Stream* stream) {
    multiply("gx_gemm", matrix(c, "c", false), matrix(a, "a", options.transposes_a),
             matrix(b, "b", options.transposes_b), options, stream);
}

void gemv(const Buffer& y, const Buffer& a, const Buffer& x, const ProductOptions& options,
          const Stream* stream) {
    multiply("gx_gemv", column(y), matrix(a, "a", options.transposes_a), column(x), options,
             stream);
}

void dot(const Buffer& result, const Buffer& x, const Buffer& y, const Stream* stream) {
    work_on_vectors("gx_dot", VectorWork::Kind::dot, 1, &x, &y, &result, stream);
}

void nrm2(const Buffer& result, const Buffer& x, const Stream* stream) {
    work_on_vectors("gx_nrm2", VectorWork::Kind::norm, 1, &x, nullptr, &result, stream);
}

void axpy(const Buffer& y, double alpha, const Buffer& x, const Stream* stream) {
    work_on_vectors("gx_axpy", VectorWork::Kind::axpy, alpha, &x, &y, nullptr, stream);
}

void scal(const Buffer& x, double alpha, const Stream* stream) {
    work_on_vectors("gx_scal", VectorWork::Kind::scale, alpha, nullptr, &x, nullptr, stream);
}

} // namespace gx::libraries
