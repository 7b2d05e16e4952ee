#include "compiler/nvrtc/advice.hpp"

#include "base/text.hpp"
#include "compiler/nvrtc/diagnostics.hpp"

namespace gx::compiler {
namespace {

std::string advice_for_missing(std::string_view header, bool has_toolkit_headers) {
    return concat("The header '", header, "' is neither beside the file that includes it nor in ",
                  "an include folder. Add its folder to the compile options or, if only host code ",
                  "needs it, give an empty header of that name.",
                  has_toolkit_headers ? ""
                                      : " The CUDA toolkit's headers were not found either: if it "
                                        "is one of them, install the toolkit.");
}

} // namespace

bool has_host_code(std::string_view log) {
    return log.find("allowed in JIT mode") != log.npos;
}

std::string advice_for(std::string_view log, bool has_toolkit_headers) {
    const std::string_view header = text_between(log, "cannot open source file \"", "\"");
    return header.empty() ? "" : advice_for_missing(header, has_toolkit_headers);
}

} // namespace gx::compiler
