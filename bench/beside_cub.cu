// Times gx's algorithms beside CUB's device-wide calls. bench/run.py builds it with nvcc.
//
// Each time is one call and the wait for it. CUB is given its scratch memory beforehand, and gx
// takes its own inside the call.

#include "timing.cuh"

#include <cub/cub.cuh>

namespace {

constexpr int bins = 256;

struct Root {
    __device__ float operator()(float x) const { return sqrtf(x); }
};

struct Larger {
    __device__ float operator()(float a, float b) const { return a > b ? a : b; }
};

struct IsBright {
    __device__ bool operator()(float x) const { return x > 0.5F; }
};

class Comparison {
public:
    Comparison(const gx::Context& gpu, int length)
        : gpu_(gpu), n_(length), x_(gpu.allocate<float>(length)), y_(gpu.allocate<float>(length)),
          values_(gpu.allocate<float>(length)), counts_(gpu.allocate<std::uint64_t>(bins)),
          spare_(gpu.allocate<float>(2 * std::size_t(length))),
          scratch_(gpu.allocate<char>(std::size_t(length) + (1 << 20))) {}

    void run() {
        float* const x = x_.device_pointer();
        float* const y = y_.device_pointer();
        const gx::DeviceSpan<float> first = y_.slice(0, 1);
        const auto first_of_y = [&] { return first.to_vector().front(); };
        const auto sum_of_y = [&] { return y_.sum<double>(); };

        compare(
            "map", [&] { y_.map_from("sqrtf(x)", {x_}, stream_); },
            [&](void*, std::size_t&) {
                return cub::DeviceTransform::Transform(x, y, n_, Root{}, native_);
            },
            sum_of_y);
        compare(
            "sum", [&] { x_.sum_to(first, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceReduce::Sum(scratch, bytes, x, y, n_, native_);
            },
            first_of_y);
        compare(
            "reduce", [&] { x_.reduce_to(first, "a > b ? a : b", 0, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceReduce::Reduce(scratch, bytes, x, y, n_, Larger{}, 0.0F, native_);
            },
            first_of_y);
        // CUB finds one end at a time, and is timed for just the one.
        compare(
            "min and max", [&] { x_.min_max_to(y_.slice(0, 2), stream_); },
            [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceReduce::ArgMin(scratch, bytes, x, y, counts_.device_pointer(), n_,
                                                 native_);
            },
            first_of_y);
        compare(
            "scan", [&] { x_.scan_to(y_, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceScan::InclusiveSum(scratch, bytes, x, y, n_, native_);
            },
            sum_of_y);
        const gx::Expression is_bright = gx::Expression("x > limit").with("limit", 0.5F);
        compare(
            "select", [&] { x_.select_to(y_, counts_.slice(0, 1), is_bright, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceSelect::If(scratch, bytes, x, y, counts_.device_pointer(), n_,
                                             IsBright{}, native_);
            },
            sum_of_y);
        compare(
            "histogram", [&] { x_.histogram_to(counts_, 0, 1, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceHistogram::HistogramEven(scratch, bytes, x,
                                                           counts_.as<int>().device_pointer(),
                                                           bins + 1, 0.0F, 1.0F, n_, native_);
            },
            [&] { return counts_.as<int>().sum(); });
        compare_sorts();
    }

private:
    using CubCall = std::function<cudaError_t(void* scratch, std::size_t& bytes)>;

    void compare_sorts() {
        using Pair = cub::DoubleBuffer<float>;
        Pair keys;
        const auto fresh_keys = [&] {
            return keys = Pair(x_.device_pointer(), spare_.device_pointer());
        };
        const auto early_keys = [&] {
            const bool is_in_spare = std::exchange(keys.selector, 0) != 0;
            return (is_in_spare ? spare_ : x_).slice(0, n_ / 2).sum<double>();
        };
        compare(
            "sort", [&] { x_.sort(gx::SortOrder::ascending, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                fresh_keys();
                return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, n_, 0, 32, native_);
            },
            early_keys);
        compare(
            "sort pairs", [&] { x_.sort(values_, gx::SortOrder::ascending, stream_); },
            [&](void* scratch, std::size_t& bytes) {
                fresh_keys();
                Pair values(values_.device_pointer(), spare_.device_pointer() + n_);
                return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, n_, 0, 32,
                                                       native_);
            },
            early_keys);
    }

    /// `digest` sums up the result, which must be the same from both.
    void compare(const char* name, const std::function<void()>& with_gx, const CubCall& with_cub,
                 const std::function<double()>& digest) {
        const auto call_cub = [&] {
            std::size_t bytes = scratch_.size();
            require_success(with_cub(scratch_.device_pointer(), bytes));
        };
        for (int round = -2; round < rounds; ++round) {
            time(round >= 0, name, "gx C++", with_gx);
            const double from_gx = digest();
            time(round >= 0, name, "CUB", call_cub);
            if (const double from_cub = digest();
                !(std::abs(from_gx - from_cub) <= 1e-3 * from_cub)) {
                throw std::runtime_error(std::string("gx and CUB disagree on ") + name);
            }
        }
    }

    void time(bool is_counted, const char* name, const char* who,
              const std::function<void()>& call) {
        x_.fill_uniform(1);
        y_.fill(0);
        counts_.fill(0);
        gpu_.synchronize();
        time_once(is_counted, name + (' ' + std::to_string(n_)), who, stream_, call);
    }

    const gx::Context& gpu_;
    const gx::Stream stream_ = gpu_.create_stream();
    const cudaStream_t native_ = static_cast<cudaStream_t>(stream_.native());
    int n_;
    gx::Buffer<float> x_;
    gx::Buffer<float> y_;
    gx::Buffer<float> values_;
    gx::Buffer<std::uint64_t> counts_;
    gx::Buffer<float> spare_;
    gx::Buffer<char> scratch_;
};

} // namespace

int main() {
    const gx::Context gpu("cuda:0");
    for (const int length : {4 << 10, 1 << 20, 64 << 20}) {
        Comparison(gpu, length).run();
    }
}
