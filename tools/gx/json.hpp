#pragma once

#include <nlohmann/json.hpp>

#include <ostream>

namespace gx::command {

using Json = nlohmann::ordered_json;

/// A path need not be UTF-8, so bad bytes are replaced and not refused.
inline void print_json(const Json& document, std::ostream& out) {
    out << document.dump(2, ' ', true, Json::error_handler_t::replace) << '\n';
}

} // namespace gx::command
