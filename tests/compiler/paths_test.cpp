#include "compiler/nvrtc/unit.hpp"
#include "compiler/support.hpp"

namespace gx::compiler {
namespace {

/// A way to spell a folder's path, as text, so that nothing normalises it.
struct Spelling {
    const char* name;
    std::string (*spell)(const Path& folder);

    friend std::ostream& operator<<(std::ostream& out, const Spelling& spelling) {
        return out << spelling.name;
    }
};

#ifdef _WIN32

/// GX_TEST_SHARE is "server\share", where that share is the root of the temporary folder's drive.
std::string on_share(std::string_view prefix, const Path& folder) {
    const auto share = platform::variable("GX_TEST_SHARE");
    return share ? concat(prefix, *share, '\\', platform::to_utf8(folder.relative_path())) : "";
}

const Spelling spellings[] = {
    {"Plain", platform::to_utf8},
    {"Verbatim", [](const Path& folder) { return R"(\\?\)" + platform::to_utf8(folder); }},
    {"Share", [](const Path& folder) { return on_share(R"(\\)", folder); }},
    {"VerbatimShare", [](const Path& folder) { return on_share(R"(\\?\UNC\)", folder); }},
};

#else

const Spelling spellings[] = {{"Plain", platform::to_utf8}};

#endif

class Paths : public testing::TestWithParam<Spelling> {
protected:
    void SetUp() override {
        root = platform::to_path(GetParam().spell(folder.path()));
        if (root.empty()) {
            GTEST_SKIP() << "GX_TEST_SHARE names no share.";
        }
    }

    ScratchFolder folder;
    Path root;
};

TEST_P(Paths, LeadToEachHeaderOnce) {
    folder.write("kernels/first.h", "int first;");
    folder.write("kernels/inner/second.h", "int second;");
    folder.write("third.h", "int third;");
    folder.write("named/fourth.h", "int fourth;");
    folder.write("fifth.h", "int fifth;");
    folder.write("kernels/k.cu", concat(R"(#include "first.h"
                                           #include "inner/second.h"
                                           #include "inner/../first.h"
                                           #include "../third.h"
                                           #include <fourth.h>
                                           #include ")",
                                        platform::to_utf8(root / "fifth.h"), "\"\n"));
    const Options options{.include_folders = {root / "named"}};
    const Unit unit(read_source(root / "kernels" / "k.cu"), options, sort_flags(options));
    std::vector<std::string> texts;
    for (const MemoryFile& header : unit.headers()) {
        texts.push_back(header.text);
    }
    EXPECT_THAT(texts, ElementsAre(HasSubstr("int first;"), HasSubstr("int second;"),
                                   HasSubstr("int third;"), HasSubstr("int fourth;"),
                                   HasSubstr("int fifth;")));
}

TEST_P(Paths, HoldACacheThatHitsAndIsTrimmed) {
    const ScopedVariable enable("GX_CACHE", "");
    const ScopedVariable place("GX_CACHE_DIR", platform::to_utf8(root / "cache"));
    CacheSettings cache = CacheSettings::from_environment();
    EXPECT_FALSE(cached_stand_in(cache, "one").is_from_cache);
    EXPECT_TRUE(cached_stand_in(cache, "one").is_from_cache);
    ASSERT_EQ(folder.cache_files().size(), 1U);

    cache.most_bytes = file_size(folder.cache_files().front());
    cached_stand_in(cache, "two");
    EXPECT_EQ(folder.cache_files().size(), 1U);
    EXPECT_TRUE(cached_stand_in(cache, "two").is_from_cache);
}

TEST_P(Paths, MayBeLongerThanWindowsUsualLimit) {
    const Path deep = root / std::string(200, 'a') / std::string(200, 'b');
    platform::make_private_folder(deep);
    ASSERT_TRUE(platform::write_new_file(deep / "k.cu", "int a;"));
    EXPECT_EQ(read_bytes(deep / "k.cu"), "int a;");
    platform::remove_file(deep / "k.cu");
    EXPECT_FALSE(platform::path_exists(deep / "k.cu"));
}

INSTANTIATE_TEST_SUITE_P(Spelled, Paths, testing::ValuesIn(spellings),
                         testing::PrintToStringParamName());

} // namespace
} // namespace gx::compiler
