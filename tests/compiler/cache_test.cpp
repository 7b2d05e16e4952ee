#include "compiler/support.hpp"

#include <array>

namespace gx::compiler {
namespace {

using CompileCache = NeedsNvrtc;
using testing::StartsWith;

TEST_F(CompileCache, GivesBackTheSameProgram) {
    const Source source = read_source("tests/data/version1.cu");
    const CompiledCode cold = compile_for(gpu, source, {}, folder.cache());
    const CompiledCode warm = compile_for(gpu, source, {}, folder.cache());
    EXPECT_TRUE(warm.is_from_cache && !cold.is_from_cache);
    EXPECT_TRUE(write_module_file(warm) == write_module_file(cold));
}

TEST_F(CompileCache, SeesHeadersThatAreEditedOrShadowed) {
    folder.write("far/outer.h", "#include <value.h>");
    folder.write("far/value.h", "#define VALUE 1111");
    const Source source =
        read_source(folder.write("main.cu", "#include \"outer.h\"\n" + value_kernel));
    const Options options{.include_folders = {folder.path() / "near", folder.path() / "far"}};
    const auto build = [&] { return compile_for(ptx_device, source, options, folder.cache()); };
    EXPECT_THAT(build(), Stores(1111));
    EXPECT_TRUE(build().is_from_cache);

    const auto time = std::filesystem::last_write_time(folder.path() / "far/value.h");
    std::filesystem::last_write_time(folder.write("far/value.h", "#define VALUE 2222"), time);
    EXPECT_THAT(build(), Stores(2222));
    folder.write("near/value.h", "#define VALUE 3333");
    EXPECT_THAT(build(), Stores(3333));
    folder.write("outer.h", "#define VALUE 4444");
    EXPECT_THAT(build(), Stores(4444));
}

TEST_F(CompileCache, IsNotUsedWhereAMacroNamesAHeader) {
    const Source source = read_source(folder.write("main.cu", "#include HEADER\n" + value_kernel));
    for (const int value : {1111, 2222}) {
        folder.write("value.h", concat("\xEF\xBB\xBF#define VALUE ", value));
        EXPECT_THAT(
            compile_for(ptx_device, source, {.defines = {"HEADER=\"value.h\""}}, folder.cache()),
            Stores(value));
    }
    EXPECT_THAT(folder.cache_files(), ElementsAre());
}

TEST_F(CompileCache, IsKeyedOnOptionsAndTargets) {
    const Source source{"test.cu", "#include <h.h>\ntemplate <class T> __global__ void k(T) {}\n"
                                   "__global__ void plain() {}"};
    const Options plain{.headers = {{"h.h", ""}}};
    std::array<Options, 8> variants;
    variants.fill(plain);
    variants[1].flags = {"--use_fast_math"};
    variants[2].flags = {"-G"};
    variants[3].flags = {"-arch=compute_80"};
    variants[4].defines = {"A"};
    variants[5].headers[0].bytes = "// Another.";
    variants[6].instantiations = {"k<int>"};
    variants[7].is_relocatable = true;
    for (const Options& options : variants) {
        EXPECT_FALSE(compile_for(ptx_device, source, options, folder.cache()).is_from_cache);
    }
    for (const Target target : {Target{75, true}, Target{80, false}}) {
        EXPECT_FALSE(compile_for(target, source, plain, folder.cache()).is_from_cache);
    }
    EXPECT_TRUE(compile_for(ptx_device, source, plain, folder.cache()).is_from_cache);
}

TEST(Cache, TellsInputsApartWhereverTheyAreSplit) {
    const ScratchFolder folder;
    const auto is_hit = [&](std::array<std::string_view, 2> inputs) {
        return cached(folder.cache(), inputs, [] { return stand_in_program(""); }).is_from_cache;
    };
    EXPECT_FALSE(is_hit({"ab", "c"}));
    EXPECT_FALSE(is_hit({"a", "bc"}));
    EXPECT_TRUE(is_hit({"ab", "c"}));
}

TEST(Cache, ReplacesAnEntryThatIsTruncatedOrCorrupt) {
    const ScratchFolder folder;
    const std::string log = cached_stand_in(folder.cache(), "one").log;
    const Path entry = folder.cache_files().at(0);
    const std::string whole = read_bytes(entry);
    for (std::size_t index = 0; index < whole.size(); index += index < 100 ? 3 : 101) {
        std::string corrupt = whole;
        corrupt[index] ^= 1;
        for (const std::string& damaged : {whole.substr(0, index), corrupt}) {
            folder.write(entry, damaged);
            const CompiledCode program = cached_stand_in(folder.cache(), "one");
            EXPECT_TRUE(!program.is_from_cache && program.log == log) << index;
            EXPECT_TRUE(read_bytes(entry) == whole) << index;
        }
    }
}

TEST(Cache, IgnoresAnEntryUnderAnotherName) {
    const ScratchFolder folder;
    cached_stand_in(folder.cache(), "one");
    const std::string one = read_bytes(folder.cache_files().at(0));
    cached_stand_in(folder.cache(), "two");
    for (const Path& entry : folder.cache_files()) {
        folder.write(entry, one);
    }
    EXPECT_THAT(cached_stand_in(folder.cache(), "two").log, StartsWith("two"));
}

TEST(Cache, DropsTheLeastRecentlyUsedAndNothingOfTheUsers) {
    const ScratchFolder folder;
    cached_stand_in(folder.cache(), "a");
    const CacheSettings room_for_three = folder.cache(3 * file_size(folder.cache_files().at(0)));
    const Path notes = folder.write("cache/modules/notes.txt", std::string(10000, 'x'));
    for (const char* key : {"b", "c", "a", "d"}) {
        // Some systems keep coarse times, so the entries are aged rather than waited for.
        for (const Path& entry : folder.cache_files()) {
            last_write_time(entry, last_write_time(entry) - std::chrono::minutes(1));
        }
        cached_stand_in(room_for_three, key);
    }
    for (const char* key : {"a", "c", "d"}) {
        EXPECT_TRUE(cached_stand_in(room_for_three, key).is_from_cache) << key;
    }
    EXPECT_FALSE(cached_stand_in(room_for_three, "b").is_from_cache);
    EXPECT_TRUE(exists(notes));
}

TEST(Cache, DoesWithoutWhatItCannotKeep) {
    const ScratchFolder folder;
    const CacheSettings under_a_file{folder.write("file", "") / "cache", 1 << 20};
    for (const CacheSettings& cache : {CacheSettings(), folder.cache(100), under_a_file}) {
        EXPECT_THAT(cached_stand_in(cache, "one").log, StartsWith("one"));
        EXPECT_FALSE(cached_stand_in(cache, "one").is_from_cache);
    }
}

TEST(Cache, IsSetByTheEnvironment) {
    const ScratchFolder folder;
    const ScopedVariable on("GX_CACHE", "1");
    const ScopedVariable place("GX_CACHE_DIR", platform::to_utf8(folder.path()));
    const ScopedVariable bound("GX_CACHE_MAX_MB", "3");
    EXPECT_EQ(CacheSettings::from_environment().folder, folder.path());
    EXPECT_EQ(CacheSettings::from_environment().most_bytes, 3U << 20);

    const Warnings warnings;
    const ScopedVariable bad_bound("GX_CACHE_MAX_MB", "3 GB");
    EXPECT_EQ(CacheSettings::from_environment().most_bytes, 256U << 20);
    EXPECT_THAT(warnings.text, HasSubstr("GX_CACHE_MAX_MB is '3 GB'"));

    const ScopedVariable off("GX_CACHE", "0");
    EXPECT_TRUE(CacheSettings::from_environment().folder.empty());
}

} // namespace
} // namespace gx::compiler
