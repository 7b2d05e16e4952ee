#pragma once

#include "gx/gx.h"

#include <ostream>
#include <span>

namespace gx::command {

void print_info(const gx_installation& found, std::span<const gx_device_info> devices,
                std::ostream& out);

void print_info_json(const gx_installation& found, std::span<const gx_device_info> devices,
                     std::ostream& out);

} // namespace gx::command
