#include "compiler/reader/dialect.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

/// "register", which C++17 dropped, and "inline" beside __forceinline__, which says so already.
bool is_idle_word(const Code& code, std::size_t place) {
    const std::array neighbours{place - 3, place - 2, place - 1, place + 1, place + 2, place + 3};
    const auto forces_inlining = [&](std::size_t each) { return code[each] == "__forceinline__"; };
    return code[place] == "register" || code[place] == "__extension__" ||
           (code[place] == "inline" && std::ranges::any_of(neighbours, forces_inlining));
}

bool starts_operand(const Code& code, std::size_t place) {
    return is_one_of(code[place - 1], "= ( , { ; ? : + - * / < <= > >= == != return") &&
           code[place - 2] != "operator" && code[place - 3] != "operator";
}

/// "(float2){x, y}" becomes "float2{x, y}".
void rewrite_compound_literal(const Code& code, std::size_t open, Edits& edits) {
    const std::size_t name = open + (code[open + 1] == "struct" ? 2 : 1);
    if (code.is_word(name) && code[name + 1] == ")" && code[name + 2] == "{" &&
        code[open - 1] != ">") {
        edits.drop({open, name});
        edits.drop({name + 1, name + 2});
    }
}

/// "({ int t = x; t * t; })" becomes a lambda that is called at once. One that jumps is left for
/// the compiler to refuse.
void rewrite_statement_expression(const Code& code, std::size_t open, Edits& edits) {
    const std::size_t close = code.after(open + 1) - 1;
    if (code[close - 1] != ";" || code[close + 1] != ")") {
        return;
    }
    std::size_t last = open + 2;
    for (std::size_t place = last; place + 1 < close; place = code.after(place)) {
        const bool ends_block = code[place] == "{" && code.is_word(code.after(place));
        last = code[place] == ";" || ends_block ? code.after(place) : last;
    }
    edits.insert_before(open + 1, "[&]");
    if (!is_one_of(code[last], "if else for while do asm __asm__")) {
        edits.insert_before(last, "return");
    }
    edits.insert_after(close, "()");
}

} // namespace

void rewrite_extensions(const Code& code, Edits& edits) {
    // Going backwards, the nearest jump ahead is known.
    std::size_t next_jump = SIZE_MAX;
    for (std::size_t place = code.size(); place-- > 0;) {
        if (!edits.is_kept(place)) {
            continue;
        }
        if (is_idle_word(code, place)) {
            edits.drop({place, place + 1});
        } else if (code[place] == "return" || code[place] == "goto") {
            next_jump = place;
        } else if (code[place] == "(" && code[place + 1] == "{") {
            if (next_jump >= code.after(place)) {
                rewrite_statement_expression(code, place, edits);
            }
        } else if (code[place] == "(" && starts_operand(code, place)) {
            rewrite_compound_literal(code, place, edits);
        }
    }
}

bool uses_cpp20_syntax(const Code& code, const Edits& edits) {
    for (std::size_t place = 0; place < code.size(); ++place) {
        const bool names_field =
            code[place] == "." && is_one_of(code[place - 1], "{ ,") && code.is_word(place + 1);
        const bool is_template_lambda =
            code[place] == "<" && code[place - 1] == "]" && is_one_of(code[place - 2], "[ & =");
        if (edits.is_kept(place) && (names_field || is_template_lambda)) {
            return true;
        }
    }
    return false;
}

} // namespace gx::compiler
