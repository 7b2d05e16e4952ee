#include "headless_gl.hpp"
#include "support.hpp"

namespace gx::test {
namespace {

class Sharing : public ApiTest {
protected:
    void SetUp() override {
        if (!is_gpu() || is_stand_in()) {
            GTEST_SKIP() << "Sharing with other libraries needs a GPU.";
        }
    }

    /// Calls the driver as another CUDA library would.
    template <class... Arguments>
    void call_driver(const char* name, Arguments... arguments) const {
        const auto current = gpu.make_current();
        void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
        ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), 0) << name;
    }
};

TEST_F(Sharing, AnotherLibrarysMemoryIsCheckedWithTheDriver) {
    gx_device_ptr address = 0;
    call_driver("cuMemAlloc_v2", &address, 33 * sizeof(int));
    const DeviceSpan<int> borrowed = gpu.borrow<int>(address, 33);
    borrowed.fill(1);
    kernels["add"].launch(one_thread, borrowed.slice(32, 1), 2);
    EXPECT_EQ(borrowed.to_vector().back(), 3);
    EXPECT_NO_THROW(kernels["take_anything"].launch(one_thread, borrowed.slice(33, 0)));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.borrow<int>(address, 34), "past its end");

    call_driver("cuMemFree_v2", address);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["add"].launch(one_thread, borrowed, 2), "'total'");
}

TEST_F(Sharing, AnotherLibrarysPoolAndStreamAreUsable) {
    void* native = nullptr;
    gx_device_ptr address = 0;
    call_driver("cuStreamCreate", &native, 0U);
    call_driver("cuMemAllocAsync", &address, sizeof(int), native);
    {
        const Stream stream = gpu.borrow_stream(native);
        const DeviceSpan<int> total = gpu.borrow<int>(address, 1);
        call_driver("cuMemsetD32Async", address, 5U, std::size_t{1}, native);
        kernels["add"].launch(one_thread.on(stream), total, 2);
        gpu.synchronize();
        EXPECT_EQ(value_of(total), 7);
    }
    call_driver("cuMemFreeAsync", address, native);
    call_driver("cuStreamDestroy_v2", native);
}

class OpenGl : public Sharing {
protected:
    void SetUp() override {
        Sharing::SetUp();
        if (!IsSkipped() && !gl.emplace().is_open()) {
            GTEST_SKIP() << "EGL could not make an OpenGL context.";
        }
    }

    std::optional<HeadlessGl> gl;
};

TEST_F(OpenGl, AKernelWritesABufferThatIsUsableOnlyWhileMapped) {
    constexpr unsigned array_buffer = 0x8892;
    constexpr unsigned dynamic_draw = 0x88E8;
    std::array<int, 2> numbers = {10, 20};
    unsigned name = 0;
    gl->call("glGenBuffers", 1, &name);
    gl->call("glBindBuffer", array_buffer, name);
    gl->call("glBufferData", array_buffer, sizeof numbers, numbers.data(), dynamic_draw);

    const GlResource resource = gpu.register_gl_buffer(name);
    const Stream stream = gpu.create_stream();
    const Kernel write_late = kernels["write_late"];
    DeviceSpan<int> escaped;
    {
        const auto mapped = resource.map_buffer<int>();
        EXPECT_THAT(mapped.to_vector(), ElementsAre(10, 20));
        EXPECT_REFUSED(GX_ERROR_STATE, resource.map_buffer<int>(), "mapped already");
        write_late.launch(one_thread.on(stream), 20, mapped, 11);
        escaped = mapped;
    }
    gl->call("glGetBufferSubData", array_buffer, std::size_t{0}, sizeof numbers, numbers.data());
    EXPECT_THAT(numbers, ElementsAre(11, 20));
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["add"].launch(one_thread, escaped, 1), "unmapped");
    EXPECT_THROW(gpu.register_gl_buffer(name + 100), Error);
}

TEST_F(OpenGl, AKernelWritesATextureThroughASurface) {
    constexpr unsigned texture_2d = 0x0DE1;
    constexpr unsigned rgba8 = 0x8058;
    constexpr unsigned rgba = 0x1908;
    constexpr unsigned unsigned_byte = 0x1401;
    using Color = std::array<std::uint8_t, 4>;
    unsigned name = 0;
    gl->call("glGenTextures", 1, &name);
    gl->call("glBindTexture", texture_2d, name);
    gl->call("glTexStorage2D", texture_2d, 1, rgba8, 3, 2);

    const GlResource resource = gpu.register_gl_texture(name, texture_2d);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, resource.map_texture<float>(), "4 channels");
    std::optional<Surface> surface;
    {
        const auto mapped = resource.map_texture<Color>();
        kernels["paint"].launch({1, {3, 2}}, surface.emplace(mapped.surface()));
    }
    std::array<Color, 6> pixels{};
    gl->call("glGetTexImage", texture_2d, 0, rgba, unsigned_byte, pixels.data());
    EXPECT_EQ(pixels[5], (Color{2, 1, 7, 255}));
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["paint"].launch(one_thread, *surface), "unmapped");
}

} // namespace
} // namespace gx::test
