#include "compiler/reader/declaration_reader.hpp"

#include "compiler/reader/keywords.hpp"

namespace gx::compiler {
namespace {

using Form = Declaration::Form;
using enum Declaration::Trait;

/// Steps over the outermost tokens of one declaration. Without knowing which names are types, it
/// takes the last name before a declarator ends for the one that is declared.
class DeclarationReader {
public:
    DeclarationReader(const Code& code, TokenRange within, std::string_view owner, bool is_member)
        : code_(code), place_(within.first), limit_(within.end), is_member_(is_member) {
        result_.tokens.first = result_.name_place = place_;
        result_.owner = owner;
    }

    Declaration read() {
        read_prefix();
        if (at("static_assert") || (at("using") && code_[place_ + 1] == "namespace")) {
            result_.form = Form::statement;
        } else if (at("using") || at("namespace") || at("concept")) {
            result_.form = Form::type;
            result_.traits |= is_typedef;
            ++place_;
        }
        while (!is_done_ && place_ < limit_) {
            step();
        }
        if (!is_done_ || place_ > limit_ || is_mistyped_) {
            result_.form = Form::broken;
        }
        result_.tokens.end = std::min(place_, limit_);
        return std::move(result_);
    }

private:
    bool at(std::string_view text) const { return place_ < limit_ && code_[place_] == text; }
    void skip() { place_ = code_.after(place_); }

    void read_prefix() {
        while (at("template") || (at("extern") && code_[place_ + 1] == "template")) {
            place_ += at("extern") ? 2 : 1;
            if (at("<")) {
                result_.traits |= code_[place_ + 1] == ">" ? specialization : templated;
                skip();
            } else {
                result_.traits |= instantiation;
            }
        }
        if (at("extern") && code_[place_ + 1].starts_with('"')) {
            place_ += 2;
        }
        while (at("[")) {
            skip();
        }
        result_.specifiers = place_;
    }

    void step() {
        if (at(";")) {
            end_declarator();
            ++place_;
            is_done_ = true;
        } else if (result_.form == Form::statement) {
            skip();
        } else if (code_.is_word(place_)) {
            read_word();
        } else if (at("(") && result_.form != Form::function) {
            read_parentheses();
        } else if (result_.form == Form::function) {
            read_after_parameters();
        } else {
            read_mark();
        }
    }

    void read_word() {
        const std::string_view word = code_[place_];
        const bool is_function = result_.form == Form::function;
        if (takes_operand(word)) {
            skip_attribute();
        } else if (const std::optional<std::uint32_t> traits = traits_of_keyword(word)) {
            result_.traits |= *traits & ~(is_function ? constant : 0U);
            result_.form = word == "typedef" ? Form::type : result_.form;
            ++place_;
        } else if (is_function) {
            ++place_;
        } else if (is_one_of(word, "struct class union enum")) {
            read_type_head();
        } else if (word == "operator") {
            read_operator();
        } else {
            read_name();
        }
    }

    void skip_attribute() {
        const bool may_give_space = at("__attribute__") || at("__location__");
        const std::size_t first = ++place_;
        if (at("(")) {
            skip();
        }
        for (std::size_t each = first; may_give_space && each < std::min(place_, limit_); ++each) {
            result_.traits |= traits_of_attribute(code_[each]);
        }
    }

    void read_name() {
        const std::string_view word = code_[place_];
        is_mistyped_ |= name_ && looks_like_specifier(code_[*name_]);
        if (is_one_of(word, "texture surface") && code_[place_ + 1] == "<") {
            result_.traits |= image;
        }
        qualifier_ = code_[place_ - 1] == "::" || code_[place_ - 1] == "~" ? qualifier_ : "";
        name_ = place_++;
        if (at("<")) {
            skip();
        }
        if (at("::")) {
            qualifier_ = word;
            name_.reset();
        } else if (is_type_keyword(word)) {
            name_.reset();
        }
    }

    void read_operator() {
        qualifier_ = code_[place_ - 1] == "::" ? qualifier_ : "";
        name_ = place_++;
        for (skip(); place_ < limit_ && !at("(") && !at(";");) {
            skip();
        }
    }

    /// After "struct" comes a definition, a declaration, or just a type that is being used.
    void read_type_head() {
        const bool is_enum = at("enum");
        place_ += is_enum && is_one_of(code_[place_ + 1], "class struct") ? 2 : 1;
        const std::size_t first = place_;
        while (at("[") || at("::") || (place_ < limit_ && code_.is_word(place_) && !at("final"))) {
            if (!code_.is_word(place_)) {
                skip();
            } else if (takes_operand(code_[place_])) {
                skip_attribute();
            } else if (ends_type_name(first)) {
                return;
            } else {
                read_name();
            }
        }
        if (at("{") || at(":") || at("final")) {
            read_type_body(is_enum);
        } else if (at(";") && !result_.has(is_typedef)) {
            result_.form = Form::type;
        }
    }

    /// As "s" does in "struct S s;", but not "S" in "struct EXPORTED S {".
    bool ends_type_name(std::size_t first) const {
        return traits_of_keyword(code_[place_]) ? place_ != first
                                                : name_ && !is_one_of(code_[place_ + 1], "{ :");
    }

    void read_type_body(bool is_enum) {
        result_.form = Form::type;
        result_.traits |= is_enum ? 0U : is_class;
        add_name();
        const std::size_t first = place_;
        while (place_ < limit_ && !at("{") && !at(";")) {
            skip();
        }
        if (at("{")) {
            const std::size_t open = place_;
            skip();
            result_.body = {first, place_};
            for (std::size_t each = open + 1; is_enum && each < place_; each = code_.after(each)) {
                if (code_.is_word(each) && is_one_of(code_[each - 1], "{ ,")) {
                    result_.names.push_back(code_[each]);
                }
            }
        }
    }

    void read_parentheses() {
        const TokenRange group{place_, code_.after(place_)};
        const bool is_after_operator = name_ && code_[*name_] == "operator";
        if (!is_after_operator && !has_nested_name_ && read_nested_declarator(group)) {
            return;
        }
        place_ = group.end;
        if (!name_ || result_.has(is_typedef) || has_nested_name_) {
            return;
        }
        if (!is_member_ && (at(";") || at(",")) && is_initializer(group)) {
            result_.traits |= initialized;
            return;
        }
        // A macro from a header that is not there, with no semicolon to end it.
        const bool lacks_type = *name_ == result_.tokens.first && !is_member_;
        is_done_ = lacks_type && code_.is_word(place_);
        result_.form = Form::function;
        result_.parameters = group;
        result_.names.clear();
        add_name();
    }

    /// As in "float (*row)[4]", "int (S::*member)" and "int (max)(int, int)".
    bool read_nested_declarator(TokenRange group) {
        std::size_t each = group.first + 1;
        const bool is_bare = code_[each + 1] == ")" && code_[group.end] == "(";
        if (is_bare && code_.is_word(each)) {
            name_ = each;
            place_ = group.end;
            return true;
        }
        while (code_.is_word(each) || code_[each] == "::") {
            ++each;
        }
        const bool is_followed = code_[group.end] == "(" || code_[group.end] == "[";
        const bool starts_with_mark = each == group.first + 1 || code_[each - 1] == "::";
        if (!is_one_of(code_[each], "* &") || (!is_followed && (!starts_with_mark || name_))) {
            return false;
        }
        result_.traits = (result_.traits & ~constant) | indirect;
        for (name_.reset(); each < std::min(group.end, limit_); each = code_.after(each)) {
            result_.traits |= code_[each] == "const" ? constant : 0U;
            name_ = code_.is_word(each) ? each : name_;
        }
        has_nested_name_ = true;
        place_ = group.end;
        return true;
    }

    /// Tells "dim3 block(16, 16);" from a function's declaration.
    bool is_initializer(TokenRange group) const {
        const std::string_view first = code_[group.first + 1];
        if (!code_.is_word(group.first + 1)) {
            return !is_one_of(first, ") :: ... [");
        }
        const bool is_plain_constant = result_.has(constant) && !result_.has(indirect);
        return result_.has(image) || (is_plain_constant && !is_type_keyword(first));
    }

    void read_after_parameters() {
        if (at("=")) {
            result_.traits |= code_[place_ + 1] == "default" ? defaulted : 0U;
            result_.traits |= code_[place_ + 1] == "delete" ? deleted : 0U;
        } else if (at(":") || at("{")) {
            return read_function_body();
        }
        skip();
    }

    void read_function_body() {
        result_.body.first = code_[place_ - 1] == "try" ? place_ - 1 : place_;
        // Among a constructor's initializers, braces follow a name.
        const bool has_initializers = at(":");
        while (has_initializers && place_ < limit_ &&
               !(at("{") && is_one_of(code_[place_ - 1], ") } ..."))) {
            skip();
        }
        for (skip(); at("catch");) {
            place_ = code_.after(code_.after(place_ + 1));
        }
        result_.body.end = place_;
        is_done_ = true;
    }

    void read_mark() {
        if (at("=") || at("{")) {
            result_.traits |= initialized;
            while (place_ < limit_ && !at(";") && !at(",")) {
                skip();
            }
            return;
        }
        if (at(",")) {
            end_declarator();
        } else if (at("*") || at("&")) {
            result_.traits = (result_.traits & ~constant) | indirect;
        }
        skip();
    }

    void end_declarator() {
        if (result_.form != Form::function) {
            const bool follows_type = !result_.body.is_empty() && !result_.has(is_typedef);
            result_.traits |= name_ && follows_type ? has_variables : 0U;
            add_name();
        }
        has_nested_name_ = false;
    }

    void add_name() {
        if (!name_) {
            return;
        }
        if (result_.names.empty()) {
            result_.name_place = *name_;
            if (!qualifier_.empty() && !result_.has(is_typedef)) {
                result_.owner = qualifier_;
                result_.traits |= qualified;
            }
        }
        result_.names.push_back(code_[*name_]);
        name_.reset();
    }

    const Code& code_;
    std::size_t place_;
    std::size_t limit_;
    bool is_member_;
    Declaration result_;
    std::optional<std::size_t> name_; ///< The place of what may be the declared name.
    std::string_view qualifier_;
    bool has_nested_name_ = false;
    bool is_mistyped_ = false;
    bool is_done_ = false;
};

} // namespace

Declaration read_declaration(const Code& code, TokenRange within, std::string_view owner,
                             bool is_member) {
    return DeclarationReader(code, within, owner, is_member).read();
}

} // namespace gx::compiler
