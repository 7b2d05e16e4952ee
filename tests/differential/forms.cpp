#include "base/text.hpp"
#include "differential/differential.hpp"

// Beside its operands, a form may use the predicates p and q, h0 to h3 of 16 bits, r and s of 32,
// x and y of 64, the thread's index t, and 8 bytes at each of own_global and own_shared. A guard is
// written with '?'.

namespace gx::testing_cpu {
namespace {

using Forms = std::vector<Form>;

const std::string integers = "u16 u32 u64 s16 s32 s64";
const std::string words = "u32 s32 u64 s64";
const std::string bit_types = "b16 b32 b64";
const std::string roundings = "<.rn|.rz|.rm|.rp>";
const std::string whole = "<.rni|.rzi|.rmi|.rpi>";

Forms integer_forms() {
    return {
        {"<add|sub|mul.lo|mul.hi|min|max|div|rem>.$", "$ $ $", integers},
        {"<mad.lo|mad.hi|sad>.$", "$ $ $ $", integers},
        {"<neg|abs>.$", "$ $", "s16 s32 s64"},
        {"<add|sub>.sat.s32", "s32 s32 s32"},
        {"<mad|mad24>.hi.sat.s32", "s32 s32 s32 s32"},
        {"mul.wide.$", "b32 $ $", "u16 s16"},
        {"mul.wide.$", "b64 $ $", "u32 s32"},
        {"mad.wide.$", "b32 $ $ b32", "u16 s16"},
        {"mad.wide.$", "b64 $ $ b64", "u32 s32"},
        {"mul24.<lo|hi>.$", "$ $ $", "u32 s32"},
        {"mad24.<lo|hi>.$", "$ $ $ $", "u32 s32"},
        {"<dp4a|dp2a.lo|dp2a.hi>.<u32|s32>.<u32|s32>", "b32 b32 b32 b32"},
        {"<add|sub>.cc.$ d, a, b", "$ $ $", words},
        {"add.cc.$ d, c, e; addc.$ d, a, b", "$ $ $ $ $", words},
        {"sub.cc.$ d, c, e; subc.$ d, a, b", "$ $ $ $ $", words},
        {"add.cc.$ d, c, e; addc.cc.$ d, a, b; addc.$ d, d, 0", "$ $ $ $ $", words},
        {"sub.cc.$ d, c, e; subc.cc.$ d, a, b; subc.$ d, d, 0", "$ $ $ $ $", words},
        {"sub.cc.$ d, a, b; addc.$ d, 0, 0", "$ $ $", words},
        {"add.cc.$ d, a, b; subc.$ d, 0, 0", "$ $ $", words},
        {"mad.<lo|hi>.cc.$ d, a, b, c; madc.<lo|hi>.$ d, a, b, d", "$ $ $ $", words},
        {"add.cc.$ d, c, e; madc.<lo|hi>.cc.$ d, a, b, c; addc.$ d, d, 0", "$ $ $ $ $", words},
    };
}

Forms bit_forms() {
    return {
        {"<and|or|xor>.$", "$ $ $", "pred " + bit_types},
        {"<not|mov>.$", "$ $", "pred " + bit_types},
        {"cnot.$", "$ $", bit_types},
        {"shl.$", "$ $ u32", bit_types},
        {"shr.$", "$ $ u32", bit_types + " " + integers},
        {"shf.<l|r>.<clamp|wrap>.b32", "b32 b32 b32 b32"},
        {"lop3.b32 d, a, b, c, <0x1E|0x80|0x96|0xCA|0xE8|0x57>", "b32 b32 b32 b32"},
        {"lop3.<and|or>.b32 d|p, a, b, c, 0x80, e; ?p not.b32 d, d", "b32 b32 b32 b32 pred"},
        {"<popc|clz>.$", "u32 $", "b32 b64"},
        {"brev.$", "$ $", "b32 b64"},
        {"bfind<|.shiftamt>.$", "u32 $", words},
        {"and.b32 b, b, 31; rem.s32 c, c, 34; fns.b32 d, a, b, c", "b32 b32 b32 b32"},
        {"bfe.$", "$ $ u32 u32", "u32 s32"},
        {"bfi.b32", "b32 b32 b32 u32 u32"},
        // The ISA restricts these operands to 8 bits, and only the 32-bit forms ignore the rest.
        {"and.b32 b, b, 255; and.b32 c, c, 255; bfe.$ d, a, b, c", "$ $ u32 u32", "u64 s64"},
        {"and.b32 c, c, 255; and.b32 e, e, 255; bfi.b64 d, a, b, c, e", "b64 b64 b64 u32 u32"},
        {"szext.<clamp|wrap>.$", "$ $ u32", "u32 s32"},
        {"bmsk.<clamp|wrap>.b32", "b32 b32 b32"},
        {"prmt.b32<|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16>", "b32 b32 b32 b32"},
        {"mov.b32 d, {a, b}", "b32 b16 b16"},
        {"mov.b64 d, {a, b}", "b64 b32 b32"},
        {"mov.b64 {h0, h1, h2, h3}, a; mov.b64 d, {h2, h0, h3, h1}", "b64 b64"},
        {"mov.b64 {<d, _|_, d>}, a", "b32 b64"},
        {"mov.b32 {<d, h0|h0, d>}, a", "b16 b32"},
    };
}

Forms float_forms() {
    return {
        {"<add|sub|mul><|.rn|.rz|.rm|.rp><|.ftz><|.sat>.f32", "f32 f32 f32"},
        {"<add|sub|mul><|.rn|.rz|.rm|.rp>.f64", "f64 f64 f64"},
        {"<fma|mad>" + roundings + "<|.ftz><|.sat>.f32", "f32 f32 f32 f32"},
        {"<fma|mad>" + roundings + ".f64", "f64 f64 f64 f64"},
        {"div" + roundings + "<|.ftz>.f32", "f32 f32 f32"},
        {"div" + roundings + ".f64", "f64 f64 f64"},
        {"<rcp|sqrt>" + roundings + "<|.ftz>.f32", "f32 f32"},
        {"<rcp|sqrt>" + roundings + ".f64", "f64 f64"},
        {"<neg|abs><|.ftz>.f32", "f32 f32"},
        {"<neg|abs>.f64", "f64 f64"},
        {"<min|max|min.ftz|max.ftz|copysign>.f32", "f32 f32 f32"},
        {"<min|max|copysign>.f64", "f64 f64 f64"},
        {"testp.<finite|infinite|number|notanumber|normal|subnormal>.$", "pred $", "f32 f64"},
        {"<add|sub|mul><|.rn><|.ftz><|.sat>.$", "$ $ $", "f16 f16x2"},
        {"fma.rn<|.ftz><|.sat>.$", "$ $ $ $", "f16 f16x2"},
        {"<neg|abs><|.ftz>.$", "$ $", "f16 f16x2"},
    };
}

/// Each tolerance is the ISA's stated error, and half a unit for rounding the true value.
Forms approximate_forms() {
    const std::string within_pi = "min.f32 a, a, 0f40490FDB; max.f32 a, a, 0fC0490FDB; ";
    return {
        {"div.<approx|full><|.ftz>.f32", "f32 f32 f32", "", "", {2.5 * 0x1p-23, 0x1p-148}},
        {"<rcp|sqrt|rsqrt>.approx<|.ftz>.f32", "f32 f32", "", "", {1.6 * 0x1p-23, 0x1p-149}},
        {"ex2.approx<|.ftz>.f32", "f32 f32", "", "", {2.5 * 0x1p-23, 0x1p-148}},
        {"lg2.approx<|.ftz>.f32", "f32 f32", "", "", {2.5 * 0x1p-23, 0x1p-22}},
        {within_pi + "<sin|cos>.approx<|.ftz>.f32 d, a", "f32 f32", "", "", {0, 6.8e-7}},
        {"tanh.approx.f32", "f32 f32", "", "", {0x1p-11}},
        {"<rcp|rsqrt>.approx.ftz.f64", "f64 f64", "", "", {0x1p-19}},
        {"rsqrt.approx.f64", "f64 f64", "", "", {0x1p-51}},
        {"ex2.approx.$", "$ $", "f16 f16x2", "", {0x1.8p-10, 0x1p-24}},
        {"tanh.approx.$", "$ $", "f16 f16x2", "", {0, 0x1p-10}},
    };
}

Forms comparison_forms() {
    const std::string ordered = "<eq|ne|lt|le|gt|ge>";
    const std::string any = "<eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan>";
    const std::string both = "; selp.b32 d, 1, 0, p; ?q add.u32 d, d, 2";
    return {
        {"setp." + ordered + ".$", "pred $ $", integers},
        {"setp.<lo|ls|hi|hs>.$", "pred $ $", "u16 u32 u64"},
        {"setp.<eq|ne>.$", "pred $ $", bit_types},
        {"setp." + any + "<|.ftz>.$", "pred $ $", "f16 f32"},
        {"setp." + any + ".f64", "pred f64 f64"},
        {"setp." + any + "<|.ftz>.f16x2 p|q, a, b" + both, "b32 f16x2 f16x2"},
        {"setp.lt.<and|or|xor>.$ p|q, a, b, <c|!c>" + both, "b32 $ $ pred", "s32 f32 f16x2"},
        {"set.<eq|gt>.@.$", "@ $ $", integers + " f32 f64", "u32 s32 f32 f16"},
        {"set.<ne|leu><|.ftz>.@.f16", "@ f16 f16", "", "u16 s16 u32 s32 f16"},
        {"set.<ne|leu><|.ftz>.@.f16x2", "@ f16x2 f16x2", "", "u32 s32 f16x2"},
        {"set.ge.<and|or|xor><|.ftz>.@.f32", "@ f32 f32 pred", "", "u32 f32"},
        {"selp.$", "$ $ $ pred", bit_types + " " + integers + " f32 f64"},
        {"slct.$.s32", "$ $ $ s32", "b16 u32 s64 f32 f64"},
        {"slct<|.ftz>.$.f32", "$ $ $ f32", "b16 u32 s64 f32 f64"},
    };
}

Forms conversion_forms() {
    const std::string all = "u8 s8 " + integers;
    return {
        {"cvt.@.$", "@ $", all, all},
        {"cvt.sat.@.$", "@ $", "s16 u16 s32 u32 s64 u64", "u8 s8"},
        {"cvt.sat.@.$", "@ $", "s32 u32 s64 u64", "u16 s16"},
        {"cvt.sat.@.$", "@ $", "s64 u64", "u32 s32"},
        {"cvt.sat.@.$", "@ $", "s8", "u8 u16 u32 u64"},
        {"cvt.sat.@.$", "@ $", "s16", "u16 u32 u64"},
        {"cvt.sat.@.s32", "@ s32", "", "u32 u64"},
        {"cvt.sat.u64.s64", "u64 s64"},
        {"cvt.sat.<s8.u8|s16.u16> d, a", "b16 b16"},
        {"cvt.sat.s32.u32", "s32 u32"},
        {"cvt.sat.s64.u64", "s64 u64"},
        {"cvt.<s8|u16|s32>.<s8|u16|u32> d, a", "b64 b64"},
        {"cvt" + roundings + ".@.$", "@ $", all, "f16 f32 f64"},
        {"cvt.rn.sat.@.$", "@ $", "s32 u64", "f16 f32 f64"},
        {"cvt" + whole + ".@.$", "@ $", "f16 f32 f64", all},
        {"cvt" + whole + ".ftz.sat.@.f32", "@ f32", "", all},
        {"cvt<|.rni|.rzi|.rmi|.rpi><|.sat>.$.$", "$ $", "f16 f32 f64"},
        {"cvt<|.rni|.rzi|.rmi|.rpi>.ftz<|.sat>.f32.f32", "f32 f32"},
        {"cvt" + roundings + "<|.ftz><|.sat>.f16.f32", "f16 f32"},
        {"cvt" + roundings + "<|.ftz><|.sat>.f32.f64", "f32 f64"},
        {"cvt" + roundings + "<|.sat>.f16.f64", "f16 f64"},
        {"cvt<|.ftz><|.sat>.f32.f16", "f32 f16"},
        {"cvt<|.ftz><|.sat>.f64.f32", "f64 f32"},
        {"cvt<|.sat>.f64.f16", "f64 f16"},
        {"cvt.pack.sat.<u16|s16>.s32", "b32 s32 s32"},
        {"cvt.pack.sat.<u2|s2|u4|s4|u8|s8>.s32.b32", "b32 s32 s32 b32"},
    };
}

Forms video_forms() {
    const std::string signs = ".<u32.u32.u32|s32.s32.s32|u32.s32.u32|s32.u32.s32>";
    const std::string three = "b32 b32 b32 b32";
    return {
        {"v<add|sub|avrg|absdiff|min|max><2|4>" + signs + "<|.sat|.add>", three},
        {"vset<2|4>.<u32.u32|s32.s32|s32.u32>.<eq|ne|lt|le|gt|ge><|.add>", three},
        {"vadd2.s32.s32.u32<|.sat|.add> d.<h0|h1>, a.h31, b.h02, c", three},
        {"vsub4.u32.s32.u32<|.sat|.add> d.<b0|b31|b210>, a.b7051, b.b2264, c", three},
        {"v<add|sub|absdiff|min|max>" + signs + "<|.sat> d, <a, b|a.b1, b.h1>", "b32 b32 b32"},
        {"v<add|absdiff|max>.$.$.$<.add|.min|.max> d, a.h0, b.b3, c", three, "u32 s32"},
        {"v<shl|shr>.$.$.u32.<clamp|wrap>.add d, a, b, c", three, "u32 s32"},
        {"vmad" + signs +
             "<|.sat><|.shr7|.shr15> d, <a, b, c|a.h1, b.b0, c|-a.h0, b.h1, c|a.b3, b.h0, -c>",
         three},
        {"vmad" + signs + ".po", three},
        {"vset.<u32.u32|s32.u32>.<eq|lt|ge> d, a, b.h0", "b32 b32 b32"},
    };
}

Forms memory_forms() {
    Forms forms{
        {"st.global.b64 [own_global], a; ld<|.global|.volatile|.acquire.gpu>.$ d, [own_global+4]",
         "b64 b64", "u8 s8 u16 s16 u32 s32"},
        {"st.shared.b64 [own_shared], a; st.shared.$ [own_shared+4], b; ld.shared.b64 d, "
         "[own_shared]",
         "b64 b64 b64", "b8 b16 b32"},
        {"st.shared.b64 [own_shared], a; cvta.shared.u64 x, own_shared; "
         "ld.v4.$ {h0, h1, h2, h3}, [x]; st.v4.b16 [x], {h3, h0, h2, h1}; ld.b64 d, [x]",
         "b64 b64", "u8 s8 u16"},
        {"cvta.shared.u64 x, own_shared; selp.b64 x, x, own_global, a; "
         "isspacep.<global|shared|local|const> d, x",
         "pred pred"},
    };
    for (const std::string space : {"global", "shared"}) {
        const auto atomic = [&](const std::string& operation, const std::string& width,
                                const std::string& types, const std::string& last = "") {
            const std::string cell = concat("[own_", space, "]");
            const std::string access = concat('.', space, ".b", width, ' ');
            forms.push_back({concat("st", access, cell, ", a; atom.", space, '.', operation,
                                    ".$ d, ", cell, ", b", last, "; ld", access, "d, ", cell),
                             "$ $ $ $", types});
        };
        atomic("<and|or|xor|exch>", "32", "b32");
        atomic("<and|or|xor|exch>", "64", "b64");
        atomic("<add|min|max|inc|dec>", "32", "u32");
        atomic("<add|min|max>", "32", "s32");
        atomic("<min|max>", "64", "u64 s64");
        atomic("add", "32", "f32");
        atomic("add", "64", "u64 f64");
        atomic("add.noftz", "16", "f16");
        atomic("add.noftz", "32", "f16x2");
        for (const std::string width : {"16", "32", "64"}) {
            atomic("cas", width, "b" + width, ", c");
        }
    }
    return forms;
}

Forms collective_forms() {
    const std::string half_mask =
        "mov.u32 r, %laneid; setp.lt.u32 p, r, 16; selp.b32 s, 0xFFFF, 0xFFFF0000, p; ";
    return {
        {"shfl.sync.<up|down|bfly|idx>.b32 d|p, a, b, <0|31|0x181F|0x1000|0x1C03|7>, -1; "
         "?!p not.b32 d, d",
         "b32 b32 b32"},
        {half_mask + "shfl.sync.bfly.b32 d, a, 3, 31, s", "b32 b32"},
        {"vote.sync.<all|any|uni>.pred d, <c|!c|b>, -1", "pred b32 pred pred"},
        {half_mask + "vote.sync.ballot.b32 d, a, <s|-1>", "b32 pred"},
        {"match.any.sync.$ d, <a|b>, -1", "b32 $ $", "b32 b64"},
        {"match.all.sync.$ d|p, b, -1; ?p add.u32 d, d, 2", "b32 $ $", "b32 b64"},
        {"bar.red.popc.u32 d, 1, <a|!a|128, b>", "b32 pred pred"},
        {"setp.lt.u32 p, b, 64; barrier.red.<and|or>.pred d, 0, p", "pred b32 b32"},
        {"mov.u32 d, %<laneid|lanemask_eq|lanemask_lt|lanemask_le|lanemask_gt|lanemask_ge>", "b32"},
        {"mov.u32 d, %<tid|ntid|ctaid|nctaid>.<x|y|z>", "b32"},
    };
}

} // namespace

std::vector<Form> instruction_forms() {
    Forms all;
    for (const auto family :
         {integer_forms, bit_forms, float_forms, approximate_forms, comparison_forms,
          conversion_forms, video_forms, memory_forms, collective_forms}) {
        const Forms forms = family();
        all.insert(all.end(), forms.begin(), forms.end());
    }
    return all;
}

} // namespace gx::testing_cpu
