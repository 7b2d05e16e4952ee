#include "cpu/api.hpp"

#include "cpu/table/entry.hpp"

namespace gx::cpu {

const driver::Api& api() {
    static const driver::Api table = [] {
        driver::Api made;
        for (const auto add_entries :
             {add_context_entries, add_copy_entries, add_error_entries, add_graph_entries,
              add_image_entries, add_kernel_entries, add_memory_entries, add_module_entries,
              add_stream_entries}) {
            add_entries(made);
        }
        made.family = "cpu";
        made.origin = "built in";
        made.checks_accesses = true;
        made.recovers_from_faults = true;
        made.reports_limits = true;
        return made;
    }();
    return table;
}

} // namespace gx::cpu
