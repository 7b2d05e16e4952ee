#include "compiler/nvrtc/diagnostics.hpp"

#include "compiler/source/lexer.hpp"

#include <algorithm>
#include <optional>

namespace gx::compiler {
namespace {

/// Reads "file(12): error: ...". A file's name may have brackets too.
std::optional<Diagnostic> read_first_line(std::string_view line) {
    constexpr std::string_view separator = "): ";
    for (auto end = line.find(separator); end != line.npos; end = line.find(separator, end + 1)) {
        const std::size_t open = line.substr(0, end).find_last_not_of("0123456789");
        if (open != line.npos && open + 1 != end && line[open] == '(') {
            return Diagnostic{line.substr(0, open), line.substr(end + separator.size()), line};
        }
    }
    return std::nullopt;
}

} // namespace

bool Diagnostic::is_error() const {
    return message.starts_with("error") || message.starts_with("catastrophic");
}

std::string_view Diagnostic::outermost_file() const {
    const std::size_t context = text.find("   detected during");
    if (context == text.npos) {
        return file;
    }
    const std::string_view last_line = text.substr(text.rfind('\n') + 1);
    const std::size_t place = last_line.rfind(" at line ");
    if (place == last_line.npos) {
        return "";
    }
    const std::string_view other_file = text_between(last_line.substr(place), " of ", "\n");
    return other_file.empty() ? file : other_file;
}

std::vector<Diagnostic> read_diagnostics(std::string_view log) {
    std::vector<Diagnostic> all;
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(line.size() + 1, log.size()));
        const bool is_indented = line.starts_with(' ');
        const std::optional<Diagnostic> start = is_indented ? std::nullopt : read_first_line(line);
        if (!all.empty() && (is_indented || (start && start->message.starts_with("note")))) {
            all.back().text = spanning(all.back().text, line);
        } else if (start) {
            all.push_back(*start);
        }
    }
    return all;
}

std::vector<Diagnostic> read_errors(std::string_view log) {
    std::vector<Diagnostic> errors = read_diagnostics(log);
    std::erase_if(errors, [](const Diagnostic& each) { return !each.is_error(); });
    return errors;
}

std::string_view text_between(std::string_view text, std::string_view start, std::string_view end) {
    const std::size_t place = text.find(start);
    const std::string_view rest = place == text.npos ? "" : text.substr(place + start.size());
    return rest.substr(0, rest.find(end));
}

} // namespace gx::compiler
