#include "embed.hpp"

#include "names.hpp"

#include <sstream>

namespace gx::command {
namespace {

namespace fs = std::filesystem;

struct Output {
    fs::path file;
    void (*print)(const Program&, const BindingNames&, std::ostream&);
};

/// A compiler finds a unit by its file's name.
BindingNames pascal_names(const fs::path& file, const BindingNames& given) {
    const std::string unit = detail::utf8(file.stem());
    if (!given.module.empty() || !given.space.empty()) {
        throw std::runtime_error("A Pascal unit is named after its file. Leave out --name and "
                                 "--namespace, and name the output, as in My.Blur.pas.");
    }
    if (!is_dotted_name(unit)) {
        throw std::runtime_error("'" + unit +
                                 "' cannot be a unit's name. Name the output with "
                                 "ASCII letters, digits and underscores, as in BlurModule.pas.");
    }
    const std::size_t dot = unit.rfind('.');
    return {unit.substr(dot + 1), dot == unit.npos ? "" : unit.substr(0, dot)};
}

/// The user's own blur.cpp may well lie beside a blur.hpp that is asked for.
void require_generated_or_absent(const fs::path& file) {
    const std::string text = read_file(file).value_or("");
    const std::string_view notice = embed_notice.substr(0, embed_notice.size() - 1);
    if (!text.empty() && text.find(notice) == text.npos) {
        throw std::runtime_error("'" + detail::utf8(file) +
                                 "' was not written by gx embed, so it is left as it is. Name "
                                 "another output, or delete it.");
    }
}

std::string as_make_word(const fs::path& file) {
    std::string word;
    for (const char8_t letter : fs::absolute(file).generic_u8string()) {
        word += letter == ' ' || letter == '#' ? "\\" : letter == '$' ? "$" : "";
        word += static_cast<char>(letter);
    }
    return word;
}

std::string make_rule(const fs::path& target, const Input& input, const Program& program) {
    std::string rule = as_make_word(target) + ": " + as_make_word(path_of(input.file));
    for (const char* header : program.header_paths()) {
        if (std::error_code ignored; fs::is_regular_file(path_of(header), ignored)) {
            rule += " \\\n  " + as_make_word(path_of(header));
        }
    }
    return rule + '\n';
}

} // namespace

void print_bytes(std::string_view bytes, std::ostream& out) {
    constexpr std::size_t per_line = 24;
    std::string text;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        text += index == 0 ? "" : ",";
        text += index % per_line == 0 ? "\n    " : "";
        text += std::to_string(static_cast<unsigned char>(bytes[index]));
    }
    out << text;
}

void embed_module(const Input& input, const EmbedRequest& request, std::ostream& log) {
    const fs::path file = path_of(request.output);
    const std::string extension = lower_case(detail::utf8(file.extension()));
    BindingNames names = request.names;
    std::vector<Output> outputs;
    if (extension == ".pas" || extension == ".pp") {
        names = pascal_names(file, names);
        outputs = {{file, print_pascal_unit}};
    } else if (extension == ".hpp" || extension == ".h") {
        names.module = names.module.empty() ? class_name_for(input.file) : names.module;
        outputs = {{fs::path(file).replace_extension(".cpp"), print_cpp_source},
                   {file, print_cpp_header}};
    } else {
        throw std::runtime_error("The output '" + request.output +
                                 "' must end in .pas for Pascal, or in .hpp for C++. For C#, list "
                                 "the source as a CudaKernel item of the project.");
    }
    for (const Output& output : outputs) {
        require_generated_or_absent(output.file);
    }

    const Program program = build_for_embedding(input, request.architectures);
    print_log(program, log);
    fs::create_directories(fs::absolute(file).parent_path());
    for (const Output& output : outputs) {
        std::ostringstream code;
        output.print(program, names, code);
        update_file(output.file, code.str());
    }
    if (!request.dependency_file.empty()) {
        write_file(path_of(request.dependency_file),
                   make_rule(outputs.front().file, input, program));
    }
}

} // namespace gx::command
