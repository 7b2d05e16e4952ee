#include "support.hpp"

#include <cfenv>
#include <thread>

namespace gx::test {
namespace {

using Contexts = ApiTest;

TEST_F(Contexts, ListsTheGpusAndThenTwoCpuDevices) {
    const std::vector<gx_device_info> all = devices();
    ASSERT_GE(all.size(), 2U);
    EXPECT_STREQ(all[all.size() - 2].id, "cpu:0");
    EXPECT_STREQ(all.back().id, "cpu:1");
    EXPECT_STREQ(Context("any").info().id, all.front().id);
    EXPECT_EQ(gpu.info().warp_size, 32U);
    constexpr int warp_size_attribute = 10;
    EXPECT_EQ(gpu.attribute(warp_size_attribute), 32);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.attribute(-5), "CUdevice_attribute");
}

TEST_F(Contexts, RefusesNamesThatAreNotDevices) {
    for (const char* name : {"", "gpu", "cuda:", "cuda:-1", "cpu:1x", "cuda:99999999999"}) {
        EXPECT_REFUSED(GX_ERROR_ARGUMENT, Context{name}, "cuda:N, cpu, cpu:N or any");
    }
    EXPECT_REFUSED(GX_ERROR_UNAVAILABLE, Context("cpu:2"), "2 cpu devices");
}

TEST_F(Contexts, AMissingGpuSaysHowToChooseTheCpu) {
    EXPECT_REFUSED(GX_ERROR_UNAVAILABLE, Context("cuda:63"), "cuda:63", "GX_DEVICE=cpu");
}

TEST_F(Contexts, ChildrenOutliveTheirParents) {
    gx_context context = nullptr;
    check(gx_context_create(gpu.info().id, &context));
    const Stream stream(detail::ask<gx_stream>(gx_stream_create, context, 0));
    const auto address = detail::ask<gx_device_ptr>(gx_alloc, context, sizeof(int));
    const DeviceSpan<int> total(gpu.handle(), address, 1);
    check(gx_context_release(context));

    const Kernel add = load_kernels(gpu)["add"];
    stream.fill(total, 4);
    add.launch(one_thread.on(stream), total, 3);
    stream.synchronize();
    EXPECT_EQ(value_of(total), 7);
}

TEST_F(Contexts, AContextFreesWhatIsLeftOfItsMemory) {
    gx_device_ptr address = 0;
    {
        const Context other(gpu.info().id);
        check(gx_alloc(other.handle(), 100, &address));
    }
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.borrow<char>(address, 1), "freed");
}

TEST_F(Contexts, StaleAndWrongHandlesAreErrors) {
    gx_event event = nullptr;
    check(gx_event_create(gpu.handle(), 0, &event));
    EXPECT_THAT(refusal(GX_ERROR_HANDLE, gx_synchronize(reinterpret_cast<gx_context>(event))),
                HasSubstr("gx_synchronize: the gx_context is really a gx_event"));
    check(gx_event_release(event));
    const Event takes_its_slot = gpu.create_event();
    EXPECT_THAT(refusal(GX_ERROR_HANDLE, gx_event_synchronize(event)), HasSubstr("released"));
}

TEST_F(Contexts, ReleasesLeaveTheMessageAlone) {
    Event event = gpu.create_event();
    const gx_event handle = event.handle();
    const std::string message = refusal(GX_ERROR_ARGUMENT, gx_free(gpu.handle(), 16));
    event = gpu.create_event();
    EXPECT_EQ(gx_event_release(handle), GX_ERROR_HANDLE);
    EXPECT_EQ(gx_event_release(nullptr), GX_OK);
    EXPECT_EQ(gx_last_error(), message);
    std::thread([] { EXPECT_STREQ(gx_last_error(), ""); }).join();
}

TEST_F(Contexts, QueuedReleasesAreDone) {
    for (int i = 0; i < 100; ++i) {
        check(gx_free_later(gpu.handle(), detail::ask<gx_device_ptr>(gx_alloc, gpu.handle(), 64)));
    }
    const auto stream = detail::ask<gx_stream>(gx_stream_create, gpu.handle(), 0);
    check(gx_release_later(stream));
    EXPECT_EQ(gx_stream_synchronize(stream), GX_ERROR_HANDLE);
    EXPECT_EQ(gx_release_later(stream), GX_ERROR_HANDLE);
    EXPECT_EQ(gpu.memory().live_allocations, 0U);
}

TEST_F(Contexts, MemoryMadeOnOneThreadIsReadOnAnother) {
    const auto buffer = cell(42);
    std::thread([&] { EXPECT_EQ(value_of(buffer), 42); }).join();
}

TEST_F(Contexts, CallsLeaveTheThreadsContextAsItWas) {
    const Context other(is_gpu() ? "cpu:0" : "cpu:1");
    {
        const auto current = other.make_current();
        EXPECT_EQ(value_of(cell(1)), 1);
        EXPECT_EQ(gx_context_pop(gpu.handle()), GX_ERROR_STATE);
        EXPECT_EQ(gx_context_pop(other.handle()), GX_OK);
        check(gx_context_push(other.handle()));
    }
    EXPECT_EQ(gx_context_pop(other.handle()), GX_ERROR_STATE);
}

TEST_F(Contexts, CallsIgnoreAndKeepTheHostsRoundingMode) {
    const auto out = cell(0.0F);
    std::fesetround(FE_DOWNWARD);
    kernels["echo_float"].launch(one_thread, 0.1, out);
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(mode, FE_DOWNWARD);
    EXPECT_EQ(value_of(out), 0.1F);
}

TEST_F(Contexts, StructsOfOtherReleasesAreAccepted) {
    struct Longer {
        gx_launch_config config;
        std::uint64_t unknown;
    };
    const Kernel kernel = kernels["take_pointer"];
    gx_device_ptr null = 0;
    void* parameter = &null;
    const auto launch_with_size = [&](std::uint32_t size, std::uint64_t unknown) {
        Longer longer{one_thread.raw(), unknown};
        longer.config.struct_size = size;
        return gx_launch(kernel.handle(), &longer.config, &parameter, 1);
    };
    EXPECT_EQ(launch_with_size(40, 1), GX_OK);
    EXPECT_EQ(launch_with_size(sizeof(Longer), 0), GX_OK);
    EXPECT_THAT(refusal(GX_ERROR_ARGUMENT, launch_with_size(sizeof(Longer), 1)),
                HasSubstr("does not know"));
    EXPECT_THAT(refusal(GX_ERROR_ARGUMENT, launch_with_size(32, 0)), HasSubstr("struct_size"));

    gx_memory_info shorter{.struct_size = 16, .total_bytes = 5};
    check(gx_context_get_memory(gpu.handle(), &shorter));
    EXPECT_GT(shorter.free_bytes, 0U);
    EXPECT_EQ(shorter.total_bytes, 5U);
}

TEST_F(Contexts, ProfilerRangesMustBeBalanced) {
    {
        const ProfilerRange range("a step");
    }
    EXPECT_THAT(refusal(GX_ERROR_STATE, gx_range_pop()), HasSubstr("No range"));
}

TEST_F(Contexts, CopiesBetweenDevices) {
    const Context other("cpu:1");
    const auto bytes = noise(100'003);
    const auto here = gpu.upload(bytes);
    const auto there = other.allocate<std::uint8_t>(bytes.size());
    there.copy_from(here);
    here.fill(0);
    EXPECT_TRUE(there.to_vector() == bytes);
    here.copy_from(there);
    EXPECT_TRUE(here.to_vector() == bytes);
}

TEST_F(Contexts, AnotherDevicesMemoryNeedsPeerAccess) {
    const Context first("cpu:0");
    const Context second("cpu:1");
    const auto total = second.upload(std::array{5});
    second.synchronize();
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["add"].launch(one_thread, total, 1), "'total'",
                   "memory of cpu:1");

    ASSERT_TRUE(first.can_access(second));
    first.enable_access_to(second);
    load_kernels(first)["add"].launch(one_thread, total, 1);
    first.synchronize();
    EXPECT_EQ(value_of(total), 6);
}

TEST_F(Contexts, AStreamOfAnotherDeviceIsRefused) {
    const Stream stream = Context("cpu:1").create_stream();
    EXPECT_REFUSED(GX_ERROR_ARGUMENT,
                   kernels["take_pointer"].launch(one_thread.on(stream), nullptr),
                   "belongs to cpu:1");
}

} // namespace
} // namespace gx::test
