#include "compiler/host_code/device_code.hpp"

#include "base/text.hpp"
#include "compiler/host_code/instances.hpp"
#include "compiler/host_code/prelude.hpp"
#include "compiler/host_code/system_headers.hpp"
#include "compiler/nvrtc/diagnostics.hpp"
#include "compiler/reader/dialect.hpp"
#include "compiler/reader/host_members.hpp"
#include "compiler/reader/launchers.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

constexpr std::size_t most_summarised_names = 4;
constexpr std::string_view device_by_default = "-default-device";
constexpr std::string_view wide_integers = "--device-int128";

/// "a, b, c, d and 3 more"
template <class Names>
std::string briefly(const Names& names) {
    const std::size_t shown = std::min(names.size(), most_summarised_names);
    const std::vector<std::string_view> first(names.begin(), std::next(names.begin(), shown));
    return join(first, ", ") +
           (shown == names.size() ? "" : concat(" and ", names.size() - shown, " more"));
}

/// These are mistakes wherever they stand. Without its override, a class would mean something else.
bool is_never_forgiven(std::string_view message) {
    return message.find("static assertion failed") != message.npos ||
           message.find("overrid") != message.npos || message.starts_with("catastrophic");
}

/// Only a flag lets NVRTC take a generic lambda or a local class's functions for device code. It is
/// safe once NVRTC itself has gone through all the code, and found no host variable for it to hide.
bool needs_device_by_default(std::string_view log) {
    const auto has = [&](std::string_view text) { return log.find(text) != log.npos; };
    return has("function without execution space") && !has("host variable") &&
           !has("Compilation terminated");
}

/// Refusing host members refuses all else that is deprecated, too. And NVRTC makes a class's
/// virtual destructor, which uses those of its members, whether or not it is needed.
bool refuses_too_much(std::vector<Diagnostic> errors) {
    std::erase_if(errors, [](const Diagnostic& error) {
        return error.message.find("declared deprecated") == error.message.npos;
    });
    return !errors.empty() && std::ranges::none_of(errors, [](const Diagnostic& error) {
        return is_use_of_host_member(error.message) && !cut_for_label(error.outermost_file());
    });
}

bool has_new_errors(std::string_view log, std::string_view earlier_log) {
    return std::ranges::any_of(read_errors(log), [&](const Diagnostic& error) {
        return earlier_log.find(error.text.substr(0, error.text.find('\n'))) == earlier_log.npos;
    });
}

} // namespace

DeviceCode::DeviceCode(Survey found, const Recipe& recipe, const Attempt& attempt, std::size_t pass)
    : recipe_(recipe), has_toolkit_headers_(attempt.has_toolkit_headers()),
      host_headers_(std::move(found.host_headers)),
      missing_headers_(std::move(found.missing_headers)),
      code_(std::move(found.text), std::move(found.known_macros)), outline_(read_outline(code_)),
      rules_{.is_device_by_default = recipe.flags.is_device_by_default} {
    if (std::optional<Edits> launchers = select_launchers(code_, outline_)) {
        Translation question = complete(std::move(*launchers), launcher_support());
        if (!rules_.is_device_by_default) {
            question.flags.emplace_back(device_by_default);
        }
        launched_ = instances_in(attempt.ask(question, pass).log, code_, outline_);
    }
}

bool DeviceCode::has_substance() const {
    return std::ranges::any_of(outline_.declarations, [](const Declaration& each) {
        return each.form == Declaration::Form::function || each.form == Declaration::Form::broken ||
               each.has(Declaration::device | Declaration::image);
    });
}

Translation DeviceCode::translation(Labels labels) const {
    SelectionRules rules = rules_;
    rules.is_relocatable = recipe_.flags.is_relocatable;
    rules.instantiations = recipe_.instantiations;
    std::ranges::copy_if(
        launched_, std::back_inserter(rules.instantiations),
        [&](const auto& each) { return std::ranges::count(recipe_.instantiations, each) == 0; });
    Translation result = complete(select_device_code(code_, outline_, rules, labels),
                                  is_lenient_ ? host_member_lenience : "");
    result.instantiations = std::move(rules.instantiations);
    return result;
}

Translation DeviceCode::complete(Edits edits, std::string_view start) const {
    const bool needs_cpp20 = !recipe_.flags.has_dialect && uses_cpp20_syntax(code_, edits);
    Translation result = with_prelude(code_, outline_, std::move(edits), start);
    result.flags.assign(flags_.begin(), flags_.end());
    if (needs_cpp20) {
        result.flags.emplace_back("-std=c++20");
    }
    result.source.name = recipe_.unit.source().name;
    std::ranges::move(system_headers(has_toolkit_headers_), std::back_inserter(result.headers));
    // An include that a macro names stays in the text, though its header stands there already.
    for (const MemoryFile& header : recipe_.unit.headers()) {
        if (!Unit::is_own_name(header.name)) {
            result.headers.push_back({header.name, "\n"});
        }
    }
    return result;
}

bool DeviceCode::recover_from(std::string_view log, const Attempt& attempt, std::size_t pass) {
    if (rules_.cuts.empty() || !has_new_errors(log, telling_log_)) {
        telling_log_ = log;
    }
    const bool has_wide_integers = sizeof(long) == 8 && log.find(wide_integers) != log.npos;
    if ((needs_device_by_default(log) && flags_.insert(device_by_default).second) ||
        (has_wide_integers && flags_.insert(wide_integers).second)) {
        return true;
    }
    const std::vector<std::string> refused = remove_refused(launched_, log);
    unspeakable_.insert(unspeakable_.end(), refused.begin(), refused.end());
    if (!refused.empty()) {
        return true;
    }
    return !read_errors(log).empty() &&
           cut_for_errors(attempt.ask(translation(Labels::cuts), pass).log);
}

bool DeviceCode::cut_for_errors(std::string_view labelled_log) {
    const std::vector<Diagnostic> errors = read_errors(labelled_log);
    if (!is_lenient_ && refuses_too_much(errors)) {
        is_lenient_ = true;
        return true;
    }
    bool has_cut = false;
    for (const Diagnostic& error : errors) {
        const auto cure = cut_for_label(error.outermost_file());
        if (!cure || cure->first >= outline_.declarations.size() ||
            is_never_forgiven(error.message)) {
            continue;
        }
        const Declaration& declaration = outline_.declarations[cure->first];
        if (Cut& cut = rules_.cuts[cure->first]; cut < cure->second) {
            cut = cure->second;
            has_cut = true;
            cut_names_.insert(declaration.names.begin(), declaration.names.end());
        }
    }
    return has_cut;
}

std::string DeviceCode::advice() const {
    const std::vector<Diagnostic> errors = read_errors(telling_log_);
    if (errors.empty() || errors.front().message.starts_with("catastrophic")) {
        return "";
    }
    const std::string_view message = errors.front().message;
    const std::string_view name = message.find("has no member") != message.npos
                                      ? text_between(message, "has no member \"", "\"")
                                      : text_between(message, "identifier \"", "\"");
    const auto host = std::ranges::find_if(outline_.declarations, [&](const Declaration& each) {
        return is_host_only(each) && std::ranges::count(each.names, name) != 0;
    });
    if (host != outline_.declarations.end()) {
        return host->form == Declaration::Form::function
                   ? concat('\'', name, "' is a host function, which device code cannot call. ",
                            "Mark it __host__ __device__.")
                   : concat('\'', name, "' is a host variable, which device code cannot use. Pass ",
                            "it as an argument, or make it constexpr, __constant__ or __device__.");
    }
    return missing_headers_.empty()
               ? ""
               : concat("These headers were not found, and were taken to be for host code: ",
                        join(missing_headers_, ", "),
                        ". If device code needs one, add its folder to the compile options.");
}

std::string DeviceCode::summary() const {
    // The source's own come last, and say the most.
    std::vector<std::string_view> names;
    std::set<std::string_view> seen{""};
    const std::vector<Declaration>& all = outline_.declarations;
    for (auto each = all.rbegin(); each != all.rend(); ++each) {
        if (is_host_only(*each) && seen.insert(each->name()).second) {
            names.push_back(each->name());
        }
    }
    std::string text;
    const auto add_line = [&](std::string_view start, const auto& list) {
        text += list.empty() ? "" : concat("gx: ", start, ": ", briefly(list), ".\n");
    };
    add_line("host code set aside", names);
    add_line("headers left out", host_headers_);
    add_line("headers not found, and taken to be for host code", missing_headers_);
    add_line("set aside, as unused by kernels and not fit for the device", cut_names_);
    add_line("not instantiated, as only a function can name their arguments", unspeakable_);
    return text;
}

} // namespace gx::compiler
