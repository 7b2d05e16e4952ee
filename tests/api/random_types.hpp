#pragma once

#include "gx/gx.hpp"

#include <optional>
#include <random>

// Random structs for kernels, and for each, random host structs that resemble it more or less.

namespace gx::test::random_types {

/// A number that a kernel can read from a struct.
struct Leaf {
    std::string name;
    gx_type type = GX_TYPE_UNKNOWN;
    int least = 0;
    int most = 0;
};

/// One declaration in a struct.
struct Member {
    enum class Kind { number, enumeration, bit_field, vector, anonymous_union };

    Kind kind = Kind::number;
    std::string name;
    std::vector<Leaf> leaves; ///< A vector's components, or a union's members. Else there is one.
};

struct DeviceType {
    std::string name;
    std::vector<Member> members;
    std::string source; ///< With the kernels NAME_value, NAME_pointer and NAME_variable.
};

/// A host struct, and one value of it.
struct HostValue {
    /// What the kernel should read for a leaf. They are in the order that it lists them.
    struct Expected {
        std::string member;
        bool matters = true;          ///< False for the member of a union that is not in use.
        std::optional<double> number; ///< None if the host has no field for it.
    };

    gx_type type = GX_TYPE_UNKNOWN;
    std::vector<std::byte> bytes;
    std::vector<Expected> expected;

    /// It differs only in order, padding and habits of naming, so gx has nothing to say of it.
    bool is_faithful = true;
};

class Inventor {
public:
    explicit Inventor(unsigned seed) : random_(seed) {}

    DeviceType device_type(const std::string& name);
    HostValue host_value(const DeviceType& device);

private:
    struct Draft;

    int between(int least, int most) {
        return least + static_cast<int>(random_() % static_cast<unsigned>(most - least + 1));
    }
    bool one_in(int count) { return between(1, count) == 1; }

    Member member(const std::string& name, std::string& declaration);
    void add_member(Draft& draft, const Member& member, std::span<HostValue::Expected> expected);
    gx_type host_number_for(Draft& draft, const Member& member, const Leaf& leaf);

    std::mt19937 random_;
    int host_types_ = 0;
};

} // namespace gx::test::random_types
