#include "cpu/api.hpp"
#include "cpu/source.hpp"

namespace gx::testing_cpu {
namespace {

using testing::ElementsAre;

class Language : public KernelTest {
protected:
    Language() : KernelTest("language.cu") {}

    /// What the first eight threads write.
    template <class... Arguments>
    std::vector<int> results_of(const char* name, unsigned threads, Arguments... arguments) {
        const CUdeviceptr out = zeros<int>(64);
        launch(name, linear(1, threads), out, arguments...);
        return download<int>(out, 8);
    }
};

INSTANTIATE_TEST_SUITE_P(Flags, Language, testing::Values("", "-G", "-rdc"));

TEST_P(Language, Recursion) {
    EXPECT_THAT(results_of("recurse", 64), ElementsAre(0, 1, 1, 2, 3, 5, 8, 13));
}

TEST_P(Language, VirtualCallsOnTheHeap) {
    EXPECT_THAT(results_of("dispatch", 40), ElementsAre(-1, 1, 4, -1, 16, 25, -1, 49));
}

TEST_P(Language, StructsThroughAFunctionPointer) {
    const struct {
        char small = 3;
        double large = 100;
        short middle[3] = {1, 2, 3};
    } triple;
    EXPECT_THAT(results_of("pass_structs", 8, triple),
                ElementsAre(124, 131, 121, 134, 121, 131, 124, 131));
}

TEST_P(Language, JumpTable) {
    EXPECT_THAT(results_of("jump", 8), ElementsAre(5, 6, 7, 5, 6, 7, 5, 6));
}

TEST_P(Language, Alloca) {
    EXPECT_THAT(results_of("grow_stack", 8), ElementsAre(0, 1, 1, 1, 1, 2, 2, 3));
}

TEST_P(Language, ShuffleUnderDivergence) {
    EXPECT_THAT(results_of("swap_across_branches", 8), ElementsAre(1, 0, 3, -1, 5, -3, 7, -8));
}

TEST_P(Language, NamedBarrier) {
    EXPECT_THAT(results_of("hand_over", 64), ElementsAre(62, 60, 58, 56, 54, 52, 50, 48));
}

TEST_P(Language, Printf) {
    testing::internal::CaptureStdout();
    results_of("print", 1);
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                testing::StartsWith("-3| 1.50|ab  |z|10000000000|  7|%|x"));
}

TEST(Linking, ChildrenRunInOrderAcrossLinkedSources) {
    Device device(cpu::api());
    device.link({ptx_of("parent.cu", "-rdc"), ptx_of("child.cu", "-rdc")});
    const CUdeviceptr out = device.zeros<int>(3);
    device.launch("parent", {}, out);
    EXPECT_THAT(device.download<int>(out, 3), ElementsAre(3219, 1, 42));
}

} // namespace
} // namespace gx::testing_cpu
