#include "compiler/reader/code.hpp"

#include "compiler/reader/pieces.hpp"

#include <numeric>
#include <unordered_set>

namespace gx::compiler {
namespace {

Code::Directive describe_directive(std::span<const Token> directive) {
    const bool is_pragma = directive.size() > 2 && directive[1].text == "pragma";
    return {text_of(directive), line_set_by(directive),
            is_pragma && is_one_of(directive[2].text, "unroll nounroll omp acc ivdep simd loop")};
}

/// Tells the angle brackets of templates from comparisons, as far as can be without knowing names.
/// A wrong guess in an expression does no harm, since it ends with the statement.
class AngleGuesser {
public:
    explicit AngleGuesser(const Code& code) : code_(code) {}

    bool opens(std::size_t place) const {
        const std::string_view before = code_[place - 1];
        return code_.is_word(place - 1) && before != "operator" && !numbers_.contains(before);
    }

    /// After "template <int N>", "N <" is a comparison.
    void note_template_parameter(std::size_t place) {
        const bool is_named = code_.is_word(place) && code_.is_word(place - 1) &&
                              is_one_of(code_[place + 1], ", > =");
        if (is_named && !is_one_of(code_[place - 1], "class typename")) {
            numbers_.insert(code_[place]);
        }
    }

private:
    const Code& code_;
    std::unordered_set<std::string_view> numbers_;
};

} // namespace

Code::Code(std::string text, std::string known_macros)
    : text_(std::move(text)), known_macros_(std::move(known_macros)) {
    const std::vector<Token> written = tokenize(text_);
    for (std::size_t index = 0; index < written.size(); ++index) {
        if (written[index].starts_directive()) {
            directives_.push_back(describe_directive(directive_at(written, index)));
        }
    }
    expansion_ = expand_macros(tokenize(known_macros_), written);
    pair_brackets();
}

void Code::pair_brackets() {
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";
    const Code& code = *this;
    after_.resize(size());
    std::iota(after_.begin(), after_.end(), 1);
    AngleGuesser angles(code);
    std::vector<std::size_t> open;
    const auto is_in_angles = [&] { return !open.empty() && code[open.back()] == "<"; };
    const auto close = [&](std::size_t place) {
        after_[open.back()] = place + 1;
        open.pop_back();
    };

    for (std::size_t place = 0; place < size(); ++place) {
        const std::string_view text = code[place];
        const std::size_t closer = closers.find(text[0]);
        while ((closer != closers.npos || text == ";") && is_in_angles()) {
            open.pop_back();
        }
        if (closer != closers.npos) {
            if (open.empty() || code[open.back()][0] != openers[closer]) {
                after_[place] = size() + 1;
                break;
            }
            close(place);
        } else if (openers.find(text[0]) != openers.npos || (text == "<" && angles.opens(place))) {
            open.push_back(place);
        } else if (is_in_angles() && text == ">") {
            close(place);
        } else if (is_in_angles() && code[open.back() - 1] == "template") {
            angles.note_template_parameter(place);
        }
    }
    for (const std::size_t place : open) {
        after_[place] = code[place] == "<" ? place + 1 : size() + 1;
    }
}

} // namespace gx::compiler
