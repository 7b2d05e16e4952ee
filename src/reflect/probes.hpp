#pragma once

#include "reflect/from_dwarf.hpp"

#include <map>

namespace gx::reflect {

/// Settles doubts about types by asking the compiler. A probe is one line of a kernel that is added
/// to the source for another debug build, and its variable lays one type bare.
///
/// DWARF has no namespaces, so a probe names its type by the way there from a kernel: "the field
/// `mesh` of what parameter 0 points to". A struct that comes to light may point to further ones,
/// which take another round.
class Probes {
public:
    /// Alignment is in doubt for nearly every struct, so it is probed only if `may_be_aligned`.
    explicit Probes(bool may_be_aligned) : may_be_aligned_(may_be_aligned) {}

    /// Adds probes for what `reflection` leaves in doubt. Returns whether any is new.
    bool plan(const Reflection& reflection);

    /// The text to add to the source.
    std::string source() const;

    /// Drops the probes that a failed build's log blames, such as those of private members.
    /// Returns whether there were any.
    bool drop_refused(std::string_view log);

private:
    struct Probe {
        std::size_t line = 0;
        bool is_refused = false;
    };

    bool is_refused(const std::string& expression) const;
    bool ask(const std::string& expression);

    bool may_be_aligned_;
    std::map<std::string, Probe> probes_; ///< By the expression that names the type.
};

/// What the probes in a debug build found.
TypeHints read_probes(const std::vector<dwarf::Entry>& entries);

} // namespace gx::reflect
