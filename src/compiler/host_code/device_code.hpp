#pragma once

#include "compiler/host_code/survey.hpp"
#include "compiler/reader/selection.hpp"

#include <set>

namespace gx::compiler {

/// The device code of a whole program, for the architectures that take the same branches in it.
class DeviceCode {
public:
    /// Runs NVRTC if host code launches a template, to learn which instances it makes.
    DeviceCode(Survey found, const Recipe& recipe, const Attempt& attempt, std::size_t pass);

    std::string_view text() const { return code_.text(); }

    /// Whether it has a function or a device variable, and so is more than stray text.
    bool has_substance() const;

    Translation translation(Labels labels = Labels::files) const;

    /// Adds a flag that the log asks for, or gives up what was kept just in case and does not
    /// compile. Returns whether anything has changed.
    bool recover_from(std::string_view log, const Attempt& attempt, std::size_t pass);

    /// Of the logs that it has seen, the last whose errors do not merely follow from a cut.
    const std::string& telling_log() const { return telling_log_; }

    /// The cause of that log's first error, if it lies in what was set aside.
    std::string advice() const;

    /// Lines for a program's log that say what was set aside.
    std::string summary() const;

private:
    Translation complete(Edits edits, std::string_view start) const;
    bool cut_for_errors(std::string_view labelled_log);

    const Recipe& recipe_;
    bool has_toolkit_headers_;
    std::vector<std::string> host_headers_;
    std::vector<std::string> missing_headers_;
    Code code_;
    Outline outline_;
    SelectionRules rules_;
    std::vector<std::string> launched_;
    std::vector<std::string> unspeakable_; ///< Launched, with arguments that have no global name.
    std::set<std::string_view> flags_;
    std::set<std::string_view> cut_names_;
    bool is_lenient_ = false;
    std::string telling_log_;
};

} // namespace gx::compiler
