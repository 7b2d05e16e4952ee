#include "reflect/probes.hpp"

#include "base/text.hpp"
#include "reflect/demangle.hpp"

#include <deque>
#include <unordered_set>
#include <utility>

namespace gx::reflect {
namespace {

constexpr std::size_t longest_probe = 1 << 14;

// In __gx_layout, the offset of __gx_value is its alignment. Only an enum that states its
// underlying type can be made from {0}.
constexpr std::string_view probe_templates = R"(

#line 1 "gx-layouts"
template <class __T> struct __gx_strip { typedef __T __type; };
template <class __T> struct __gx_strip<__T*> : __gx_strip<__T> {};
template <class __T> struct __gx_strip<__T* __restrict__> : __gx_strip<__T> {};
template <class __T> struct __gx_strip<__T&> : __gx_strip<__T> {};
template <class __T> struct __gx_strip<const __T> : __gx_strip<__T> {};
template <class __T> struct __gx_strip<volatile __T> : __gx_strip<__T> {};
template <class __T> struct __gx_strip<const volatile __T> : __gx_strip<__T> {};
template <class __T, size_t __N> struct __gx_strip<__T[__N]> : __gx_strip<__T> {};
template <class __T, size_t __N> struct __gx_strip<const __T[__N]> : __gx_strip<__T> {};
template <class __T> using __gx_core = typename __gx_strip<__T>::__type;

template <int __I, class __F> struct __gx_parameter;
template <class __T, class... __R> struct __gx_parameter<0, void(__T, __R...)> {
    typedef __T __type;
};
template <int __I, class __T, class... __R>
struct __gx_parameter<__I, void(__T, __R...)> : __gx_parameter<__I - 1, void(__R...)> {};

template <class __T, bool = __is_enum(__T), class = void> struct __gx_base { typedef void __type; };
template <class __T> struct __gx_base<__T, true, decltype(void(__T{0}))> {
    typedef __underlying_type(__T) __type;
};

template <class __T, class = void> struct __gx_layout { char __gx_first; __T* __gx_incomplete; };
template <class __T> struct __gx_layout<__T, decltype(void(sizeof(__T)))> {
    char __gx_first;
    __T __gx_value;
    typename __gx_base<__T>::__type* __gx_underlying;
};

extern "C" __global__ void __gx_probes(void* __p) {
#line 1 "gx-probes"
)";

/// An error is either on a probe's line, or in a template that the line instantiates.
bool blames_line(std::string_view log, std::size_t line) {
    return log.find(concat("gx-probes(", line, ')')) != log.npos ||
           log.find(concat("line ", line, " of gx-probes")) != log.npos;
}

const Type* innermost(const Type* type) {
    for (unsigned step = 0; type->element != nullptr && step < 64; ++step) {
        type = type->element;
    }
    return type;
}

/// Visits each type that kernels and variables lead to once, by a shortest way.
class TypeWalk {
public:
    struct Stop {
        const Type* type;
        std::string expression;
    };

    explicit TypeWalk(const Signatures& signatures) : variables_(signatures.variables) {
        for (const Signature& kernel : signatures.kernels) {
            add_parameters(kernel);
        }
    }

    /// Whether all that is left are the types that only variables lead to.
    bool is_past_kernels() const { return is_past_kernels_; }

    std::optional<Stop> next() {
        if (waiting_.empty() && !std::exchange(is_past_kernels_, true)) {
            add_variables();
        }
        if (waiting_.empty()) {
            return std::nullopt;
        }
        Stop stop = std::move(waiting_.front());
        waiting_.pop_front();
        return stop;
    }

    void add_fields(const Stop& record) {
        for (const Member& field : members_of(*record.type)) {
            if (!field.name.empty() && field.name != "__vptr") {
                add(field.type, concat("decltype(", record.expression, "::", field.name, ")"));
            }
        }
    }

private:
    void add_variables() {
        for (const Variable& variable : variables_) {
            if (variable.type != nullptr) {
                add(variable.type, concat("decltype(", variable.name, ")"));
            }
        }
    }

    /// A mangled name spells out the types, which works for an overloaded kernel too.
    void add_parameters(const Signature& kernel) {
        const auto spelled = demangle(kernel.symbol).parameters;
        const bool is_spelled = spelled && spelled->size() == kernel.parameters.size();
        for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
            add(kernel.parameters[index].type,
                is_spelled
                    ? (*spelled)[index]
                    : concat("__gx_parameter<", index, ", decltype(", kernel.name, ")>::__type"));
        }
    }

    void add(const Type* outer, const std::string& expression) {
        const Type* type = innermost(outer);
        if (expression.size() <= longest_probe && seen_.insert(type).second) {
            waiting_.push_back({type, concat("__gx_core<", expression, " >")});
        }
    }

    const std::vector<Variable>& variables_;
    bool is_past_kernels_ = false;
    std::deque<Stop> waiting_;
    std::unordered_set<const Type*> seen_;
};

const dwarf::Entry* pointee_of(const dwarf::Entry* pointer) {
    const dwarf::Entry* bare = bare_type(pointer);
    return bare == nullptr ? nullptr : bare_type(bare->type);
}

} // namespace

bool Probes::plan(const Reflection& reflection) {
    bool has_new = false;
    TypeWalk walk(reflection.signatures);
    while (std::optional<TypeWalk::Stop> stop = walk.next()) {
        // Where the way is barred, the type's own name may be in scope.
        const std::string by_name = concat("__gx_core<", stop->type->name, " >");
        const auto doubt = reflection.doubts.find(stop->type);
        // A variable is where it is, so of its doubts only the layout is worth another build.
        const auto matters = [&](Doubt kind) {
            return kind == Doubt::layout ||
                   (!walk.is_past_kernels() && (may_be_aligned_ || kind != Doubt::alignment));
        };
        if (doubt != reflection.doubts.end() && matters(doubt->second)) {
            const bool can_name = stop->type->name.find('(') == std::string::npos;
            has_new = ask(stop->expression) || (can_name && ask(by_name)) || has_new;
        }
        if (is_refused(stop->expression)) {
            stop->expression = by_name;
        }
        walk.add_fields(*stop);
    }
    return has_new;
}

std::string Probes::source() const {
    std::string text(probe_templates);
    for (const auto& [expression, probe] : probes_) {
        if (!probe.is_refused) {
            text += concat("#line ", probe.line, "\n{ __gx_layout<", expression,
                           " >* __q = (decltype(__q))__p; __q[1].__gx_first = 0; }\n");
        }
    }
    return text + "}\n";
}

bool Probes::drop_refused(std::string_view log) {
    bool has_dropped = false;
    for (auto& [expression, probe] : probes_) {
        if (!probe.is_refused && blames_line(log, probe.line)) {
            probe.is_refused = true;
            has_dropped = true;
        }
    }
    return has_dropped;
}

bool Probes::is_refused(const std::string& expression) const {
    const auto found = probes_.find(expression);
    return found != probes_.end() && found->second.is_refused;
}

bool Probes::ask(const std::string& expression) {
    return probes_.try_emplace(expression, Probe{probes_.size() + 1}).second;
}

TypeHints read_probes(const std::vector<dwarf::Entry>& entries) {
    TypeHints hints;
    for (const dwarf::Entry& entry : entries) {
        const auto& members = entry.children;
        if (members.size() == 2 && members[1]->name == "__gx_incomplete") {
            hints.try_emplace(pointee_of(members[1]->type));
        } else if (members.size() == 3 && members[1]->name == "__gx_value") {
            const dwarf::Entry* underlying = pointee_of(members[2]->type);
            const bool is_stated = underlying != nullptr && underlying->size != 0;
            hints[bare_type(members[1]->type)] = {members[1]->offset.value_or(0),
                                                  is_stated ? underlying : nullptr};
        }
    }
    return hints;
}

} // namespace gx::reflect
