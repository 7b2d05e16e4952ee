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
