#include "compiler/support.hpp"
#include "platform/toolkit_layout.hpp"

namespace gx::compiler {
namespace {

using InstalledToolkit = NeedsNvrtc;

int preferred_version(Target target) {
    return ToolkitSearch({&target, 1}).found().at(0).major_version;
}

TEST(NvrtcSearch, ListsWhatItTried) {
    const ScratchFolder folder;
    const std::string place = platform::to_utf8(folder.path());
    const ScopedVariable hide("GX_NVRTC", place);
    const std::string message = refusal(Status::unavailable, [] { compile_text(value_kernel); });
    EXPECT_THAT(message, HasSubstr(platform::nvrtc_file_name(13)));
    EXPECT_THAT(message, HasSubstr(platform::nvrtc_file_name(12)));
    EXPECT_THAT(message, HasSubstr("\n  " + place));
    EXPECT_THAT(message, HasSubstr("GX_NVRTC"));
    EXPECT_EQ(refusal(Status::unavailable, [] { describe_compiler(); }), message);
    EXPECT_THAT(refusal(Status::unavailable, [] { find_device_runtime(); }),
                HasSubstr("cudadevrt"));
}

TEST(NvrtcSearch, SaysWhyAFileDidNotLoad) {
    const ScratchFolder folder;
    const ScopedVariable choose("GX_NVRTC", platform::to_utf8(folder.write("broken.dll", "text")));
    EXPECT_THAT(refusal(Status::unavailable, [] { describe_compiler(); }),
                testing::AllOf(HasSubstr("did not load"), HasSubstr("broken.dll: ")));
}

TEST(NvrtcSearch, PrefersTheNewestThatSuitsTheDriverAndTheDevice) {
    const ScratchFolder folder;
    folder.write(platform::nvrtc_file_name(12), "");
    folder.write(platform::nvrtc_file_name(13), "");
    const ScopedVariable choose("GX_NVRTC", platform::to_utf8(folder.path()));
    EXPECT_EQ(preferred_version({90, true}), 13);
    EXPECT_EQ(preferred_version({90, true, 13000}), 13);
    EXPECT_EQ(preferred_version({90, true, 12040}), 12);
    EXPECT_EQ(preferred_version({61, true, 13000}), 12);
}

TEST(NvrtcSearch, FindsAToolkitAndItsHeadersUnderCudaPath) {
    const ScratchFolder folder;
    const Path libraries = platform::toolkit_library_folders(folder.path()).front();
    const Path library = folder.write(libraries / platform::nvrtc_file_name(12), "");
    const Path header = folder.write("include/cuda_fp16.h", "");
    const ScopedVariable no_override("GX_NVRTC", "");
    const ScopedVariable root("CUDA_PATH", platform::to_utf8(folder.path()));
    const Toolkit first = ToolkitSearch({}).found().at(0);
    EXPECT_TRUE(equivalent(first.library, library));
    EXPECT_TRUE(equivalent(first.include_folder, header.parent_path()));
}

TEST_F(InstalledToolkit, IsUsedWhenAnEarlierOneDoesNotLoad) {
    folder.write(platform::nvrtc_file_name(13), "text");
    const Path libraries = platform::toolkit_library_folders(folder.path()).front();
    std::error_code error;
    create_directories(libraries.parent_path());
    create_directory_symlink(toolkit.found_in, libraries, error);
    if (error) {
        GTEST_SKIP() << "This user cannot make links.";
    }
    const ScopedVariable choose("GX_NVRTC", platform::to_utf8(folder.path()));
    EXPECT_EQ(describe_compiler().library, toolkit.library);
}

TEST_F(InstalledToolkit, IsDescribed) {
    const CompilerInfo info = describe_compiler();
    EXPECT_EQ(info.library, toolkit.library);
    EXPECT_GE(info.version, 12000);
    EXPECT_THAT(info.architectures, testing::Contains(90));
}

TEST_F(InstalledToolkit, HasADeviceRuntimeThatIsReadAsALibrary) {
    Path runtime;
    if (!attempt([&] { runtime = find_device_runtime(); })) {
        GTEST_SKIP() << "The device runtime is not installed.";
    }
    const std::string bytes = read_bytes(runtime);
    EXPECT_EQ(read_program(bytes, "runtime").images.at(0).kind, ImageKind::library);
    EXPECT_THAT(
        refusal(Status::compile, [&] { read_program(bytes.substr(0, bytes.size() / 2), ""); }),
        HasSubstr("ends early"));
}

} // namespace
} // namespace gx::compiler
