#include "cpu/isa/families.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {

/// PTX's opcodes that no family has. Any other is a mistake in the text.
constexpr std::string_view lacking_opcodes[] = {"applypriority",
                                                "clusterlaunchcontrol",
                                                "cp",
                                                "createpolicy",
                                                "discard",
                                                "elect",
                                                "getctarank",
                                                "griddepcontrol",
                                                "istypep",
                                                "ldmatrix",
                                                "mapa",
                                                "mbarrier",
                                                "mma",
                                                "movmatrix",
                                                "multimem",

                                                "redux",
                                                "setmaxnreg",
                                                "stmatrix",
                                                "sured",
                                                "tcgen05",
                                                "tensormap",
                                                "wgmma",
                                                "wmma"};

/// Ops that touch memory or other threads are given their roles one by one.
Role role_of(const Decoder& d) {
    static constexpr std::pair<std::string_view, Role> roles[] = {
        {"add", Role::sum},        {"mad", Role::sum},        {"cvta", Role::sum},
        {"sub", Role::difference}, {"neg", Role::difference}, {"setp", Role::comparison},
        {"set", Role::comparison}, {"selp", Role::choice},    {"mov", Role::bits},
        {"ld", Role::bits},        {"ldu", Role::bits},       {"st", Role::bits},
        {"and", Role::bits},       {"or", Role::bits},        {"xor", Role::bits},
        {"not", Role::bits},       {"lop3", Role::bits},      {"shl", Role::bits},
        {"shr", Role::bits},       {"shf", Role::bits},       {"prmt", Role::bits},
        {"bfe", Role::bits},       {"bfi", Role::bits},       {"shfl", Role::bits},
        {"vote", Role::bits},      {"call", Role::bits},      {"ret", Role::bits},
    };
    if (d.opcode() == "cvt") {
        const bool has_float = d.has("f16") || d.has("f16x2") || d.has("f32") || d.has("f64");
        return has_float || d.has("sat") ? Role::arithmetic : Role::bits;
    }
    const auto* const found =
        std::ranges::find(roles, d.opcode(), &std::pair<std::string_view, Role>::first);
    return found != std::end(roles) ? found->second : Role::arithmetic;
}

bool decode_from(std::initializer_list<Family> families, Decoder& d) {
    for (const Family family : families) {
        const auto found = std::ranges::find(family, d.opcode(), &Opcode::name);
        if (found != family.end()) {
            found->decode(d);
            return true;
        }
    }
    return false;
}

} // namespace

void decode_instruction(Decoder& d) {
    d.set_role(role_of(d));
    // Arithmetic opcodes belong to several families, which the type tells apart.
    const Type type = d.peek_type();
    Family arithmetic = integer_family();
    if (type == Type::f32 || type == Type::f64) {
        arithmetic = float_family();
    } else if (ptx::is_float(type)) {
        arithmetic = half_family();
    } else if (d.has("cc")) {
        arithmetic = carry_family();
    }
    if (!decode_from({move_family(), load_store_family(), arithmetic, logic_family(),
                      comparison_family(), control_family(), conversion_family(), bit_family(),
                      collective_family(), atomic_family(), carry_family(), texture_family(),
                      surface_family(), video_family()},
                     d)) {
        if (std::ranges::find(lacking_opcodes, d.opcode()) != std::end(lacking_opcodes)) {
            d.unsupported();
        }
        d.invalid("is not an instruction that the CPU device knows of");
    }
}

} // namespace gx::cpu
