#include "libraries/cublas.hpp"

namespace gx::libraries {
namespace {

/// A cudaDataType.
int data_type(Number number) {
    switch (number) {
    case Number::float16: return 2;
    case Number::bfloat16: return 14;
    case Number::float32: return 0;
    default: return 1;
    }
}

/// Doubles are worked on as doubles, and all the others as floats.
Number working_type(Number number) {
    return std::max(number, Number::float32);
}

class Factor {
public:
    Factor(double value, Number number)
        : wide_(value), narrow_(static_cast<float>(value)), is_wide_(number == Number::float64) {}

    const void* get() const { return is_wide_ ? static_cast<const void*>(&wide_) : &narrow_; }

private:
    double wide_;
    float narrow_;
    bool is_wide_;
};

} // namespace

Cublas::Cublas(core::Device& device) : driver_(device.driver()) {
    const compiler::Target target = device.target();
    const OptionalLibrary library({"cuBLAS", "GX_CUBLAS", toolkit_file_names("cublas", 0, target)},
                                  target);
    int (*create)(Handle*) = nullptr;
    library.find(create, "cublasCreate_v2");
    library.find(destroy_, "cublasDestroy_v2");
    library.find(describe_, "cublasGetStatusString");
    library.find(set_stream_, "cublasSetStream_v2");
    library.find(set_pointer_mode_, "cublasSetPointerMode_v2");
    library.find(gemm_, "cublasGemmStridedBatchedEx_64");
    library.find(dot_, "cublasDotEx_64");
    library.find(nrm2_, "cublasNrm2Ex_64");
    library.find(axpy_, "cublasAxpyEx_64");
    library.find(scal_, "cublasScalEx_64");
    const driver::Current current(driver_);
    check(create(&handle_));
}

Cublas::~Cublas() {
    attempt([this] {
        const driver::Current current(driver_);
        destroy_(handle_);
    });
}

void Cublas::queue(const algorithms::Job& job, const Product& product) {
    constexpr int compute_as_floats = 68;
    constexpr int compute_as_doubles = 70;
    constexpr int default_algorithm = -1;
    const Factor alpha(product.alpha, product.input);
    const Factor beta(product.beta, product.input);
    const int input = data_type(product.input);
    const Matrix& a = product.a;
    const Matrix& b = product.b;
    const Matrix& c = product.c;
    // cuBLAS sees each of our matrices transposed, and so is asked for b a.
    call(job, Scalars::on_host, [&] {
        return gemm_(handle_, b.is_transposed ? 1 : 0, a.is_transposed ? 1 : 0, product.columns,
                     product.rows, product.inner, alpha.get(), b.address, input, b.row_stride,
                     b.batch_stride, a.address, input, a.row_stride, a.batch_stride, beta.get(),
                     c.address, data_type(product.output), c.row_stride, c.batch_stride,
                     product.batch,
                     product.input == Number::float64 ? compute_as_doubles : compute_as_floats,
                     default_algorithm);
    });
}

void Cublas::queue(const algorithms::Job& job, const VectorWork& work) {
    using enum VectorWork::Kind;
    const int type = data_type(work.number);
    const int working = data_type(working_type(work.number));
    const Factor alpha(work.alpha, work.number);
    const Size length = work.length;
    call(job, work.result != 0 ? Scalars::on_device : Scalars::on_host, [&] {
        switch (work.kind) {
        case dot:
            return dot_(handle_, length, work.x, type, 1, work.y, type, 1, work.result, type,
                        working);
        case norm: return nrm2_(handle_, length, work.x, type, 1, work.result, type, working);
        case axpy:
            return axpy_(handle_, length, alpha.get(), working, work.x, type, 1, work.y, type, 1,
                         working);
        default: return scal_(handle_, length, alpha.get(), working, work.y, type, 1, working);
        }
    });
}

void Cublas::call(const algorithms::Job& job, Scalars scalars, FunctionRef<int()> function) {
    const std::scoped_lock lock(mutex_);
    const core::Submission submission(job.target().queue, job.uses());
    check(set_stream_(handle_, submission.stream()));
    check(set_pointer_mode_(handle_, static_cast<int>(scalars)));
    check(function());
}

void Cublas::check(int status) const {
    constexpr int allocation_failed = 3;
    constexpr int not_supported = 15;
    if (status == allocation_failed) {
        fail(Status::out_of_memory, "cuBLAS ran out of memory on ", driver_.id(), '.');
    }
    if (status != 0) {
        fail(status == not_supported ? Status::unsupported : Status::driver, "cuBLAS failed on ",
             driver_.id(), ": ", describe_(status), '.');
    }
}

} // namespace gx::libraries
