#include "targets.hpp"

#include "compiler/cache.hpp"
#include "compiler/formats/module_file.hpp"
#include "compiler/reader/dialect.hpp"
#include "compiler/reader/launchers.hpp"
#include "compiler/reader/pieces.hpp"
#include "compiler/reader/selection.hpp"
#include "compiler/source/decode.hpp"
#include "compiler/source/includes.hpp"
#include "cpu/loader/load.hpp"
#include "cpu/runtime/error.hpp"
#include "ptx/parse.hpp"
#include "reflect/byte_reader.hpp"
#include "reflect/from_ptx.hpp"
#include "reflect/probes.hpp"

#include <array>

namespace gx::fuzz {
namespace {

constexpr std::size_t module_header_bytes = 32;
constexpr std::size_t cache_key_bytes = 32;

void promise(bool is_kept, const char* what) {
    if (!is_kept) {
        throw std::logic_error(what);
    }
}

/// A Failure is the one way to refuse an input.
template <class Action>
bool accepts(Action action) {
    try {
        action();
        return true;
    } catch (const Failure&) {
        return false;
    }
}

/// Does with a program what the rest of gx does.
void use_program(const compiler::CompiledCode& program) {
    const std::string file = write_module_file(program);
    std::string again;
    promise(accepts([&] { again = write_module_file(compiler::read_module_file(file)); }) &&
                again == file,
            "what was read survives being written and read again");
    if (!program.signatures.kernels.empty()) {
        const std::string declaration = to_string(program.signatures.kernels.back());
        accepts([&] { find_kernel(program.signatures, declaration); });
    }
    accepts([&] { choose_image(program, {90, true}); });
}

bool use_if_accepted(std::string_view bytes) {
    compiler::CompiledCode program;
    if (!accepts([&] { program = compiler::read_program(bytes, "input"); })) {
        return false;
    }
    use_program(program);
    return true;
}

/// A changed module file hardly ever has the right checksum, so it is given one.
std::string resealed(std::string_view file) {
    return compiler::seal_module_file(file.substr(std::min(module_header_bytes, file.size())));
}

bool run_ptx(std::string_view input) {
    const bool is_accepted = accepts([&] { ptx::parse(input); });
    use_if_accepted(input);
    return is_accepted;
}

bool run_program(std::string_view input) {
    if (input.starts_with(compiler::module_file_magic)) {
        use_if_accepted(resealed(input));
    }
    return use_if_accepted(input);
}

bool run_cache_entry(std::string_view input) {
    const std::string key(input.substr(0, cache_key_bytes));
    if (const auto program =
            compiler::decode_cache_entry(key + resealed(input.substr(key.size())), key)) {
        use_program(*program);
    }
    return compiler::decode_cache_entry(input, key).has_value();
}

bool run_cpu_loader(std::string_view input) {
    try {
        return cpu::load_executable({input}, 0) != nullptr;
    } catch (const cpu::Error&) {
        return false;
    } catch (const std::bad_alloc&) {
        return false; // PTX may declare variables of any size.
    }
}

bool run_source(std::string_view input) {
    std::string text;
    if (!accepts([&] { text = compiler::decode_text(input, "input"); })) {
        return false;
    }
    promise(is_valid_utf8(text) && text.find('\0') == text.npos && text.find('\r') == text.npos,
            "decoded text is clean UTF-8");
    const char* previous_end = text.data();
    for (const std::string_view name : compiler::find_includes(text).names) {
        promise(name.data() >= previous_end && name.size() > 2, "includes come in order");
        previous_end = name.data() + name.size();
    }
    return true;
}

/// An input counts as refused if the reader leaves some of it for the compiler to complain of.
bool run_reader(std::string_view input) {
    using namespace compiler;
    split_into_pieces(input);
    std::optional<Code> code;
    if (!accepts([&] { code.emplace(std::string(input), ""); })) {
        return false;
    }
    promise(Edits(*code).apply() == input, "with no edits, the text is as it was");

    const Outline outline = read_outline(*code);
    SelectionRules rules;
    bool is_understood = true;
    for (const Declaration& each : outline.declarations) {
        promise(!each.tokens.is_empty() && each.tokens.end <= code->size(),
                "a declaration has tokens, all of which exist");
        is_understood = is_understood && each.form != Declaration::Form::broken;
        rules.cuts[each.original] = static_cast<Cut>(each.tokens.end % 3);
    }
    Edits kept = select_device_code(*code, outline, {});
    rewrite_extensions(*code, kept);
    kept.apply();
    select_device_code(*code, outline, rules, Labels::cuts).apply();
    if (const std::optional<Edits> launchers = select_launchers(*code, outline)) {
        launchers->apply();
    }
    return is_understood;
}

bool run_symbol(std::string_view input) {
    const reflect::Signature kernel{std::string(input), reflect::plain_name(input)};
    promise(to_string(kernel).starts_with(kernel.name), "a declaration starts with the name");
    return kernel.name != kernel.symbol;
}

/// A kernel for each function in the DWARF, as PTX that agrees with it would give.
reflect::Signatures kernels_like(const std::vector<reflect::dwarf::Entry>& entries) {
    reflect::Signatures signatures;
    for (const reflect::dwarf::Entry& entry : entries) {
        if (entry.tag != reflect::dwarf::Tag::subprogram) {
            continue;
        }
        reflect::Signature kernel{std::string(entry.linkage_name), std::string(entry.name)};
        kernel.level = reflect::Level::kinds;
        for (const reflect::dwarf::Entry* child : entry.children) {
            if (child->tag == reflect::dwarf::Tag::formal_parameter) {
                const reflect::dwarf::Entry* type = reflect::bare_type(child->type);
                const std::uint64_t size = type == nullptr || type->size == 0 ? 8 : type->size;
                kernel.parameters.push_back(
                    {.offset = kernel.parameters.size() << 16,
                     .type = &signatures.add(reflect::opaque_type(size, 1))});
            }
        }
        signatures.kernels.push_back(std::move(kernel));
    }
    return signatures;
}

/// The input is the length of .debug_abbrev in 16 bits, that section, then .debug_info.
bool run_dwarf(std::string_view input) {
    reflect::Reflection reflection;
    const bool is_accepted = accepts([&] {
        reflect::ByteReader reader(input);
        const std::string_view abbreviations = reader.take(reader.u16());
        const std::string_view info = reader.take(reader.remaining());
        reflection = add_debug_types(
            kernels_like(reflect::dwarf::read_entries(abbreviations, info)), abbreviations, info);
    });
    reflect::Probes(true).plan(reflection);
    use_program({.images = {{}}, .signatures = std::move(reflection.signatures)});
    return is_accepted;
}

} // namespace

std::span<const Target> targets() {
    static constexpr std::array<Target, 8> all{{{"cache_entry", run_cache_entry},
                                                {"cpu_loader", run_cpu_loader},
                                                {"dwarf", run_dwarf},
                                                {"program", run_program},
                                                {"ptx", run_ptx},
                                                {"reader", run_reader},
                                                {"source", run_source},
                                                {"symbol", run_symbol}}};
    return all;
}

} // namespace gx::fuzz
