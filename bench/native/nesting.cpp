#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t field_count = 13;
constexpr std::size_t field_length = mebibyte;
constexpr std::size_t row_count = 10'000;
constexpr std::size_t row_length = 256;

struct Fields {
    std::array<std::vector<float>, field_count> arrays;
};
GX_STRUCT(Fields, arrays);

CUdeviceptr bare_upload(const BareDriver& driver, std::span<const std::byte> bytes) {
    CUdeviceptr address = 0;
    check(driver.MemAlloc(&address, bytes.size()));
    check(driver.MemcpyHtoD(address, bytes.data(), bytes.size()));
    return address;
}

void bump_by_hand(const BareDriver& driver, CUfunction kernel, Fields& fields) {
    std::array<CUdeviceptr, field_count> on_device{};
    for (std::size_t i = 0; i < field_count; ++i) {
        on_device[i] = bare_upload(driver, std::as_bytes(std::span(fields.arrays[i])));
    }
    void* parameter = on_device.data();
    check(driver.LaunchKernel(kernel, field_length / 256, 1, 1, 256, 1, 1, 0, nullptr, &parameter,
                              nullptr));
    for (std::size_t i = 0; i < field_count; ++i) {
        check(
            driver.MemcpyDtoH(fields.arrays[i].data(), on_device[i], field_length * sizeof(float)));
        check(driver.MemFree(on_device[i]));
    }
}

void add_field_cases(Rig& rig) {
    Fields& fields = keep(Fields());
    fields.arrays.fill(std::vector<float>(field_length));
    const gx::Kernel& bump = keep(rig.kernels["bump_fields"]);
    Case timed = {.before = [&] { fields.arrays.back().back() = 0; },
                  .verify = [&] { return fields.arrays.back().back() == 1; }};

    timed.name = "fields/gx C++";
    timed.work = [&] { bump.run({field_length / 256, 256}, fields); };
    add_case(timed, &rig);
    timed.name = "fields/driver";
    timed.work = [&, kernel = rig.bare_kernel("bump_fields")] {
        bump_by_hand(rig.driver, kernel, fields);
    };
    timed.is_bare = true;
    add_case(timed, &rig);
}

void add_row_cases(Rig& rig) {
    const auto& rows = keep(std::vector(row_count, std::vector(row_length, 1.0F)));
    const gx::Kernel& sum = keep(rig.kernels["sum_rows"]);
    const auto sums_to_all = [&](auto&& on_device) {
        std::array<float, 1> total{};
        sum.run(gx::Grid::covering(row_count), on_device, row_count, row_length, total);
        return total[0] == row_count * row_length;
    };

    auto& mirror = keep(std::optional<gx::Mirror>());
    add_case({.name = "rows/gx",
              .work = [&] { mirror = sum.mirror(0, rows); },
              .before = [&] { mirror.reset(); },
              .verify = [=, &mirror] { return sums_to_all(*mirror); }},
             &rig);

    auto& addresses = keep(std::vector<CUdeviceptr>());
    add_case({.name = "rows/driver",
              .work =
                  [&] {
                      for (const std::vector<float>& row : rows) {
                          addresses.push_back(
                              bare_upload(rig.driver, std::as_bytes(std::span(row))));
                      }
                      check(rig.driver.CtxSynchronize());
                  },
              .before =
                  [&] {
                      for (const CUdeviceptr address : std::exchange(addresses, {})) {
                          check(rig.driver.MemFree(address));
                      }
                  },
              .verify = [=, &addresses] { return sums_to_all(std::as_const(addresses)); },
              .is_bare = true,
              .rounds = 3},
             &rig);
}

} // namespace

void add_nesting_cases(Rig& rig) {
    add_field_cases(rig);
    add_row_cases(rig);
}

} // namespace bench
