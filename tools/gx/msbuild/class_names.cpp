#include "msbuild/class_names.hpp"

#include "names.hpp"

#include <utf8.h>

#include <algorithm>

namespace gx::command::msbuild {
namespace {

struct CodeRange {
    char32_t first;
    char32_t last;
};

/// The blocks of letters, with their marks. C# takes none beyond the basic plane.
constexpr std::array<CodeRange, 13> letters = {{{U'A', U'Z'},
                                                {U'a', U'z'},
                                                {0xC0, 0xD6},
                                                {0xD8, 0xF6},
                                                {0xF8, 0x2C1},
                                                {0x300, 0x36F},
                                                {0x386, 0x1FBC},
                                                {0x3041, 0x3096},
                                                {0x3099, 0x309A},
                                                {0x30A1, 0x30FA},
                                                {0x30FC, 0x30FF},
                                                {0x3400, 0x9FFF},
                                                {0xAC00, 0xD7A3}}};

/// The Latin, Greek and Cyrillic small letters whose capitals lie 32 places before them.
constexpr std::array<CodeRange, 6> small_letters = {
    {{U'a', U'z'}, {0xE0, 0xF6}, {0xF8, 0xFE}, {0x3B1, 0x3C1}, {0x3C3, 0x3CB}, {0x430, 0x44F}}};

bool is_among(std::span<const CodeRange> ranges, char32_t letter) {
    return std::ranges::any_of(
        ranges, [=](CodeRange range) { return letter >= range.first && letter <= range.last; });
}

bool is_digit(char32_t letter) {
    return letter >= U'0' && letter <= U'9';
}

bool is_letter_or_digit(char32_t letter) {
    return is_digit(letter) || is_among(letters, letter);
}

char32_t capital_of(char32_t letter) {
    return is_among(small_letters, letter) ? letter - (U'a' - U'A') : letter;
}

std::u32string decoded(const std::string& text) {
    return utf8::utf8to32(utf8::replace_invalid(text));
}

/// "Kernels/box-blur" gives "KernelsBoxBlurModule".
std::string class_name_from(const std::string& words) {
    std::u32string name;
    bool starts_word = true;
    for (const char32_t letter : decoded(words)) {
        if (is_letter_or_digit(letter)) {
            name += starts_word ? capital_of(letter) : letter;
        }
        starts_word = !is_letter_or_digit(letter);
    }
    // The class has a member called Module, and so cannot have that name itself.
    const bool needs_start = name.empty() || is_digit(name.front());
    return (needs_start ? "Item" : "") + utf8::utf32to8(name) + "Module";
}

/// The file's stem, after so many of the folders that it is in.
std::string words_for(const Item& item, std::size_t folders) {
    std::filesystem::path path = path_of(item.link.empty() ? item.input.file : item.link);
    std::string words = detail::utf8(path.stem());
    for (; folders > 0; --folders) {
        path = path.parent_path();
        words.insert(0, detail::utf8(path.filename()) + ' ');
    }
    return words;
}

/// The files that are named after the classes may lie on a disk that ignores case.
std::map<std::string, std::vector<Item*>> by_class(std::vector<Item>& items) {
    std::map<std::string, std::vector<Item*>> groups;
    for (Item& item : items) {
        groups[lower_case(item.full_name())].push_back(&item);
    }
    return groups;
}

void require_identifiers(const Item& item) {
    if (item.is_named && (item.names.module != namespace_for(item.names.module) ||
                          item.names.module.find('.') != std::string::npos)) {
        throw ItemError(item.input.file, "ClassName is '" + item.names.module +
                                             "', which is not an identifier. A namespace goes in "
                                             "the item's Namespace.");
    }
    if (item.names.space != namespace_for(item.names.space)) {
        throw ItemError(item.input.file, "Namespace is '" + item.names.space +
                                             "', which is not identifiers joined by dots.");
    }
}

void drop_repeats(std::vector<Item>& items) {
    std::set<std::string> seen;
    std::erase_if(items, [&](const Item& item) {
        return !seen.insert(item.full_name() + '\n' + item.compile_settings).second;
    });
}

[[noreturn]] void refuse_namesakes(const Item& first, const Item& second) {
    const std::string advice =
        first.input.file == second.input.file
            ? "is listed twice. To set metadata on a file that a wildcard includes, use Update in "
              "place of Include. To compile it twice, give one item a ClassName."
            : "would have the class " + second.full_name() + ", as " + first.input.file +
                  " has. Give one of them another ClassName.";
    throw ItemError(second.input.file, second.input.file + " " + advice);
}

} // namespace

std::string namespace_for(const std::string& root_namespace) {
    std::string name;
    for (const std::string& part : split(root_namespace, ".")) {
        std::u32string word = decoded(part);
        std::ranges::replace_if(word, std::not_fn(is_letter_or_digit), U'_');
        name += name.empty() ? "" : ".";
        name += (is_digit(word.front()) ? "_" : "") + utf8::utf32to8(word);
    }
    return name;
}

void name_classes(std::vector<Item>& items) {
    std::size_t deepest = 0;
    for (Item& item : items) {
        require_identifiers(item);
        item.names.module = item.is_named ? item.names.module : class_name_from(words_for(item, 0));
        deepest = std::max(deepest, split(item.input.file + '/' + item.link, "/").size());
    }
    drop_repeats(items);
    for (std::size_t folders = 1; folders < deepest; ++folders) {
        for (const auto& [name, namesakes] : by_class(items)) {
            for (Item* item : namesakes) {
                if (namesakes.size() > 1 && !item->is_named) {
                    item->names.module = class_name_from(words_for(*item, folders));
                }
            }
        }
    }
    for (const auto& [name, namesakes] : by_class(items)) {
        if (namesakes.size() > 1) {
            refuse_namesakes(*namesakes[0], *namesakes[1]);
        }
    }
}

} // namespace gx::command::msbuild
