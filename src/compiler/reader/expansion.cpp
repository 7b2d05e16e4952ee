#include "compiler/reader/expansion.hpp"

#include "base/error.hpp"
#include "compiler/reader/macro.hpp"
#include "compiler/reader/pieces.hpp"

#include <unordered_map>

namespace gx::compiler {
namespace {

// Each macro can double the text, so the work is limited to a multiple of the input.
constexpr std::size_t free_steps = 1 << 22;
constexpr std::size_t steps_per_token = 64;
constexpr unsigned deepest_macro_arguments = 256;

/// A token that waits to be scanned, or the mark where a macro's replacement ends.
struct Pending {
    Token token;
    bool is_final = false; ///< It was met inside its own macro, and so is never expanded.
    Macro* ends = nullptr;
};

using PendingList = std::vector<Pending>;

class Expander {
public:
    explicit Expander(std::size_t token_count)
        : steps_left_(free_steps + steps_per_token * token_count) {}

    void read(std::span<const Token> input) {
        input_ = input;
        PendingList stack;
        PendingList output;
        for (next_ = 0; has_input(); output.clear()) {
            const std::size_t first = next_;
            stack.push_back({input_[next_++]});
            expand(stack, output, 0);
            const std::string_view origin = text_of(input_.subspan(first, next_ - first));
            for (const Pending& each : output) {
                result.tokens.push_back({each.token, origin});
            }
        }
    }

    Expansion result;

private:
    /// Obeys the directives that come first.
    bool has_input() {
        while (next_ < input_.size() && input_[next_].starts_directive()) {
            const std::span<const Token> directive = directive_at(input_, next_);
            next_ += directive.size();
            if (directive.size() > 2 && directive[1].text == "define") {
                macros_[directive[2].text] = &definitions_.emplace_back(directive.subspan(2));
            } else if (directive.size() > 2 && directive[1].text == "undef") {
                macros_.erase(directive[2].text);
            }
        }
        return next_ < input_.size();
    }

    void spend(std::size_t steps) {
        if (steps > steps_left_) {
            fail(Status::compile, "its macros expand to too much text, or nest too deeply");
        }
        steps_left_ -= steps;
    }

    static bool has_pending(PendingList& stack) {
        for (; !stack.empty() && stack.back().ends != nullptr; stack.pop_back()) {
            stack.back().ends->is_being_expanded = false;
        }
        return !stack.empty();
    }

    /// At depth 0 a call may go on in the input. Deeper, it lies within another's argument.
    std::optional<Pending> take(PendingList& stack, unsigned depth) {
        spend(1);
        if (has_pending(stack)) {
            const Pending taken = stack.back();
            stack.pop_back();
            return taken;
        }
        return depth == 0 && has_input() ? std::optional(Pending{input_[next_++]}) : std::nullopt;
    }

    bool is_at_call(PendingList& stack, unsigned depth) const {
        return has_pending(stack)
                   ? stack.back().token.text == "("
                   : depth == 0 && next_ < input_.size() && input_[next_].text == "(";
    }

    Macro* macro_for(Pending& name) const {
        const bool may_be_one = name.token.kind == TokenKind::word && !name.is_final;
        const auto found = may_be_one ? macros_.find(name.token.text) : macros_.end();
        if (found == macros_.end()) {
            return nullptr;
        }
        name.is_final = found->second->is_being_expanded;
        return name.is_final ? nullptr : found->second;
    }

    void expand(PendingList& stack, PendingList& output, unsigned depth) {
        spend(depth > deepest_macro_arguments ? SIZE_MAX : 0);
        while (has_pending(stack)) {
            Pending name = stack.back();
            stack.pop_back();
            Macro* macro = macro_for(name);
            if (macro == nullptr || (macro->takes_arguments && !is_at_call(stack, depth))) {
                output.push_back(name);
                continue;
            }
            std::vector<PendingList> arguments;
            if (macro->takes_arguments && !read_arguments(*macro, stack, depth, arguments)) {
                // The bracket stays open, so that the compiler sees the call and complains.
                output.insert(output.end(), {name, {{"(", TokenKind::mark}}});
                continue;
            }
            const PendingList replacement = substitute(*macro, arguments, depth);
            macro->is_being_expanded = true;
            stack.push_back({.ends = macro});
            stack.insert(stack.end(), replacement.rbegin(), replacement.rend());
        }
    }

    bool read_arguments(const Macro& macro, PendingList& stack, unsigned depth,
                        std::vector<PendingList>& arguments) {
        spend(macro.parameter_count);
        take(stack, depth);
        arguments.emplace_back();
        int nesting = 0;
        while (const std::optional<Pending> next = take(stack, depth)) {
            const std::string_view text = next->token.text;
            if (text == ")" && nesting == 0) {
                arguments.resize(macro.parameter_count);
                return true;
            }
            const bool is_in_rest = macro.is_variadic && arguments.size() >= macro.parameter_count;
            if (text == "," && nesting == 0 && !is_in_rest) {
                arguments.emplace_back();
            } else {
                nesting += (text == "(" ? 1 : 0) - (text == ")" ? 1 : 0);
                arguments.back().push_back(*next);
            }
        }
        return false;
    }

    PendingList substitute(const Macro& macro, const std::vector<PendingList>& arguments,
                           unsigned depth) {
        const bool lacks_rest = macro.is_variadic && arguments.back().empty();
        PendingList replacement;
        bool has_left_side = false;
        for (const Macro::Part& part : macro.body) {
            PendingList added;
            if (!part.needs_rest || !lacks_rest) {
                added = tokens_for(part, arguments, depth);
            }
            spend(added.size() + 1);
            const bool joins = part.joins_previous && has_left_side;
            has_left_side = joins || !added.empty();
            if (joins && replacement.back().token.text == ",") {
                // GCC's ", ## __VA_ARGS__" takes the comma away if there is nothing to follow.
                if (lacks_rest && added.empty()) {
                    replacement.pop_back();
                    has_left_side = false;
                }
            } else if (joins && !added.empty()) {
                const Token left = replacement.back().token;
                replacement.pop_back();
                added.front() = made(concat(left.text, added.front().token.text), left.kind);
            }
            replacement.insert(replacement.end(), added.begin(), added.end());
        }
        return replacement;
    }

    PendingList tokens_for(const Macro::Part& part, const std::vector<PendingList>& arguments,
                           unsigned depth) {
        if (!part.parameter) {
            return {{part.token}};
        }
        const PendingList& argument = arguments[*part.parameter];
        spend(argument.size());
        if (part.is_quoted) {
            return {made(quoted(argument), TokenKind::literal)};
        }
        if (part.joins_previous || part.joins_next) {
            return argument;
        }
        PendingList stack(argument.rbegin(), argument.rend());
        PendingList expanded;
        expand(stack, expanded, depth + 1);
        return expanded;
    }

    std::string quoted(const PendingList& argument) {
        std::string text = "\"";
        const Token* previous = nullptr;
        for (const Pending& each : argument) {
            spend(each.token.text.size());
            text += previous == nullptr || previous->touches(each.token.text) ? "" : " ";
            for (const char letter : each.token.text) {
                text += letter == '"' || letter == '\\' ? "\\" : "";
                text += letter;
            }
            previous = &each.token;
        }
        return text + '"';
    }

    Pending made(std::string text, TokenKind kind) {
        spend(text.size());
        return {{result.made_texts.emplace_back(std::move(text)), kind}};
    }

    std::span<const Token> input_;
    std::size_t next_ = 0;
    std::size_t steps_left_;
    std::deque<Macro> definitions_;
    std::unordered_map<std::string_view, Macro*> macros_;
};

} // namespace

Expansion expand_macros(std::span<const Token> known, std::span<const Token> input) {
    Expander expander(known.size() + input.size());
    expander.read(known);
    expander.result.tokens.clear();
    expander.read(input);
    return std::move(expander.result);
}

} // namespace gx::compiler
