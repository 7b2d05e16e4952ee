#include <gtest/gtest.h>
#include <windows.h>

#include <filesystem>

namespace {

constexpr DWORD has_hung = 98;

std::filesystem::path programs_folder() {
    std::wstring file(32768, L'\0');
    file.resize(GetModuleFileNameW(nullptr, file.data(), static_cast<DWORD>(file.size())));
    return std::filesystem::path(file).parent_path();
}

DWORD exit_code_of_host(const std::string& arguments) {
    std::wstring line = L"host " + std::wstring(arguments.begin(), arguments.end());
    STARTUPINFOW start{.cb = sizeof start};
    PROCESS_INFORMATION host{};
    if (CreateProcessW((programs_folder() / "plug_in_host.exe").c_str(), line.data(), nullptr,
                       nullptr, FALSE, 0, nullptr, nullptr, &start, &host) == 0) {
        return GetLastError();
    }
    DWORD code = has_hung;
    if (WaitForSingleObject(host.hProcess, 30'000) == WAIT_OBJECT_0) {
        GetExitCodeProcess(host.hProcess, &code);
    } else {
        TerminateProcess(host.hProcess, has_hung);
    }
    CloseHandle(host.hThread);
    CloseHandle(host.hProcess);
    return code;
}

class PlugIns : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (std::getenv("GX_TEST_MODULES") == nullptr || !exists(programs_folder() / file())) {
            GTEST_SKIP() << "It needs the plug-in, and kernels.gxm in GX_TEST_MODULES.";
        }
    }

    static std::string file() { return GetParam() + "_plug_in.dll"; }

    static void expect_clean(const std::string& ending) {
        for (const char* scene : {" 0 % here", " 1 % here", " 2 % here", " 2 % elsewhere"}) {
            std::string arguments = file() + scene;
            arguments.replace(arguments.find('%'), 1, ending);
            EXPECT_EQ(exit_code_of_host(arguments), 0U) << arguments;
        }
    }
};

TEST_P(PlugIns, LetTheirHostExit) {
    expect_clean("exit");
}

TEST_P(PlugIns, LetTheirHostUnloadThem) {
    expect_clean("unload");
}

INSTANTIATE_TEST_SUITE_P(In, PlugIns, testing::Values("cpp", "pascal"),
                         [](const auto& language) { return language.param; });

TEST(Library, MayBeFreedBeforeAThreadThatUsedItEnds) {
    EXPECT_EQ(exit_code_of_host(""), 0U);
}

} // namespace
