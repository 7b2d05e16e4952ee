#include "compiler/support.hpp"

#include <atomic>
#include <new>

namespace {

/// The allocation that brings this to zero fails. It stays negative while no test counts.
std::atomic<std::int64_t> allocations_until_failure{-1};

void* allocate_or_null(std::size_t size) noexcept {
    return --allocations_until_failure == 0 ? nullptr : std::malloc(size == 0 ? 1 : size);
}

} // namespace

void* operator new(std::size_t size) {
    void* memory = allocate_or_null(size);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return allocate_or_null(size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}

namespace gx::compiler {
namespace {

using CompileWithoutMemory = NeedsNvrtc;

/// Fails every `stride`th allocation in turn. `make` must throw bad_alloc or give its usual result.
template <class Make>
void fail_allocations_in_turn(Make make, std::int64_t stride = 1) {
    const std::string expected = write_module_file(make());
    int refusals = 0;
    for (std::int64_t turn = 1;; turn += stride) {
        std::optional<CompiledCode> program;
        allocations_until_failure = turn;
        try {
            program = make();
        } catch (const std::bad_alloc&) {
            ++refusals;
        }
        const bool has_failed_one = allocations_until_failure.exchange(-1) <= 0;
        ASSERT_TRUE(!program || write_module_file(*program) == expected) << turn;
        if (!has_failed_one) {
            EXPECT_TRUE(program && refusals > 0);
            return;
        }
    }
}

TEST(LoadWithoutMemory, FailsCleanlyAtEachAllocation) {
    const std::string file = read_bytes("tests/data/version1.gxm");
    fail_allocations_in_turn([&] { return read_program(file, "file"); });
    for (const Image& image : read_program(file, "file").images) {
        fail_allocations_in_turn([&] { return read_program(image.bytes, "file"); });
    }
}

TEST(CacheWithoutMemory, FailsCleanlyAtEachAllocationOfAStore) {
    const ScratchFolder folder;
    const CacheSettings cache = folder.cache();
    fail_allocations_in_turn([&] {
        const std::int64_t count = allocations_until_failure.exchange(-1);
        std::filesystem::remove_all(cache.folder);
        allocations_until_failure = count;
        return cached_stand_in(cache, "one");
    });
}

TEST_F(CompileWithoutMemory, FailsCleanlyAtEachAllocationOfAHit) {
    folder.write("value.h", "#define VALUE 1234");
    const Path file = folder.write("main.cu", "#include \"value.h\"\n" + value_kernel);
    const CacheSettings cache = folder.cache();
    fail_allocations_in_turn([&] { return compile_for(gpu, read_source(file), {}, cache); });
}

// Each turn runs NVRTC. GX_TEST_EXHAUSTIVE=1 takes every turn, which lasts minutes.
TEST_F(CompileWithoutMemory, FailsCleanlyThroughoutAMiss) {
    const std::string text = "struct S { int* p; }; __global__ void k(S* s) {}";
    fail_allocations_in_turn([&] { return compile_text(text); },
                             platform::variable("GX_TEST_EXHAUSTIVE") ? 1 : 151);
}

} // namespace
} // namespace gx::compiler
