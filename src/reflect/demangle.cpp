#include "reflect/demangle.hpp"

#include "reflect/spelling.hpp"

#include <array>
#include <exception>

namespace gx::reflect {
namespace {

constexpr unsigned deepest_mangling = 48;

/// Substitutions can double a name at each step, so the text made is limited, not the text read.
constexpr std::size_t most_demangled_bytes = 1 << 20;

struct NotUnderstood : std::exception {};

struct Builtin {
    std::string_view code;
    std::string_view name;
};

constexpr std::array<Builtin, 23> builtins{{
    {"v", "void"},
    {"w", "wchar_t"},
    {"b", "bool"},
    {"c", "char"},
    {"a", "signed char"},
    {"h", "unsigned char"},
    {"s", "short"},
    {"t", "unsigned short"},
    {"i", "int"},
    {"j", "unsigned int"},
    {"l", "long"},
    {"m", "unsigned long"},
    {"x", "long long"},
    {"y", "unsigned long long"},
    {"n", "__int128"},
    {"o", "unsigned __int128"},
    {"f", "float"},
    {"d", "double"},
    {"e", "long double"},
    {"Du", "char8_t"},
    {"Ds", "char16_t"},
    {"Di", "char32_t"},
    {"Dn", "decltype(nullptr)"},
}};

/// A type, or the types of a parameter pack.
using Types = std::vector<Spelling>;

std::vector<std::string> texts_of(const Types& types) {
    std::vector<std::string> texts;
    for (const Spelling& type : types) {
        texts.push_back(type.text());
    }
    return texts;
}

class Demangler {
public:
    explicit Demangler(std::string_view encoding) : rest_(encoding) {}

    std::string entity_name() {
        std::string text = name();
        function_arguments_ = std::move(last_arguments_);
        has_return_type_ = text.ends_with('>');
        return text;
    }

    std::vector<std::string> function_parameters() {
        if (has_return_type_) {
            type();
        }
        return texts_of(parameter_list());
    }

    bool at_end() const { return rest_.empty(); }

private:
    static void require(bool condition) {
        if (!condition) {
            throw NotUnderstood();
        }
    }

    bool at(std::string_view code) const { return rest_.starts_with(code); }
    bool at_digit() const { return !at_end() && rest_.front() >= '0' && rest_.front() <= '9'; }

    bool accept(std::string_view code) {
        const bool found = at(code);
        rest_.remove_prefix(found ? code.size() : 0);
        return found;
    }

    std::string_view take(std::size_t count) {
        require(count <= rest_.size());
        const std::string_view text = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return text;
    }

    std::uint64_t number() {
        require(at_digit());
        std::uint64_t value = 0;
        while (at_digit()) {
            require(value < std::uint64_t{1} << 56);
            value = value * 10 + static_cast<unsigned>(take(1).front() - '0');
        }
        return value;
    }

    Types counted(Types types) {
        for (const Spelling& type : types) {
            made_bytes_ += sizeof type + type.left.size() + type.right.size();
        }
        require(made_bytes_ <= most_demangled_bytes);
        return types;
    }

    Types remember(const Types& types) { return substitutions_.emplace_back(counted(types)); }

    static Types named(std::string text) { return {Spelling{std::move(text), {}}}; }

    static Spelling only(const Types& types) {
        require(types.size() == 1);
        return types.front();
    }

    /// The entry that "_", "0_", "1_"... stands for.
    Types look_up(const std::vector<Types>& table, std::size_t radix) {
        constexpr std::string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        const bool is_first = at("_");
        std::size_t index = 0;
        while (!accept("_")) {
            const std::size_t digit = digits.find(take(1));
            require(digit < radix && index < table.size());
            index = index * radix + digit;
        }
        index += is_first ? 0 : 1;
        require(index < table.size());
        return counted(table[index]);
    }

    std::string unqualified_name() {
        if (accept("Ut")) {
            take(rest_.find('_') + 1);
            return "(unnamed)";
        }
        accept("L");
        const std::string_view text = take(number());
        while (accept("B")) {
            take(number());
        }
        const bool is_unnamed = text.starts_with("_GLOBAL__N") || text.starts_with("_INTERNAL_");
        return std::string(is_unnamed ? "" : text);
    }

    std::string name() {
        if (accept("N")) {
            return nested_name();
        }
        std::string text = accept("St") ? "std::" : "";
        text += unqualified_name();
        if (at("I")) {
            remember(named(text));
            text += template_arguments();
        }
        return text;
    }

    std::string nested_name() {
        std::string text;
        if (accept("St")) {
            text = "std";
        } else if (accept("S")) {
            text = only(look_up(substitutions_, 36)).text();
        } else if (accept("T")) {
            text = only(remember(look_up(function_arguments_, 10))).text();
        }
        while (true) {
            if (at("I")) {
                text += template_arguments();
            } else if (const std::string part = unqualified_name(); !part.empty()) {
                text += concat(text.empty() ? "" : "::", part);
            }
            if (accept("E")) {
                return text;
            }
            remember(named(text));
        }
    }

    std::string template_arguments() {
        require(accept("I"));
        std::vector<Types> arguments;
        Types all;
        while (!accept("E")) {
            const Types& added = arguments.emplace_back(template_argument());
            all.insert(all.end(), added.begin(), added.end());
        }
        last_arguments_ = std::move(arguments);
        return concat('<', join(texts_of(all), ", "), '>');
    }

    Types template_argument() {
        if (accept("L")) {
            return named(literal());
        }
        if (!accept("J")) {
            return type();
        }
        Types pack;
        while (!accept("E")) {
            pack.push_back(only(accept("L") ? named(literal()) : type()));
        }
        return pack;
    }

    std::string literal() {
        const bool is_enumerator = at_digit() || at("N") || at("S");
        const std::string type_name = only(type()).text();
        const char* sign = accept("n") ? "-" : "";
        const std::string_view digits = take(rest_.find('E'));
        take(1);
        if (type_name == "bool") {
            return digits == "0" ? "false" : "true";
        }
        return concat(is_enumerator ? concat('(', type_name, ')') : "", sign, digits);
    }

    Types parameter_list() {
        Types all;
        if (accept("v")) {
            return all;
        }
        while (!at_end() && !at("E")) {
            const Types added = type();
            all.insert(all.end(), added.begin(), added.end());
        }
        return all;
    }

    Types type() {
        for (const Builtin& builtin : builtins) {
            if (accept(builtin.code)) {
                return counted(named(std::string(builtin.name)));
            }
        }
        require(++depth_ <= deepest_mangling);
        Types result = at("S") && !at("St") ? substituted_type() : remember(compound_type());
        --depth_;
        return result;
    }

    Types substituted_type() {
        take(1);
        Types known = look_up(substitutions_, 36);
        return at("I") ? remember(named(only(known).text() + template_arguments())) : known;
    }

    template <class Change>
    Types changed_type(Change change) {
        Types types = type();
        for (Spelling& each : types) {
            each = change(each);
        }
        return types;
    }

    Types qualified_type() {
        accept("r");
        const bool is_volatile = accept("V");
        const bool is_const = accept("K");
        return changed_type([=](const Spelling& inner) {
            const Spelling outer = is_volatile ? inner.qualified("volatile") : inner;
            return is_const ? outer.qualified("const") : outer;
        });
    }

    Types compound_type() {
        if (at("P") || at("R") || at("O")) {
            const char* mark = at("P") ? "*" : at("R") ? "&" : "&&";
            take(1);
            return changed_type([=](const Spelling& inner) { return inner.pointer(mark); });
        }
        if (at("r") || at("V") || at("K")) {
            return qualified_type();
        }
        if (accept("A")) {
            const std::uint64_t length = number();
            require(accept("_"));
            return changed_type([=](const Spelling& inner) { return inner.array(length); });
        }
        if (accept("F")) {
            const Spelling result = only(type());
            const std::string parameters = join(texts_of(parameter_list()), ", ");
            require(accept("E"));
            return {result.function(parameters)};
        }
        if (accept("T")) {
            Types argument = look_up(function_arguments_, 10);
            if (!at("I")) {
                return argument;
            }
            const std::string generic = only(remember(argument)).text();
            return named(generic + template_arguments());
        }
        return accept("Dp") ? type() : named(name());
    }

    std::string_view rest_;
    std::vector<Types> substitutions_;
    std::vector<Types> last_arguments_;
    std::vector<Types> function_arguments_;
    bool has_return_type_ = false;
    unsigned depth_ = 0;
    std::size_t made_bytes_ = 0;
};

} // namespace

Demangled demangle(std::string_view symbol) {
    Demangled result{std::string(symbol), std::nullopt};
    if (!symbol.starts_with("_Z")) {
        return result;
    }
    try {
        Demangler demangler(symbol.substr(2));
        result.name = to_valid_utf8(demangler.entity_name());
        if (!demangler.at_end()) {
            std::vector<std::string> parameters = demangler.function_parameters();
            if (demangler.at_end()) {
                result.parameters = std::move(parameters);
            }
        }
    } catch (const NotUnderstood&) {
        return result;
    }
    return result;
}

} // namespace gx::reflect
