#include "msbuild/messages.hpp"

#include "files.hpp"
#include "gx/gx.hpp"
#include "names.hpp"

#include <algorithm>

namespace gx::command::msbuild {
namespace {

struct Message {
    std::string file;
    std::string line; ///< With its brackets, or empty.
    std::string kind; ///< Empty for a note, which only a detailed log shows.
    std::string text;

    bool is_error() const { return kind.starts_with("error"); }
};

std::string trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

/// From what stands before the text, such as "warning #177-D" or "catastrophic error".
std::string kind_from(std::string_view severity) {
    constexpr std::size_t code_digits = 4;
    const bool is_warning = severity.find("warning") != severity.npos;
    if (!is_warning && severity.find("error") == severity.npos &&
        severity.find("fatal") == severity.npos) {
        return "";
    }
    const std::size_t hash = severity.find('#');
    if (hash == severity.npos) {
        return std::string(is_warning ? other_warning : compile_error);
    }
    std::string number(severity.substr(hash + 1, severity.find('-', hash) - hash - 1));
    number.insert(0, code_digits - std::min(number.size(), code_digits), '0');
    return (is_warning ? "warning NVRTC" : "error NVRTC") + number;
}

Message read_message(std::string file, std::string line, std::string_view rest) {
    const std::size_t colon = std::min(rest.find(": "), rest.size());
    return {std::move(file), std::move(line), kind_from(rest.substr(0, colon)),
            trimmed(rest.substr(std::min(colon + 1, rest.size())))};
}

/// Reads "file(12): error: ...", where a file's name may have brackets too, or "ptxas error : ...".
std::optional<Message> read_first_line(const std::string& source, std::string_view line) {
    constexpr std::string_view separator = "): ";
    if (line.starts_with("ptxas ")) {
        return read_message(source, "", line);
    }
    for (auto end = line.find(separator); end != line.npos; end = line.find(separator, end + 1)) {
        const std::size_t open = line.substr(0, end).find_last_not_of("0123456789");
        if (open == line.npos || open + 1 == end || line[open] != '(') {
            continue;
        }
        Message message = read_message(std::string(line.substr(0, open)),
                                       std::string(line.substr(open, end + 1 - open)),
                                       line.substr(end + separator.size()));
        if (message.file == "__nv_name_map") {
            return Message{source, "", message.kind, "In Instantiations: " + message.text};
        }
        return message;
    }
    return std::nullopt;
}

std::vector<Message> read_log(const std::string& source, std::string_view log) {
    const std::vector<std::string> lines = split(log, "\r\n");
    const auto is_caret = [&](std::size_t index) {
        return index < lines.size() && split(lines[index], " \t") == std::vector<std::string>{"^"};
    };
    std::vector<Message> messages;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string& line = lines[index];
        if (is_caret(index) || is_caret(index + 1)) {
            continue;
        }
        std::optional<Message> first =
            line.starts_with(' ') ? std::nullopt : read_first_line(source, line);
        if (first && !first->kind.empty()) {
            messages.push_back(std::move(*first));
        } else if ((first || line.starts_with(' ')) && !messages.empty()) {
            messages.back().text += "; " + (first ? first->text : trimmed(line));
        } else if (line.starts_with("gx: ")) {
            messages.push_back({source, "", "", line.substr(line.find(' ') + 1)});
        }
    }
    return messages;
}

void print(const Message& message, std::ostream& out) {
    std::error_code ignored;
    const auto file = std::filesystem::absolute(path_of(message.file), ignored).lexically_normal();
    out << printable(detail::utf8(file)) << message.line << ": "
        << (message.kind.empty() ? "note" : message.kind) << ':';
    for (const std::string& line : split(message.text, "\r\n")) {
        out << ' ' << printable(trimmed(line));
    }
    out << '\n';
}

} // namespace

void report(const std::string& file, std::string_view kind, std::string_view text,
            std::ostream& out) {
    print({file, "", std::string(kind), std::string(text)}, out);
}

void report_log(const std::string& source, std::string_view log, std::ostream& out) {
    for (const Message& message : read_log(source, log)) {
        print(message, out);
    }
}

void report_failure(const std::string& source, std::string_view message, std::ostream& out) {
    const std::string_view heading = message.substr(0, message.find('\n'));
    std::vector<Message> messages = read_log(source, message.substr(heading.size()));
    const auto first = std::ranges::find_if(messages, &Message::is_error);
    if (first == messages.end()) {
        return report(source, compile_error, message, out);
    }
    const std::string opening = "Cannot compile " + source + ". ";
    if (heading.starts_with(opening)) {
        first->text += ". " + std::string(heading.substr(opening.size()));
    }
    for (const Message& each : messages) {
        print(each, out);
    }
}

} // namespace gx::command::msbuild
