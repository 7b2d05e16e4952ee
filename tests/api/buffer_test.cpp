#include "support.hpp"

namespace gx::test {
namespace {

using Buffers = ApiTest;

template <class Function, class... Arguments>
gx_buffer made(Function function, const gx_buffer& from, Arguments... arguments) {
    return detail::ask<gx_buffer>(function, &from, arguments...);
}

template <class T>
gx_buffer on_host(std::vector<T>& elements) {
    return detail::host_buffer(elements);
}

TEST_F(Buffers, KnowTheirTypeLengthShapeAndPitch) {
    const auto image = gpu.allocate_pitched<float>({5, 3, 2});
    const gx_buffer part = image.region({2, 2, 1}, 3, 1, 1).raw();
    EXPECT_EQ(part.type, gx_type{GX_TYPE_FLOAT32});
    EXPECT_EQ(part.length, 4U);
    EXPECT_THAT(part.shape, ElementsAre(2, 2, 1));
    EXPECT_EQ(part.row_pitch, image.pitch());
    EXPECT_EQ(part.address, image.address() + 4 * image.pitch() + 12);
    EXPECT_EQ(detail::ask<std::uint64_t>(gx_buffer_get_bytes, &part), image.pitch() + 8);
}

TEST_F(Buffers, AreKernelArguments) {
    const auto cells = gpu.upload(std::array{1, 2});
    const gx_buffer second = made(gx_buffer_slice, cells.raw(), 1U, 1U);
    std::vector<int> own = {5};
    const Kernel add = kernels["add"];
    for (const gx_buffer& buffer : {second, on_host(own)}) {
        const std::array values = {
            detail::ask<gx_value>(gx_buffer_get_value, &buffer),
            gx_value{.kind = GX_VALUE_PLAIN, .type = GX_TYPE_INT32, .bits = 10}};
        check(gx_run(add.handle(), &one_thread.raw(), values.data(), 2));
    }
    EXPECT_THAT(cells.to_vector(), ElementsAre(1, 12));
    EXPECT_THAT(own, ElementsAre(15));
}

TEST_F(Buffers, ARegionIsFilledAndCopiedWithoutItsNeighbours) {
    const auto flat = gpu.upload(counting<int>(12));
    const PitchedSpan<int> rows = flat.reshape({4, 3});
    rows.region({2, 2}, 1, 1).fill(-1);
    rows.region({1, 2}, 3, 0).copy_from(rows.region({1, 2}, 0, 1));
    EXPECT_THAT(flat.to_vector(), ElementsAre(0, 1, 2, 4, 4, -1, -1, 8, 8, -1, -1, 11));
    EXPECT_TRUE(rows.region({0, 0}, 4, 3).to_vector().empty());
}

TEST_F(Buffers, PaddedRowsAndArraysAreFilledWithAnyElement) {
    using Pixel = std::array<std::uint8_t, 3>;
    const auto volume = gpu.allocate_pitched<Pixel>({3, 2, 2});
    volume.fill({1, 2, 3});
    volume.region({3, 1, 2}, 0, 1).fill({4, 5, 6});
    std::vector<Pixel> expected(12, {1, 2, 3});
    std::fill_n(&expected[3], 3, Pixel{4, 5, 6});
    std::fill_n(&expected[9], 3, Pixel{4, 5, 6});
    EXPECT_EQ(volume.to_vector(), expected);

    const auto array = gpu.create_array<float>(2, 2);
    array.fill(1.5F);
    EXPECT_THAT(array.to_vector(), Each(1.5F));
}

TEST_F(Buffers, AViewKeepsTheBytesAndThePitch) {
    const auto image = gpu.allocate_pitched<std::uint16_t>({2, 2});
    image.upload(std::array<std::uint16_t, 4>{1, 2, 3, 4});
    EXPECT_THAT(image.as<std::uint32_t>().to_vector(), ElementsAre(0x20001, 0x40003));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, image.as<double>(), "row's 4 bytes", "double");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, made(gx_buffer_slice, image.raw(), 0U, 1U), "side by side");
}

TEST_F(Buffers, HoldTypesThatGxDoesNotKnow) {
    struct Undescribed {
        char tag;
        long double value;
    };
    const auto buffer = gpu.upload(std::vector<Undescribed>{{'a', 1}, {'b', 2}});
    EXPECT_EQ(buffer.slice(1, 1).to_vector().front().value, 2);
}

TEST_F(Buffers, PaddedSamplesAreConvertedOnAStreamAndInAGraph) {
    const auto frame = gpu.allocate_host<std::uint16_t>(7);
    std::ranges::copy(std::array{2, 4, 6, 999, 8, 10, 12}, frame.begin());
    const gx_buffer samples = made(gx_buffer_reshape, detail::host_buffer(frame), 3U, 2U, 1U, 4U);
    const auto image = gpu.allocate_pitched<float>({3, 2});
    const Stream stream = gpu.create_stream();
    const auto convert = [&] { detail::convert(image.raw(), samples, {0.5, 1}, stream.handle()); };
    convert();
    stream.synchronize();
    EXPECT_THAT(image.to_vector(), ElementsAre(2, 3, 4, 5, 6, 7));

    const Graph graph = stream.record_graph(convert);
    frame[6] = 100;
    graph.launch();
    std::vector<std::uint8_t> bytes(6);
    detail::convert(on_host(bytes), image.raw(), {.scale = 10});
    EXPECT_THAT(bytes, ElementsAre(20, 30, 40, 50, 60, 255));
    EXPECT_EQ(graph.launch_count(), 0U);
}

TEST_F(Buffers, NumbersAreConvertedWithinTheDevice) {
    const auto numbers = gpu.upload(std::array{1, 2, 3, 4});
    detail::convert(numbers.as<float>().raw(), numbers.raw(), {.scale = 0.5});
    EXPECT_THAT(numbers.as<float>().to_vector(), ElementsAre(0.5, 1, 1.5, 2));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT,
                   detail::convert(numbers.as<short>().slice(0, 4).raw(), numbers.raw(), {}),
                   "overlap");
}

TEST_F(Buffers, EachRefusalHasItsCause) {
    const auto cells = gpu.allocate<int>(6);
    const auto cause_of = [](gx_status status, const std::function<void()>& action) {
        EXPECT_THAT(refusal(status, action), testing::EndsWith("."));
        return static_cast<int>(gx_last_error_cause());
    };
    const auto bad_argument = [&](auto action) { return cause_of(GX_ERROR_ARGUMENT, action); };
    EXPECT_EQ(bad_argument([&] { cells.upload(std::vector<int>(5)); }), GX_CAUSE_SIZES_DIFFER);
    EXPECT_EQ(bad_argument([&] { cells.reshape({3, 2}).copy_from(cells.reshape({2, 3})); }),
              GX_CAUSE_SIZES_DIFFER);
    EXPECT_EQ(bad_argument([&] { cells.slice(2, SIZE_MAX); }), GX_CAUSE_OUT_OF_RANGE);
    EXPECT_EQ(bad_argument([&] { cells.reshape({3, 2}).region({1, 1}, 3, 0); }),
              GX_CAUSE_OUT_OF_RANGE);
    EXPECT_EQ(bad_argument([&] { cells.upload_converted(std::vector<char>(6), {.scale = 0}); }),
              GX_CAUSE_OUT_OF_RANGE);
    EXPECT_EQ(bad_argument([&] { gpu.allocate<int>(SIZE_MAX / 2); }), GX_CAUSE_OVERFLOW);
    EXPECT_EQ(
        cause_of(GX_ERROR_MISMATCH, [&] { detail::copy(cells.raw(), cells.as<float>().raw()); }),
        GX_CAUSE_OTHER);
}

TEST_F(Buffers, OneThatIsFilledInByHandIsChecked) {
    const auto cells = gpu.allocate<int>(6);
    std::vector<int> host(6);
    const auto copy_into = [&](auto change) {
        gx_buffer rows = cells.reshape({3, 2}).raw();
        change(rows);
        detail::copy(rows, on_host(host));
    };
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, copy_into([](gx_buffer& rows) { rows.shape[1] = 3; }),
                   "3 x 3 x 1", "length is 6");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, copy_into([](gx_buffer& rows) { rows.row_pitch = 8; }),
                   "8 bytes apart");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, copy_into([](gx_buffer& rows) { rows.row_pitch = 16; }),
                   "past its end");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, copy_into([](gx_buffer& rows) { rows.rank = 4; }), "rank");
    EXPECT_REFUSED(GX_ERROR_HANDLE, copy_into([](gx_buffer& rows) { rows.context = nullptr; }),
                   "gx_context");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, detail::copy(on_host(host), on_host(host)), "Both sides");
}

} // namespace
} // namespace gx::test
