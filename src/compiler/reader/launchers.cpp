#include "compiler/reader/launchers.hpp"

#include "base/text.hpp"
#include "compiler/reader/name_walk.hpp"
#include "compiler/reader/parameters.hpp"
#include "compiler/reader/statements.hpp"

namespace gx::compiler {
namespace {

using Form = Declaration::Form;
using enum Declaration::Trait;

bool is_template_kernel(const Declaration& declaration) {
    return declaration.form == Form::function && declaration.has(global) &&
           declaration.has(templated);
}

/// Where a declaration can make instances of the templates that it names.
TokenRange active_part(const Declaration& declaration) {
    if (declaration.has(global) || (declaration.has(device) && !declaration.has(host))) {
        return {};
    }
    if (declaration.has(instantiation) || declaration.form == Form::variable) {
        return declaration.tokens;
    }
    return declaration.form == Form::function ? declaration.body : TokenRange();
}

class LauncherSelector {
public:
    LauncherSelector(const Code& code, const Outline& outline)
        : code_(code), all_(outline.declarations), edits_(code), launchers_(all_.size()),
          needs_(all_.size()) {}

    std::optional<Edits> select() {
        if (!find_launchers()) {
            return std::nullopt;
        }
        for (std::size_t index = 0; index < all_.size(); ++index) {
            edits_.drop(all_[index].parent ? TokenRange() : all_[index].tokens);
            offer(index);
        }
        while (const std::optional<std::size_t> index = needs_.next()) {
            keep(*index);
        }
        return std::move(edits_);
    }

private:
    /// A launcher names a template kernel, or a launcher that is a template itself.
    bool find_launchers() {
        for (const Declaration& declaration : all_) {
            if (is_template_kernel(declaration)) {
                lead_on(declaration.name());
            }
            if (declaration.has(global) && !declaration.body.is_empty() &&
                !declaration.has(specialization)) {
                ++overloads_[declaration.name()];
            }
        }
        for (std::size_t index = 0; !leads_.empty() && index < all_.size(); ++index) {
            const TokenRange part = active_part(all_[index]);
            for (std::size_t place = part.first; place < part.end; ++place) {
                if (code_.is_word(place)) {
                    launchers_.offer(code_[place], index);
                }
            }
        }
        bool has_any = false;
        while (const std::optional<std::size_t> index = launchers_.next()) {
            has_any = true;
            const Declaration& launcher = all_[*index];
            if (launcher.has(templated)) {
                lead_on(launcher.name());
                lead_on(launcher.parent || launcher.has(qualified) ? launcher.owner : "");
            }
        }
        return has_any;
    }

    void lead_on(std::string_view name) {
        leads_.insert(name);
        launchers_.want(name);
    }

    void offer(std::size_t index) {
        const Declaration& declaration = all_[index];
        const bool is_plain_kernel = declaration.has(global) && !is_template_kernel(declaration);
        const bool is_mere_definition = declaration.form == Form::function &&
                                        &all_[declaration.original] != &declaration &&
                                        !declaration.has(global | compile_time);
        const bool is_directive =
            declaration.form == Form::statement && code_[declaration.specifiers] == "using";
        if (launchers_.is_found(index) || is_directive) {
            needs_.find(index);
        }
        if (!declaration.parent && !is_plain_kernel && !is_mere_definition) {
            for (const std::string_view name : declaration.names) {
                needs_.offer(name, index);
            }
        }
    }

    void keep(std::size_t index) {
        const Declaration& declaration = all_[index];
        if (declaration.parent) {
            needs_.find(*declaration.parent);
        }
        // Members follow on their own. Each error counts against the compiler's limit, so
        // functions come only when they are named.
        std::vector<TokenRange> own_parts{declaration.tokens};
        for (const std::size_t member : declaration.members) {
            own_parts.back().end = all_[member].tokens.first;
            own_parts.push_back({all_[member].tokens.end, declaration.tokens.end});
            if (all_[member].form != Form::function || all_[member].name() == "operator") {
                needs_.find(member);
            } else {
                needs_.offer(all_[member].name(), member);
            }
        }
        for (const TokenRange part : own_parts) {
            edits_.keep(part);
        }
        if (declaration.form == Form::function && !declaration.body.is_empty()) {
            thin_out(index);
        }
        for (const TokenRange part : own_parts) {
            want_names_in(part);
        }
    }

    void thin_out(std::size_t index) {
        const Declaration& function = all_[index];
        if (is_template_kernel(function)) {
            edits_.replace(function.body, concat("{ struct __gx_local; __gx_launched<__gx_local, ",
                                                 index, parameter_types(function), ">(); }"));
        } else if (launchers_.is_found(index)) {
            drop_launch_settings(function.body);
            TokenRange block = function.body;
            while (!block.is_empty() && code_.after(block.first) != block.end) {
                block.first = code_.after(block.first);
            }
            edits_.drop({function.body.first, block.first});
            keep_statements_about(leads_, code_, block, edits_);
        } else if (!function.has(compile_time | deduced)) {
            edits_.replace(function.body, "{}");
        }
    }

    std::string parameter_types(const Declaration& kernel) {
        std::string types;
        if (overloads_[kernel.name()] > 1) {
            for (const Parameter& parameter : parameters_of(code_, kernel)) {
                if (!parameter.name) {
                    return "";
                }
                types += concat(", decltype(", code_[*parameter.name], ')',
                                code_[*parameter.name - 1] == "..." ? "..." : "");
            }
        }
        return types;
    }

    void drop_launch_settings(TokenRange body) {
        for (std::size_t place = body.first; place < body.end; ++place) {
            if (code_[place] != "<<<") {
                continue;
            }
            const std::size_t first = place;
            while (place < body.end && !(code_[place] == "(" && code_[place - 1] == ">" &&
                                         code_[place - 2] == ">" && code_[place - 3] == ">")) {
                ++place;
            }
            edits_.drop({first, place});
        }
    }

    void want_names_in(TokenRange range) {
        for (std::size_t place = range.first; place < range.end; ++place) {
            if (edits_.is_kept(place) && code_.is_word(place)) {
                needs_.want(code_[place]);
            }
        }
    }

    const Code& code_;
    const std::vector<Declaration>& all_;
    Edits edits_;
    NameSet leads_; ///< The names through which a template kernel is reached.
    NameWalk launchers_;
    NameWalk needs_;
    std::unordered_map<std::string_view, int> overloads_;
};

} // namespace

std::optional<Edits> select_launchers(const Code& code, const Outline& outline) {
    return LauncherSelector(code, outline).select();
}

} // namespace gx::compiler
