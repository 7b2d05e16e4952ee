#include "compiler/host_code/instances.hpp"

#include "base/text.hpp"
#include "compiler/nvrtc/diagnostics.hpp"

#include <charconv>
#include <unordered_set>

namespace gx::compiler {
namespace {

// The warning for each use of __gx_launched comes with the instantiation that made it. The two
// containers are there for the types of arguments, and the assertion saves making code.
constexpr std::string_view launcher_support_text = R"(
#undef __host__
#undef __global__
#undef __launch_bounds__
#undef __cluster_dims__
#undef __maxnreg__
#undef __grid_constant__
#define __host__
#define __global__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __maxnreg__(...)
#define __grid_constant__
template <class __L, int __I, class... __P> __attribute__((deprecated)) void __gx_launched() {}
template <class __T> struct __gx_array {
    template <class... __A> __gx_array(const __A&...);
    __T* data() const;
    __T& operator[](size_t) const;
    size_t size() const;
};
namespace std {
template <class __T> class __gx_vector<__T, void> : public __gx_array<__T> {
    using __gx_array<__T>::__gx_array;
};
}
namespace thrust {
template <class __T, class... __A> using device_vector = __gx_array<__T>;
template <class __T, class... __A> using host_vector = __gx_array<__T>;
template <class __T> __T* raw_pointer_cast(__T*);
}
static_assert(false, "");
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t place = 0; (place = text.find(from)) != text.npos;) {
        result.append(text.substr(0, place)).append(to);
        text.remove_prefix(place + from.size());
    }
    return result.append(text);
}

/// Undoes the ways in which NVRTC's messages differ from source code.
std::string as_source(std::string_view names) {
    return replaced(replaced(names, "<unnamed>::", ""), "__nv_bool", "bool");
}

/// The values in "f(...) [with T=float, R=<int, char>]", with packs spread out.
std::vector<std::string> template_arguments_in(std::string_view function) {
    const std::string text = as_source(text_between(function, "[with ", "]\""));
    std::vector<std::string> values;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t place = 0; place <= text.size(); ++place) {
        const char letter = place < text.size() ? text[place] : ',';
        if (place > 0 && place < text.size() && text[place - 1] == '\'' &&
            text[place + 1] == '\'') {
            continue;
        }
        depth +=
            (letter == '<' || letter == '(' ? 1 : 0) - (letter == '>' || letter == ')' ? 1 : 0);
        if (letter == ',' && depth == 0) {
            std::string value = text.substr(start, place - start);
            value.erase(0, value.find('=') + 1);
            if (value != "<>") {
                values.push_back(value.starts_with('<') ? value.substr(1, value.size() - 2)
                                                        : value);
            }
            start = place + 1;
        }
    }
    return values;
}

} // namespace

std::string_view launcher_support() {
    return launcher_support_text;
}

std::vector<std::string> instances_in(std::string_view log, const Code& code,
                                      const Outline& outline) {
    std::vector<std::string> instances;
    std::unordered_set<std::string> seen;
    for (const Diagnostic& report : read_diagnostics(log)) {
        if (report.message.find("function \"__gx_launched") == report.message.npos) {
            continue;
        }
        const std::vector<std::string> marks = template_arguments_in(report.message);
        std::size_t index = outline.declarations.size();
        if (marks.size() > 1) {
            std::from_chars(marks[1].data(), marks[1].data() + marks[1].size(), index);
        }
        const std::string_view kernel = text_between(report.text, "instantiation of \"", "\n");
        if (index >= outline.declarations.size() || kernel.empty()) {
            continue;
        }
        const std::string instance =
            concat(marks.size() > 2 ? concat("(void (*)(", marks[2], "))") : "",
                   outline.qualified_name(code, outline.declarations[index]), '<',
                   join(template_arguments_in(kernel), ", "), '>');
        if (seen.insert(instance).second) {
            instances.push_back(instance);
        }
    }
    return instances;
}

} // namespace gx::compiler
