#include "msbuild/build_step.hpp"

#include "msbuild/classes.hpp"
#include "msbuild/messages.hpp"
#include "msbuild/stamp.hpp"

#include <deque>
#include <set>
#include <sstream>

namespace gx::command::msbuild {
namespace {

namespace fs = std::filesystem;

/// Makes the library's own warnings the build's, while it lives.
class WarningsOf {
public:
    WarningsOf(const std::string& source, std::ostream& out) : source_(source), out_(out) {
        check(gx_set_log_callback(relay, this));
    }

    ~WarningsOf() { gx_set_log_callback(nullptr, nullptr); }

    WarningsOf(const WarningsOf&) = delete;
    WarningsOf& operator=(const WarningsOf&) = delete;

private:
    static void relay(void* data, const char* message) {
        const auto& self = *static_cast<WarningsOf*>(data);
        report(self.source_, other_warning, message, self.out_);
    }

    const std::string& source_;
    std::ostream& out_;
};

class BuildStep {
public:
    BuildStep(Project project, fs::path folder, std::ostream& out)
        : project_(std::move(project)), folder_(std::move(folder)), out_(out) {}

    bool run() {
        remove_leftovers();
        for (const Item& item : project_.items) {
            bring_up_to_date(item);
        }
        write_classes();
        update_file(folder_ / "inputs.txt", inputs_);
        return is_sound_;
    }

private:
    fs::path output(const std::string& class_name, const char* extension) const {
        return folder_ / path_of(class_name + extension);
    }

    void bring_up_to_date(const Item& item) {
        // A stamp that was copied with its project would vouch for the original's module.
        Stamp stamp(output(item.full_name(), ".stamp"),
                    item.compile_settings + detail::utf8(folder_));
        const fs::path warnings = output(item.full_name(), ".warnings");
        if (!stamp.is_up_to_date() && !is_compiler_missing_) {
            fs::remove(warnings);
            compile(item, stamp, warnings);
        }
        // MSBuild deletes the file once a real build has passed with them.
        out_ << read_file(warnings).value_or("");
        for (const std::string& path : stamp.paths()) {
            std::error_code ignored;
            if (fs::is_regular_file(path_of(path), ignored) && !path.ends_with(".gxm")) {
                inputs_ += detail::utf8(fs::absolute(path_of(path)).lexically_normal()) + '\n';
            }
        }
    }

    void compile(const Item& item, Stamp& stamp, const fs::path& warnings_file) {
        const std::string& source = item.input.file;
        out_ << "Compiling " << source << " as " << item.full_name() << '\n' << std::flush;
        stamp.begin();
        try {
            std::ostringstream warnings;
            const WarningsOf relay(source, warnings);
            const Program program = build_for_embedding(item.input, item.architectures);
            report_log(source, program.log(), warnings);
            write_file(warnings_file, warnings.str());

            const fs::path module = output(item.full_name(), ".gxm");
            update_file(module, image_of(program));
            std::vector<std::string> inputs = {source};
            inputs.insert(inputs.end(), program.header_paths().begin(),
                          program.header_paths().end());
            stamp.end(inputs, module);
        } catch (const Error& error) {
            is_sound_ = false;
            is_compiler_missing_ = error.status() == GX_ERROR_UNAVAILABLE;
            if (is_compiler_missing_) {
                report(source, missing_compiler, error.what(), out_);
            } else {
                report_failure(source, error.what(), out_);
            }
        }
    }

    /// A source with an error keeps its last class, so that an IDE can go on completing its names.
    void write_classes() {
        std::deque<Program> programs;
        std::vector<TypedClass> classes;
        for (const Item& item : project_.items) {
            const fs::path module = output(item.full_name(), ".gxm");
            try {
                if (fs::exists(module)) {
                    programs.push_back(Program::open(module));
                    classes.push_back(plan_class(project_, item, programs.back()));
                }
            } catch (const std::runtime_error& error) {
                is_sound_ = false;
                report(item.input.file, compile_error, error.what(), out_);
            }
        }
        const std::map<std::string, std::string> files = print_classes(project_, classes);
        for (const auto& [name, code] : files) {
            update_file(output(name, ".g.cs"), code);
        }
        if (!files.contains(shared_class_name(project_))) {
            fs::remove(output(shared_class_name(project_), ".g.cs"));
        }
    }

    /// Those of items that have gone, since the build takes whatever it finds in the folder. It
    /// comes first, so that a class that is renamed only in its case gets new files on any disk.
    void remove_leftovers() const {
        std::set<std::string> wanted;
        for (const Item& item : project_.items) {
            wanted.insert(item.full_name());
        }
        wanted.insert(shared_class_name(project_));
        for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder_), {})) {
            const std::string name = detail::utf8(file.filename());
            for (const std::string_view extension : {".g.cs", ".gxm", ".stamp", ".warnings"}) {
                if (name.ends_with(extension) &&
                    !wanted.contains(name.substr(0, name.size() - extension.size()))) {
                    fs::remove(file);
                }
            }
        }
    }

    Project project_;
    fs::path folder_;
    std::ostream& out_;
    std::string inputs_;
    bool is_sound_ = true;
    bool is_compiler_missing_ = false;
};

} // namespace

bool build_project(const std::string& description, std::ostream& out) {
    const fs::path file = path_of(description);
    try {
        return BuildStep(read_project(read_lines(file)), file.parent_path(), out).run();
    } catch (const ItemError& error) {
        report(error.file, item_error, error.what(), out);
        return false;
    }
}

} // namespace gx::command::msbuild
