#include "compiler/nvrtc/flags.hpp"

#include "base/error.hpp"
#include "compiler/nvrtc/toolkit.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

using Spellings = std::initializer_list<std::string_view>;

std::string_view trim_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Steps through flags whose value may follow "=", a space, or come as the next item.
class FlagCursor {
public:
    explicit FlagCursor(std::span<const std::string> flags) : rest_(flags) {}

    bool advance() {
        if (rest_.empty()) {
            return false;
        }
        flag_ = trim_blanks(rest_.front());
        rest_ = rest_.subspan(1);
        return true;
    }

    std::string flag() const { return std::string(flag_); }

    bool is(Spellings spellings) const {
        return std::ranges::find(spellings, flag_.substr(0, flag_.find_first_of("= "))) !=
               spellings.end();
    }

    std::string value() {
        if (const std::size_t separator = flag_.find_first_of("= "); separator != flag_.npos) {
            return std::string(trim_blanks(flag_.substr(separator + 1)));
        }
        const std::string name = flag();
        if (!advance()) {
            fail(Status::argument, "The compiler option '", name, "' needs a value.");
        }
        return flag();
    }

private:
    std::span<const std::string> rest_;
    std::string_view flag_;
};

void add_include_folder(Flags& flags, const platform::Path& folder) {
    if (is_toolkit_include_folder(folder)) {
        flags.toolkit_folders.push_back(platform::absolute_path(folder));
    } else {
        flags.include_folders.push_back(folder);
    }
}

void add_define(Flags& flags, const std::string& define) {
    flags.common.push_back("-D" + define);
    flags.defines.push_back(define);
}

platform::Path unquoted_path(std::string text) {
    std::erase(text, '"');
    return platform::to_path(text);
}

void refuse_unsupported(const FlagCursor& cursor) {
    if (cursor.is({"-pch", "--pch", "-use-pch", "--use-pch", "-create-pch", "--create-pch"})) {
        fail(Status::argument, "The compiler option '", cursor.flag(), "' is refused, because ",
             "precompiled headers can give stale code. Leave it out: gx caches whole modules.");
    }
    if (cursor.is({"-dlto", "--dlink-time-opt", "-optix-ir", "--optix-ir"})) {
        fail(Status::argument, "The compiler option '", cursor.flag(), "' is refused, because it ",
             "makes neither PTX nor a cubin. Leave it out.");
    }
}

void sort_flag(FlagCursor& cursor, Flags& flags) {
    refuse_unsupported(cursor);
    if (cursor.is({"-I", "--include-path"})) {
        add_include_folder(flags, unquoted_path(cursor.value()));
    } else if (cursor.flag().starts_with("-I")) {
        add_include_folder(flags, unquoted_path(cursor.flag().substr(2)));
    } else if (cursor.is({"-include", "--pre-include"})) {
        flags.pre_includes.push_back(platform::to_utf8(unquoted_path(cursor.value())));
    } else if (cursor.is({"-arch", "--gpu-architecture"})) {
        flags.architecture = cursor.value();
    } else if (cursor.is({"-rdc", "--relocatable-device-code"})) {
        flags.is_relocatable |= cursor.value() == "true";
    } else if (cursor.is({"-dc", "--device-c"})) {
        flags.is_relocatable = true;
    } else if (cursor.is({"-dopt", "--dopt"})) {
        flags.debugging.push_back("-dopt=" + cursor.value());
    } else if (cursor.is({"-G", "--device-debug", "-lineinfo", "--generate-line-info"})) {
        flags.is_debug_build |= cursor.is({"-G", "--device-debug"});
        flags.debugging.push_back(cursor.flag());
    } else if (cursor.is({"-D", "--define-macro"})) {
        add_define(flags, cursor.value());
    } else if (cursor.flag().starts_with("-D")) {
        add_define(flags, cursor.flag().substr(2));
    } else if (cursor.is({"-w", "--disable-warnings"})) {
        flags.reporting.push_back(cursor.flag());
    } else if (cursor.is({"-diag-suppress", "--diag-suppress", "-diag-error", "--diag-error",
                          "-Werror", "--warning-as-error", "-brief-diag", "--brief-diagnostics"})) {
        const std::string name = cursor.flag().substr(0, cursor.flag().find_first_of("= "));
        flags.reporting.push_back(concat(name, '=', cursor.value()));
    } else if (!cursor.flag().empty()) {
        flags.has_dialect |= cursor.is({"-std", "--std"});
        flags.is_device_by_default |=
            cursor.is({"-default-device", "--device-as-default-execution-space"});
        flags.common.push_back(cursor.flag());
    }
}

} // namespace

Flags sort_flags(const Options& options) {
    Flags flags;
    flags.is_relocatable = options.is_relocatable;
    flags.is_as_written = options.is_as_written;
    flags.is_to_be_saved = options.is_to_be_saved;
    flags.is_own_code = options.is_own_code;
    for (const platform::Path& folder : options.include_folders) {
        add_include_folder(flags, folder);
    }
    for (const std::string& define : options.defines) {
        if (define.empty() || define.front() == '=') {
            fail(Status::argument, "The define '", define,
                 "' has no name. Write NAME or NAME=value.");
        }
        add_define(flags, define);
    }
    for (FlagCursor cursor(options.flags); cursor.advance();) {
        sort_flag(cursor, flags);
    }
    return flags;
}

} // namespace gx::compiler
