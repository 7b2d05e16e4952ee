#include "base/half.hpp"
#include "base/text.hpp"
#include "differential/differential.hpp"

#include <bit>
#include <map>
#include <sstream>

namespace gx::testing_cpu {
namespace {

using Bits = std::uint64_t;

constexpr unsigned sample_count = 2048;
constexpr unsigned block_size = 128;
constexpr std::size_t edge_count = 32;
using Edges = std::array<Bits, edge_count>;

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text + separator);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

std::string replaced(const std::string& text, char mark, const std::string& word) {
    return join(split(text, mark), word);
}

void expand_choices(const Form& form, std::vector<Form>& forms) {
    const std::size_t open = form.code.find('<');
    if (open == std::string::npos) {
        forms.push_back(form);
        return;
    }
    const std::size_t length = form.code.find('>', open) - open;
    for (const std::string& choice : split(form.code.substr(open + 1, length - 1), '|')) {
        Form chosen = form;
        chosen.code.replace(open, length + 1, choice);
        expand_choices(chosen, forms);
    }
}

unsigned width_of(const std::string& type) {
    return type == "pred" || type == "f16x2" ? 32
                                             : static_cast<unsigned>(std::stoi(type.substr(1)));
}

Edges integer_edges(unsigned width) {
    const Bits top = Bits{1} << (width - 1);
    const Bits ones = ~Bits{0};
    return {0,   1,       2,       3,      7,         8,          15,         16,
            31,  32,      33,      63,     64,        127,        128,        255,
            256, 0x7FFF,  0x8000,  0xFFFF, 0x1000001, 0xFFFFFFFF, 0x80FF7F00, 0x20000000000001,
            top, top - 1, top + 1, ones,   ones - 1,  ones << 7,  ones << 15, ones / 3};
}

Bits float_bits(double value, unsigned width) {
    return width == 16   ? Float16::from(value).bits
           : width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                         : std::bit_cast<Bits>(value);
}

Edges float_edges(unsigned width) {
    const auto of = [&](double value) { return float_bits(value, width); };
    const Bits sign = Bits{1} << (width - 1);
    const Bits infinity = of(HUGE_VAL);
    const Bits least_normal = of(2) - of(1);
    return {0,
            sign,
            1,
            sign | 1,
            least_normal - 1,
            least_normal,
            least_normal + 1,
            sign | least_normal,
            infinity - 1,
            sign | (infinity - 1),
            infinity,
            sign | infinity,
            sign - 1,
            infinity + 1,
            sign | infinity | least_normal / 2,
            of(1),
            of(-1),
            of(1) - 1,
            of(1) + 1,
            of(0.5),
            of(-0.5),
            of(1.5),
            of(2.5),
            of(-3),
            of(255.5),
            of(-32768.5),
            of(65519.99),
            of(0x1p31),
            of(0x1p32),
            of(0x1p63),
            of(0x1p-25),
            of(0x1.ffffffp-127)};
}

Bits random_value(const std::string& type, Random& random) {
    const unsigned width = width_of(type);
    const Bits bits = random.next();
    const Bits style = random.next();
    if (style % 4 == 0) {
        return bits;
    }
    if (type[0] != 'f') {
        return (bits >> (64 - width) >> style / 8 % width) ^ (style % 8 == 1 ? ~Bits{0} : 0);
    }
    // Mostly numbers of like size, which cancel and round.
    const int exponent =
        static_cast<int>(style / 4 % (style % 4 == 1 ? 48 : 6)) - (style % 4 == 1 ? 24 : 2);
    return float_bits(
        std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)), exponent - 63), width);
}

/// The first two operands take every pair of edge values, and then random ones.
std::vector<Bits> inputs_for(const std::string& type, unsigned operand) {
    if (type == "f16x2") {
        std::vector<Bits> pairs = inputs_for("f16", operand);
        const std::vector<Bits> upper = pairs;
        for (unsigned sample = 0; sample < sample_count; ++sample) {
            pairs[sample] = (pairs[sample] & 0xFFFF) | upper[sample_count - 1 - sample] << 16;
        }
        return pairs;
    }
    const Edges edges =
        type[0] == 'f' ? float_edges(width_of(type)) : integer_edges(width_of(type));
    Random random(operand);
    std::vector<Bits> values;
    for (unsigned sample = 0; sample < sample_count; ++sample) {
        const std::size_t edge = operand == 0   ? sample
                                 : operand == 1 ? sample / edge_count
                                                : random.next();
        values.push_back(sample < edge_count * edge_count ? edges[edge % edge_count]
                                                          : random_value(type, random));
    }
    return values;
}

std::string declaration(const std::string& type, char name) {
    return concat(".reg .", type == "pred" ? type : concat('b', std::max(width_of(type), 16U)), ' ',
                  name, ";\n");
}

/// Values within a tolerance are recorded in full, so fewer are kept.
std::vector<Bits> thinned(const std::vector<Bits>& values) {
    std::vector<Bits> kept;
    for (unsigned sample = 0; sample < sample_count; ++sample) {
        if (sample < edge_count || sample % 9 == 0) {
            kept.push_back(values[sample]);
        }
    }
    return kept;
}

} // namespace

std::vector<Form> expand(const std::vector<Form>& patterns) {
    std::vector<Form> forms;
    for (const Form& pattern : patterns) {
        for (const std::string& result : split(pattern.results, ' ')) {
            for (const std::string& type : split(pattern.types, ' ')) {
                const auto fill = [&](const std::string& text) {
                    return replaced(replaced(text, '$', type), '@', result);
                };
                expand_choices(
                    {fill(pattern.code), fill(pattern.operands), "", "", pattern.tolerance}, forms);
            }
        }
    }
    return forms;
}

std::string module_for(const Form& form) {
    std::string text = R"(.version 8.3
.target sm_75
.address_size 64
.visible .entry form(.param .u64 to_d, .param .u64 to_a, .param .u64 to_b, .param .u64 to_c,
                     .param .u64 to_e) {
.reg .pred p, q;
.reg .b16 h0, h1, h2, h3;
.reg .b32 r, s, t;
.reg .b64 x, y, offset, own_global, own_shared;
.shared .align 8 .b8 cells[1024];
mov.u32 r, %ctaid.x;
mov.u32 t, %tid.x;
mad.lo.u32 r, r, 128, t;
mul.wide.u32 offset, r, 8;
ld.param.u64 own_global, [to_d];
add.u64 own_global, own_global, offset;
mov.u64 own_shared, cells;
mad.wide.u32 own_shared, t, 8, own_shared;
)";
    const std::vector<std::string> types = split(form.operands, ' ');
    std::vector<char> names;
    for (const std::string& type : types) {
        const char name = names.emplace_back("dabce"[names.size()]);
        text += declaration(type, name);
        if (name != 'd') {
            text += concat("ld.param.u64 x, [to_", name, "];\nadd.u64 x, x, offset;\n");
            text += type == "pred" ? concat("ld.global.u32 r, [x];\nand.b32 r, r, 1;\nsetp.ne.u32 ",
                                            name, ", r, 0;\n")
                                   : concat("ld.global.b", std::max(width_of(type), 16U), ' ', name,
                                            ", [x];\n");
        }
    }
    const bool is_bare_opcode = form.code.find(' ') == std::string::npos;
    text += replaced(form.code, '?', "@") + (is_bare_opcode ? " " + join(names, ", ") : "");
    text += ";\nst.global.u64 [own_global], 0;\n";
    return text +
           (types[0] == "pred"
                ? std::string("selp.b32 r, 1, 0, d;\nst.global.b32 [own_global], r;\n}")
                : concat("st.global.b", std::max(width_of(types[0]), 16U), " [own_global], d;\n}"));
}

std::vector<Outcome> run_instructions(Device& device) {
    const CUdeviceptr results = device.allocate(sample_count * sizeof(Bits));
    std::map<std::pair<std::string, unsigned>, CUdeviceptr> uploaded;
    std::vector<Outcome> outcomes;
    for (const Form& form : expand(instruction_forms())) {
        const std::vector<std::string> types = split(form.operands, ' ');
        std::array<CUdeviceptr, 4> inputs{};
        for (unsigned operand = 0; operand + 1 < types.size(); ++operand) {
            CUdeviceptr& address = uploaded[{types[operand + 1], operand}];
            address =
                address != 0 ? address : device.upload(inputs_for(types[operand + 1], operand));
            inputs[operand] = address;
        }
        device.load(module_for(form));
        device.launch("form", linear(sample_count / block_size, block_size), results, inputs[0],
                      inputs[1], inputs[2], inputs[3]);
        const std::vector<Bits> values = device.download<Bits>(results, sample_count);
        device.check(device.api.ModuleUnload(device.module));
        outcomes.push_back({form.code, types[0], form.tolerance,
                            form.tolerance.is_exact() ? values : thinned(values)});
    }
    return outcomes;
}

} // namespace gx::testing_cpu
