#include "compiler/reader/edits.hpp"

#include "base/text.hpp"

namespace gx::compiler {
namespace {

/// Finding a column again takes that many spaces, which must not add up on one endless line.
constexpr std::size_t furthest_kept_column = 1000;

std::string label_directive(std::string_view file) {
    return concat("\n#line 1 \"", file, "\"\n");
}

} // namespace

/// Goes through the text once, copying or blanking each stretch.
class Edits::Writer {
public:
    explicit Writer(const Edits& edits)
        : edits_(edits), code_(*edits.code_), rest_(code_.text()), directives_(code_.directives()) {
    }

    std::string write() {
        const std::span<const ExpandedToken> tokens = code_.tokens();
        for (TokenRange group; group.end < tokens.size(); group.first = group.end) {
            const std::string_view origin = tokens[group.first].origin;
            while (group.end < tokens.size() && tokens[group.end].origin.data() == origin.data()) {
                ++group.end;
            }
            pass(offset_of(origin), true, edits_.is_kept(group.first));
            write_group(group, origin);
        }
        pass(code_.text().size(), true, true);
        return std::move(output_);
    }

private:
    /// The tokens of one origin: a single one, or all that a macro's call gave.
    void write_group(TokenRange group, std::string_view origin) {
        const bool is_whole = is_kept_whole(group);
        add_insertion(edits_.before_, group.first);
        if (is_whole) {
            return_to_place();
        } else {
            spell_out(group);
        }
        pass(offset_of(origin) + origin.size(), is_whole, is_whole);
        add_insertion(edits_.after_, group.end - 1);
    }

    bool is_kept_whole(TokenRange group) const {
        for (std::size_t place = group.first; place < group.end; ++place) {
            if (!edits_.is_kept(place) ||
                (place != group.first &&
                 (edits_.before_.contains(place) || edits_.after_.contains(place - 1)))) {
                return false;
            }
        }
        return true;
    }

    void spell_out(TokenRange group) {
        for (std::size_t place = group.first; place < group.end; ++place) {
            if (place != group.first) {
                add_insertion(edits_.after_, place - 1);
                add_insertion(edits_.before_, place);
            }
            if (edits_.is_kept(place)) {
                const bool touches = place != group.first && edits_.is_kept(place - 1) &&
                                     code_.tokens()[place - 1].touches(code_[place]);
                output_.append(touches ? "" : " ").append(code_[place]);
                is_displaced_ = true;
            }
        }
    }

    void add_insertion(const std::map<std::size_t, std::string>& insertions, std::size_t place) {
        if (const auto found = insertions.find(place); found != insertions.end()) {
            output_ += concat(' ', found->second, ' ');
            is_displaced_ = true;
        }
    }

    void return_to_place() {
        if (is_displaced_ && column_ <= furthest_kept_column) {
            output_ += concat("\n#line ", line_, '\n', std::string(column_, ' '));
        }
        is_displaced_ = false;
    }

    /// Moves on to `end`. Directives outlast the code around them, unless they are about it.
    void pass(std::size_t end, bool keeps_text, bool keeps_statement) {
        for (; !directives_.empty() && offset_of(directives_[0].text) < end;
             directives_ = directives_.subspan(1)) {
            const Code::Directive& directive = directives_[0];
            const bool is_outdated = directive.next_line && edits_.has_labels_;
            advance(offset_of(directive.text), keeps_text);
            advance(offset_of(directive.text) + directive.text.size(),
                    directive.is_about_statement ? keeps_statement : !is_outdated);
            line_ = directive.next_line ? *directive.next_line - 1 : line_;
        }
        advance(end, keeps_text);
    }

    std::size_t offset_of(std::string_view part) const {
        return static_cast<std::size_t>(part.data() - code_.text().data());
    }

    void advance(std::size_t end, bool is_kept) {
        const std::string_view text = rest_.substr(0, end - offset_of(rest_));
        rest_.remove_prefix(text.size());
        for (const char letter : text) {
            const bool starts_character = (letter & 0xC0) != 0x80;
            if (is_kept || letter == '\n') {
                output_ += letter;
            } else if (starts_character) {
                output_ += ' ';
            }
            column_ += starts_character ? 1 : 0;
            if (letter == '\n') {
                ++line_;
                column_ = 0;
                is_displaced_ = false;
            }
        }
    }

    const Edits& edits_;
    const Code& code_;
    std::string_view rest_;
    std::span<const Code::Directive> directives_;
    std::string output_;
    std::size_t line_ = 1;
    std::size_t column_ = 0;
    bool is_displaced_ = false; ///< Whether this line of the output has grown.
};

void Edits::mark(TokenRange range, bool is_kept) {
    for (std::size_t place = range.first; place < std::min(range.end, is_kept_.size()); ++place) {
        is_kept_[place] = is_kept;
    }
}

void Edits::insert_before(std::size_t place, std::string_view text) {
    before_[place] += text;
}

void Edits::insert_after(std::size_t place, std::string_view text) {
    after_[place] += text;
}

void Edits::label_before(std::size_t place, std::string_view file) {
    has_labels_ = true;
    before_[place].insert(0, label_directive(file));
}

void Edits::label_after(std::size_t place, std::string_view file) {
    insert_after(place, label_directive(file));
}

std::string Edits::apply() const {
    return Writer(*this).write();
}

} // namespace gx::compiler
