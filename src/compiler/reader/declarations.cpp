#include "compiler/reader/declarations.hpp"

#include "base/text.hpp"
#include "compiler/reader/declaration_reader.hpp"
#include "compiler/reader/parameters.hpp"

#include <unordered_map>
#include <unordered_set>

namespace gx::compiler {
namespace {

/// Deeper classes and namespaces are left as they are written.
constexpr unsigned deepest_scope = 64;

class OutlineReader {
public:
    explicit OutlineReader(const Code& code) : code_(code) {}

    Outline read() {
        read_namespace({0, code_.size()}, 0, 0);
        return std::move(outline_);
    }

private:
    void read_namespace(TokenRange rest, std::size_t scope, unsigned depth) {
        while (!rest.is_empty()) {
            std::size_t inner = scope;
            const std::optional<std::size_t> open =
                depth < deepest_scope ? find_block(rest.first, inner) : std::nullopt;
            if (open) {
                rest.first = code_.after(*open);
                read_namespace({*open + 1, std::min(rest.first - 1, rest.end)}, inner, depth + 1);
            } else if (code_[rest.first] == ";") {
                ++rest.first;
            } else {
                rest.first = add(rest, scope, std::nullopt, depth);
            }
        }
    }

    /// The brace of a namespace or of extern "C" that starts at `place`, whose scope it enters.
    std::optional<std::size_t> find_block(std::size_t place, std::size_t& scope) {
        if (code_[place] == "extern" && code_[place + 1].starts_with('"')) {
            return code_[place + 2] == "{" ? std::optional(place + 2) : std::nullopt;
        }
        place += code_[place] == "inline" ? 1 : 0;
        if (code_[place] != "namespace") {
            return std::nullopt;
        }
        for (++place; !is_one_of(code_[place], "{ = ;"); place = code_.after(place)) {
            if (place >= code_.size()) {
                return std::nullopt;
            }
            if (code_.is_word(place) && is_one_of(code_[place + 1], ":: {")) {
                outline_.scopes.push_back({code_[place], scope});
                scope = outline_.scopes.size() - 1;
            }
        }
        return code_[place] == "{" ? std::optional(place) : std::nullopt;
    }

    /// Returns the place after the declaration.
    std::size_t add(TokenRange rest, std::size_t scope, std::optional<std::size_t> parent,
                    unsigned depth) {
        std::vector<Declaration>& all = outline_.declarations;
        const std::size_t index = all.size();
        const std::string_view owner = parent ? all[*parent].name() : outline_.scopes[scope].name;
        Declaration& added =
            all.emplace_back(read_declaration(code_, rest, owner, parent.has_value()));
        added.scope = scope;
        added.parent = parent;
        added.original = index;
        if (parent) {
            added.traits |= all[*parent].traits & Declaration::templated;
            all[*parent].members.push_back(index);
        }
        if (added.form == Declaration::Form::function) {
            link_to_original(added);
        } else {
            note_image_types(added);
        }
        const std::size_t end = added.tokens.end;
        if (added.form == Declaration::Form::type && added.has(Declaration::is_class) &&
            depth < deepest_scope) {
            read_members(index, depth + 1);
        }
        return end;
    }

    void read_members(std::size_t index, unsigned depth) {
        TokenRange rest = outline_.declarations[index].body;
        const std::size_t scope = outline_.declarations[index].scope;
        while (!rest.is_empty() && code_[rest.first] != "{") {
            rest.first = code_.after(rest.first);
        }
        for (++rest.first; rest.first + 1 < rest.end;) {
            if (is_one_of(code_[rest.first], "public protected private : ;")) {
                ++rest.first;
            } else {
                rest.first = add({rest.first, rest.end - 1}, scope, index, depth);
            }
        }
    }

    /// nvcc lets one declaration of a function give the execution space for the others.
    void link_to_original(Declaration& function) {
        constexpr std::uint32_t spaces = Declaration::host | Declaration::device;
        const auto [entry, is_new] =
            functions_.try_emplace(identity_of(code_, function), function.original);
        Declaration& earlier = outline_.declarations[entry->second];
        if (is_new || function.parent || !earlier.body.is_empty()) {
            entry->second = function.original;
            return;
        }
        function.original = entry->second;
        Declaration& bare = earlier.has(spaces) ? function : earlier;
        const Declaration& marked = earlier.has(spaces) ? earlier : function;
        if (!bare.has(spaces | Declaration::global) && marked.has(Declaration::device)) {
            bare.traits |= (marked.traits & spaces) | Declaration::implied_space;
        }
    }

    /// Follows "typedef texture<float, 2> Image;" to the variables of that type.
    void note_image_types(Declaration& declaration) {
        const bool has_image_type = image_types_.contains(code_[declaration.name_place - 1]);
        declaration.traits |= has_image_type ? Declaration::image : 0U;
        if (declaration.has(Declaration::image) && declaration.has(Declaration::is_typedef)) {
            image_types_.insert(declaration.name());
        }
    }

    const Code& code_;
    Outline outline_;
    std::unordered_map<std::string, std::size_t> functions_;
    std::unordered_set<std::string_view> image_types_;
};

} // namespace

std::string Outline::qualified_name(const Code& code, const Declaration& declaration) const {
    std::string name(declaration.name());
    for (std::size_t place = declaration.name_place;
         code[place - 1] == "::" && code.is_word(place - 2) && code[place - 2] != "void";
         place -= 2) {
        name.insert(0, concat(code[place - 2], "::"));
    }
    for (std::size_t scope = declaration.scope; scope != 0; scope = scopes[scope].parent) {
        name.insert(0, concat(scopes[scope].name, "::"));
    }
    return name;
}

Outline read_outline(const Code& code) {
    return OutlineReader(code).read();
}

} // namespace gx::compiler
