#include "compiler/reader/host_members.hpp"

#include "base/text.hpp"
#include "compiler/reader/parameters.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

/// Deleting a copy or a destructor would change how its class is laid out and passed.
constexpr std::string_view refusal_of_use =
    "__attribute__((deprecated(\"it is host code\"))) __device__";

/// Whether it takes an object of its own class, and needs nothing more.
bool copies_own_class(const Code& code, const Declaration& member) {
    const std::vector<Parameter> parameters = parameters_of(code, member);
    if (parameters.empty() || code[member.tokens.first] == "template" ||
        !std::all_of(parameters.begin() + 1, parameters.end(),
                     [](const Parameter& parameter) { return parameter.has_default; })) {
        return false;
    }
    const Parameter& first = parameters.front();
    for (std::size_t place = first.tokens.first; place < first.tokens.end;
         place = code.after(place)) {
        if (place != first.name && code[place] != member.owner &&
            !is_one_of(code[place], "const volatile & <")) {
            return false;
        }
    }
    return true;
}

/// Keeps the member's head, and ends it with `ending`.
void keep_head(const Declaration& member, std::string_view space, std::string_view ending,
               Edits& edits) {
    edits.keep({member.tokens.first, member.parameters.end});
    edits.insert_before(member.specifiers, space);
    edits.insert_after(member.parameters.end - 1, ending);
}

} // namespace

bool is_special_member(const Declaration& member) {
    return member.name() == member.owner && !member.has(Declaration::is_friend);
}

bool is_empty_special_member(const Code& code, const Declaration& member) {
    return is_special_member(member) && member.body.end == member.body.first + 2 &&
           code[member.body.first] == "{" && parameters_of(code, member).empty();
}

void stand_in_for_host_member(const Code& code, const Declaration& member, Edits& edits) {
    edits.drop(member.tokens);
    const bool is_special = is_special_member(member);
    const bool is_destructor = is_special && code[member.name_place - 1] == "~";
    const bool is_assignment = member.name() == "operator" && code[member.name_place + 1] == "=";
    const bool is_virtual = member.has(Declaration::is_virtual);

    if (is_destructor && is_virtual) {
        keep_head(member, "", "= default;", edits);
        for (std::size_t place = member.tokens.first; place < member.name_place; ++place) {
            edits.drop({place, code[place] == "__host__" ? place + 1 : place});
        }
    } else if (is_destructor || ((is_special || is_assignment) && copies_own_class(code, member))) {
        keep_head(member, refusal_of_use, is_virtual ? "{ __trap(); return *this; }" : ";", edits);
    } else if (is_special) {
        const std::string unique = concat("__gx_host<", member.tokens.first, ">&");
        edits.insert_before(member.tokens.first,
                            concat("__device__ ", member.owner, '(', unique, ", ", unique, ");"));
    } else if (is_virtual) {
        edits.insert_before(member.tokens.first, concat("virtual __device__ void __gx_virtual_",
                                                        member.tokens.first, "() {}"));
    }
}

void keep_name_of_host_member(const Declaration& member, Edits& edits) {
    if (!is_special_member(member) && member.name() != "operator" &&
        !member.has(Declaration::is_friend)) {
        edits.insert_before(member.tokens.first,
                            concat("__device__ void ", member.name(), "(__gx_host<",
                                   member.tokens.first, ">&) = delete;"));
    }
}

std::string host_member_support(std::string_view text) {
    const bool refuses_uses = text.find(refusal_of_use) != text.npos;
    return concat("template <int> struct __gx_host;\n",
                  refuses_uses ? "#pragma nv_diag_error 1444\n" : "");
}

bool is_use_of_host_member(std::string_view message) {
    return message.find("(\"it is host code\")") != message.npos;
}

} // namespace gx::compiler
