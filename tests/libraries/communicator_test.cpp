#include "api/support.hpp"

// What needs several ranks is in gpu_peers.py.

namespace gx::test {
namespace {

using Groups = ApiTest;

TEST_F(Groups, OfOneGiveBackTheirOwnData) {
    const Communicator alone(gpu, {}, 0, 1);
    const auto input = gpu.upload(std::array{1, 2});
    std::array<int, 2> result{};
    alone.all_reduce(input, result, ReduceOperation::max);
    EXPECT_THAT(std::exchange(result, {}), ElementsAre(1, 2));
    alone.all_gather(input, result);
    EXPECT_THAT(std::exchange(result, {}), ElementsAre(1, 2));
    alone.broadcast(input, 0);
    alone.send_receive(input, 0, result, 0);
    EXPECT_THAT(result, ElementsAre(1, 2));
}

TEST_F(Groups, RefuseWhatCouldOnlyHangOrOverrun) {
    const Communicator alone(gpu, {}, 0, 1);
    const auto pair = gpu.allocate<int>(2);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, Communicator(gpu, {}, 2, 2), "no rank 2");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, alone.send(pair, 0), "receive in the same call");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, alone.all_gather(pair, pair.slice(0, 1)), "must have 2");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, alone.all_reduce(pair.as<short>(), pair.as<short>()),
                   "short");
    EXPECT_REFUSED(GX_ERROR_UNSUPPORTED, Communicator(Context("cpu"), {}, 0, 2), "NVIDIA GPUs");
}

#ifndef _WIN32
TEST(MissingLibraries, AreErrorsThatSayWhatWasTried) {
    expect_in_own_process([] {
        for (const char* variable : {"GX_NCCL", "GX_CUBLAS", "GX_CUFFT"}) {
            setenv(variable, "/no such folder", 1);
        }
        EXPECT_REFUSED(GX_ERROR_UNAVAILABLE, Communicator::make_id(),
                       "/no such folder/libnccl.so.2", "GX_NCCL");
        const Context gpu;
        const auto pairs = gpu.upload(std::array<std::array<float, 2>, 1>{{{3, 4}}});
        if (gpu.info().is_gpu != 0) {
            EXPECT_REFUSED(GX_ERROR_UNAVAILABLE, blas::nrm2(pairs.as<float>()), "libcublas.so.12");
            EXPECT_REFUSED(GX_ERROR_UNAVAILABLE, fft::forward(pairs, pairs), "libcufft.so.11");
        }
        EXPECT_EQ(pairs.as<float>().sum(), 7);
    });
}
#endif

} // namespace
} // namespace gx::test
