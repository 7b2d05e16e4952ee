#include "compiler/build.hpp"

#include "base/error.hpp"
#include "compiler/host_code/device_code.hpp"
#include "compiler/host_code/system_headers.hpp"
#include "compiler/nvrtc/advice.hpp"
#include "compiler/nvrtc/diagnostics.hpp"
#include "compiler/nvrtc/standard_headers.hpp"
#include "compiler/spellings.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

/// NVRTC declares the device runtime only for relocatable code.
bool asks_for_device_runtime(std::string_view log) {
    return std::ranges::any_of(read_errors(log), [](const Diagnostic& error) {
        const std::string_view message = error.message;
        return message.find("device-side kernel launch") != message.npos ||
               message.find("separate compilation mode") != message.npos ||
               message.starts_with("error: identifier \"cuda");
    });
}

class Builder {
public:
    Builder(const Nvrtc& nvrtc, const Toolkit& toolkit, Recipe& recipe)
        : recipe_(recipe), attempt_(nvrtc, toolkit, recipe) {}

    CompiledCode build() {
        const bool is_relocatable = recipe_.flags.is_relocatable;
        if (std::optional<CompiledCode> program = build_as_written()) {
            return std::move(*program);
        }
        // Without an error in the source, it is the options or the assembler that refuse.
        if (read_errors(refusal_.log).empty() || recipe_.flags.is_own_code) {
            fail_with(refusal_.log, "");
        }
        if (recipe_.flags.is_as_written) {
            fail_with(refusal_.log, "It was to be compiled as written, with no host code set aside "
                                    "and no header added.");
        }
        recipe_.flags.is_relocatable = is_relocatable;
        recipe_.unit.add_library(attempt_.toolkit_folders(), has_host_code_to_set_aside);
        return build_device_code();
    }

private:
    bool turns_relocatable() {
        const bool was_relocatable = recipe_.flags.is_relocatable;
        recipe_.flags.is_relocatable = was_relocatable || asks_for_device_runtime(refusal_.log);
        return recipe_.flags.is_relocatable != was_relocatable;
    }

    std::optional<CompiledCode> build_as_written() {
        const Unit& unit = recipe_.unit;
        do {
            Translation all{unit.source(), standard_headers(attempt_.has_toolkit_headers()),
                            recipe_.instantiations};
            all.headers.insert(all.headers.end(), unit.headers().begin(), unit.headers().end());
            if (std::optional<CompiledCode> program = attempt_.run({&all, 1}, refusal_)) {
                add_spellings(*program, std::move(all));
                return program;
            }
        } while ((!has_host_code(refusal_.log) && turns_relocatable()) ||
                 recipe_.unit.add_missing_header(refusal_.log));
        return std::nullopt;
    }

    CompiledCode build_device_code() {
        read_device_code();
        if (!device_code_.front()->has_substance() && has_host_code(refusal_.log)) {
            fail_with(refusal_.log, "");
        }
        while (true) {
            std::vector<Translation> translations;
            translations.reserve(device_code_.size());
            for (const auto& each : device_code_) {
                translations.push_back(each->translation());
            }
            if (std::optional<CompiledCode> program = attempt_.run(translations, refusal_)) {
                program->log += device_code_.front()->summary();
                add_spellings(*program, std::move(translations.front()));
                return std::move(*program);
            }
            DeviceCode& refused = *device_code_[refusal_.pass];
            if (turns_relocatable()) {
                read_device_code();
            } else if (!refused.recover_from(refusal_.log, attempt_, refusal_.pass)) {
                fail_with(refused.telling_log(), refused.advice());
            }
        }
    }

    /// The branches taken may depend on the architecture and on relocation, but seldom do.
    void read_device_code() {
        device_code_.resize(attempt_.passes().size());
        for (std::size_t pass = 0; pass < device_code_.size(); ++pass) {
            Survey found = survey(attempt_, recipe_, pass);
            while (!found.failure_log.empty()) {
                if (!recipe_.unit.add_missing_header(found.failure_log)) {
                    fail_with(found.failure_log, "");
                }
                found = survey(attempt_, recipe_, pass);
            }
            const auto same = std::ranges::find_if(device_code_, [&](const auto& known) {
                return known != nullptr && known->text() == found.text;
            });
            device_code_[pass] = same != device_code_.end() ? *same : read(std::move(found), pass);
        }
    }

    std::shared_ptr<DeviceCode> read(Survey found, std::size_t pass) const {
        try {
            return std::make_shared<DeviceCode>(std::move(found), recipe_, attempt_, pass);
        } catch (const Failure& failure) {
            fail(failure.status(), "Cannot compile ", recipe_.name, ": ", failure.what());
        }
    }

    void add_spellings(CompiledCode& program, Translation translation) const {
        if (recipe_.flags.is_to_be_saved) {
            add_source_spellings(program.signatures, recipe_.unit, attempt_,
                                 std::move(translation));
        }
    }

    [[noreturn]] void fail_with(std::string log, std::string advice) const {
        advice = advice.empty() ? advice_for(log, attempt_.has_toolkit_headers()) : advice;
        const std::string& memory_name = recipe_.unit.source().name;
        if (const std::size_t summary = log.rfind(memory_name); summary != log.npos) {
            log.replace(summary, memory_name.size(), recipe_.name);
        }
        log.erase(log.find_last_not_of(" \n") + 1);
        fail(Status::compile, "Cannot compile ", recipe_.name, advice.empty() ? ":" : ". ", advice,
             '\n', log);
    }

    Recipe& recipe_;
    Attempt attempt_;
    Attempt::Refusal refusal_;
    std::vector<std::shared_ptr<DeviceCode>> device_code_; ///< For each pass.
};

} // namespace

CompiledCode build(const Nvrtc& nvrtc, const Toolkit& toolkit, Recipe& recipe) {
    return Builder(nvrtc, toolkit, recipe).build();
}

} // namespace gx::compiler
