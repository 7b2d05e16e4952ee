#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gx::compiler {

/// XXH3's 64-bit hash.
std::uint64_t checksum(std::string_view bytes);

/// A 128-bit hash of a sequence of texts, in which ("ab", "c") differs from ("a", "bc").
class Digest {
public:
    void add(std::string_view part);

    template <class Range>
    void add_all(const Range& parts) {
        add(std::to_string(parts.size()));
        for (const auto& part : parts) {
            add(part);
        }
    }

    /// 32 hexadecimal digits.
    std::string text() const;

private:
    std::string part_hashes_;
};

} // namespace gx::compiler
