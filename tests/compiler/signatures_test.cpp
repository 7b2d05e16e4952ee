#include "compiler/support.hpp"

namespace gx::compiler {
namespace {

using FullSignatures = NeedsNvrtc;
using reflect::Kind;
using reflect::Number;

/// "16/8: a@0 b@8" for a struct of 16 bytes, aligned to 8.
std::string layout_of(const reflect::Type* type) {
    std::string text =
        concat(type->size, '/', type->alignment, type->kind == Kind::opaque ? " opaque" : ":");
    for (const reflect::Member& field : type->fields) {
        text += concat(' ', field.name, '@', field.offset);
    }
    return text;
}

const reflect::Type* named(const std::vector<reflect::Member>& members, std::string_view name) {
    for (const reflect::Member& member : members) {
        if (member.name == name) {
            return member.type;
        }
    }
    throw std::runtime_error(concat("There is no member ", name));
}

const std::vector<reflect::Member>& parameters_of(const CompiledCode& program,
                                                  const char* name = "k") {
    return find_kernel(program.signatures, name).parameters;
}

TEST_F(FullSignatures, TellNumbersApart) {
    const CompiledCode program = compile_text(R"(
        enum Plain { one };
        enum class Small : signed char { two };
        enum class Wide : unsigned { three };
        extern "C" __global__ void k(bool a, char b, signed char c, unsigned char d, short e,
            unsigned f, size_t g, long long h, const float i, double j, Plain l, Small m, Wide n) {}
    )");
    std::vector<Number> numbers;
    std::vector<std::uint64_t> offsets;
    for (const reflect::Member& parameter : parameters_of(program)) {
        numbers.push_back(parameter.type->number);
        offsets.push_back(parameter.offset);
    }
    EXPECT_THAT(numbers, ElementsAre(Number::boolean, Number::character, Number::int8,
                                     Number::uint8, Number::int16, Number::uint32, Number::uint64,
                                     Number::int64, Number::float32, Number::float64, Number::int32,
                                     Number::int8, Number::uint32));
    EXPECT_THAT(offsets, ElementsAre(0, 1, 2, 3, 4, 8, 16, 24, 32, 40, 48, 52, 56));
}

/// "a@0 b@4.1:3 c@8|" for a whole member, a bit-field, and a member of a union.
std::string parts_of(const reflect::Type* type) {
    std::vector<std::string> parts;
    parts.reserve(type->parts.size());
    for (const reflect::Member& part : type->parts) {
        parts.push_back(
            concat(part.name, '@', part.offset,
                   part.bit_count != 0 ? concat('.', part.first_bit, ':', part.bit_count) : "",
                   part.is_overlaid ? "|" : ""));
    }
    return join(parts, " ");
}

TEST_F(FullSignatures, KnowBitFieldsUnionsEnumsAndVariablesAlsoFromAFile) {
    const CompiledCode compiled = compile_text(R"(
        enum Mode { off, on = -5 };
        struct Base { unsigned ready : 1; };
        struct Flags : Base { float gain; int : 3; int level : 7; Mode mode : 4; };
        struct __attribute__((packed)) Tight { char c; unsigned x : 30; };
        struct Tagged { int tag; union { float real; struct { short low, high; }; }; };
        struct Unused { int a; float b; };
        namespace ns { __constant__ const float weights[2] = {1, 2}; }
        __device__ Unused* unused;
        __global__ void k(Flags flags, Tight tight, Tagged* tagged, Mode mode, float* out) {
            *out = ns::weights[flags.level];
        }
    )");
    const CompiledCode saved = read_program(write_module_file(compiled), "saved");
    for (const CompiledCode* program : {&compiled, &saved}) {
        const auto& parameters = parameters_of(*program);
        EXPECT_EQ(parts_of(named(parameters, "flags")),
                  "ready@0.0:1 gain@4 level@8.3:7 mode@9.2:4");
        EXPECT_EQ(parts_of(named(parameters, "tight")), "c@0 x@1.0:30");
        EXPECT_EQ(parts_of(named(parameters, "tagged")->element), "tag@0 real@4| low@4| high@6|");
        EXPECT_TRUE(named(parameters, "mode")->is_enum);
        EXPECT_EQ(named(parameters, "mode")->enumerators.at(1).value, -5);

        const reflect::Variable& weights = find_variable(program->signatures, "weights");
        ASSERT_NE(weights.type, nullptr);
        EXPECT_EQ(weights.type->length, 2U);
        EXPECT_TRUE(weights.is_const);
        const reflect::Variable& unused = find_variable(program->signatures, "unused");
        ASSERT_NE(unused.type, nullptr);
        EXPECT_EQ(layout_of(unused.type->element), "8/4: a@0 b@4");
        EXPECT_FALSE(unused.is_const);
    }
}

TEST_F(FullSignatures, DescribePointersAndHandles) {
    const CompiledCode program = compile_text(R"(
        typedef const float* Input;
        typedef cudaTextureObject_t Volume;
        __global__ void k(Input in, float* const __restrict__ out, const int& n, void* raw,
                          const float (*rows)[4], const int** table, Volume t, cudaSurfaceObject_t s) {}
    )");
    EXPECT_EQ(to_string(program.signatures.kernels.at(0)),
              "k(Input in, float* out, const int& n, void* raw, const float (*rows)[4], "
              "const int** table, Volume t, cudaSurfaceObject_t s)");
    const auto& parameters = parameters_of(program);
    for (const char* name : {"in", "n", "rows"}) {
        EXPECT_TRUE(named(parameters, name)->element_is_const) << name;
    }
    for (const char* name : {"out", "raw", "table"}) {
        EXPECT_FALSE(named(parameters, name)->element_is_const) << name;
    }
    EXPECT_EQ(named(parameters, "in")->element->number, Number::float32);
    EXPECT_EQ(layout_of(named(parameters, "raw")->element), "0/1 opaque");
    EXPECT_EQ(named(parameters, "rows")->element->length, 4U);
    EXPECT_EQ(named(parameters, "t")->kind, Kind::texture);
    EXPECT_EQ(named(parameters, "s")->kind, Kind::surface);
}

TEST_F(FullSignatures, KnowHalves) {
    if (toolkit.include_folder.empty()) {
        GTEST_SKIP() << "The toolkit's headers are not installed.";
    }
    const CompiledCode program =
        compile_text("#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n"
                     "__global__ void k(half a, __nv_bfloat16* b, half2* c) {}");
    EXPECT_EQ(named(parameters_of(program), "a")->number, Number::float16);
    EXPECT_EQ(named(parameters_of(program), "b")->element->number, Number::bfloat16);
    EXPECT_EQ(layout_of(named(parameters_of(program), "c")->element), "4/4: x@0 y@2");
}

const std::string awkward_structs = R"(
    struct Empty {};
    struct Base { double d; char c; };
    struct Derived : Empty, Base { static const int shared = 1; int own; };
    struct Vectors { int n; float4 four; float3 three; char2 two; };
    struct alignas(16) Aligned { float x, y, z, w; };
    struct Spaced { char c; alignas(8) char far; };
    struct __attribute__((packed)) Packed { char c; double d; };
    #pragma pack(push, 4)
    struct Squeezed { double d; int a, b; };
    #pragma pack(pop)
    struct Grid { short cells[2][3]; Base bases[2]; Empty none; };
    struct Unnamed { int a; struct { int b; }; };
    union Either { int i; double d; };
    struct Bits { int a : 3; };
)";

const std::vector<std::pair<std::string, std::string>> awkward_layouts{
    {"Empty", "1/1:"},
    {"Derived", "24/8: d@0 c@8 own@16"},
    {"Vectors", "48/16: n@0 four@16 three@32 two@44"},
    {"Aligned", "16/16: x@0 y@4 z@8 w@12"},
    {"Spaced", "16/8: c@0 far@8"},
    {"Packed", "9/1: c@0 d@1"},
    {"Squeezed", "16/4: d@0 a@8 b@12"},
    {"Grid", "56/8: cells@0 bases@16 none@48"},
    {"Unnamed", "8/4: a@0 b@4"},
    {"Either", "8/8 opaque"},
    {"Bits", "4/4 opaque"},
};

TEST_F(FullSignatures, LayOutStructsByValueAndByPointerAlone) {
    for (const std::string mark : {"", "*"}) {
        std::string declarations = "char first";
        for (const auto& [name, layout] : awkward_layouts) {
            declarations += concat(", ", name, mark, " the", name);
        }
        const CompiledCode program =
            compile_text(concat(awkward_structs, "__global__ void k(", declarations, ") {}"));
        for (const auto& [name, layout] : awkward_layouts) {
            const reflect::Type* type = named(parameters_of(program), "the" + name);
            EXPECT_EQ(layout_of(mark.empty() ? type : type->element), layout) << name << mark;
        }
    }
}

TEST_F(FullSignatures, FollowChainsOfUnusedStructs) {
    const CompiledCode program = compile_text(R"(
        struct Handle;
        namespace scene {
            struct Point { float3 at; };
            struct Mesh { const Point* points; int count; Handle* handle; };
            struct World { struct Part { Mesh* meshes[2]; } part; World* next; };
        }
        extern "C" __global__ void k(const scene::World* world) {}
    )");
    const reflect::Type* world = named(parameters_of(program), "world")->element;
    EXPECT_EQ(layout_of(world), "24/8: part@0 next@16");
    EXPECT_EQ(named(world->fields, "next")->element, world);
    const reflect::Type* mesh =
        named(named(world->fields, "part")->fields, "meshes")->element->element;
    EXPECT_EQ(layout_of(mesh), "24/8: points@0 count@8 handle@16");
    EXPECT_EQ(layout_of(named(mesh->fields, "points")->element), "12/4: at@0");
    EXPECT_EQ(layout_of(named(mesh->fields, "handle")->element), "0/1 opaque");
}

TEST_F(FullSignatures, ReachStructsBehindPrivateMembersOverloadsAndArrays) {
    const CompiledCode program = compile_text(R"(
        struct A { int a; }; struct B { short b; }; struct C { char c; }; struct D { double d; };
        class Owner { A* hidden; };
        __global__ void k(Owner owner, D (*pairs)[2]) {}
        namespace { __global__ void twin(B* b) {} __global__ void twin(C* c) {} }
    )");
    const auto& parameters = parameters_of(program);
    EXPECT_EQ(layout_of(named(named(parameters, "owner")->fields, "hidden")->element), "4/4: a@0");
    EXPECT_EQ(named(parameters, "pairs")->element->size, 16U);
    EXPECT_EQ(layout_of(named(parameters_of(program, "twin(B*)"), "b")->element), "2/2: b@0");
    EXPECT_EQ(layout_of(named(parameters_of(program, "twin(C*)"), "c")->element), "1/1: c@0");
}

TEST_F(FullSignatures, CoverTemplatesByNameExpression) {
    const CompiledCode program =
        compile_text(R"(
        typedef float real;
        namespace ns {
            template <class T, int N> __global__ void scale(T* x) {}
            template <class... T> __global__ void many(T... value) {}
            __constant__ float table[4];
        }
    )",
                     {.instantiations = {"ns::scale<real, 1 + 2>", "ns::many<int, double>"}});
    for (const char* name : {"ns::scale<real,1+2>", "ns::scale<float, 3>", "scale"}) {
        EXPECT_EQ(to_string(find_kernel(program.signatures, name)), "ns::scale<float, 3>(real* x)");
    }
    EXPECT_EQ(to_string(find_kernel(program.signatures, "many")),
              "ns::many<int, double>(int value0, double value1)");
    EXPECT_EQ(find_variable(program.signatures, "table").symbol, "_ZN2ns5tableE");
}

TEST_F(FullSignatures, SeeTheSameMacrosAsTheCode) {
    const std::string text = "#ifdef __CUDACC_DEBUG__\n#define T unsigned\n#else\n#define T int\n"
                             "#endif\nextern \"C\" __global__ void k(T n) {}";
    EXPECT_EQ(parameters_of(compile_text(text))[0].type->number, Number::int32);
    EXPECT_EQ(parameters_of(compile_text(text, {.flags = {"-G"}}))[0].type->number, Number::uint32);
}

TEST_F(FullSignatures, FallBackOnPtxIfTheDebugBuildFails) {
    const CompiledCode program = compile_text(
        "#if __CUDACC_DEBUG__ != 7\n#error\n#endif\nextern \"C\" __global__ void k(float x) {}",
        {.defines = {"__CUDACC_DEBUG__=7"}});
    EXPECT_EQ(program.signatures.kernels.at(0).level, reflect::Level::kinds);
    EXPECT_THAT(program.log, HasSubstr("only as far as PTX describes them"));
}

} // namespace
} // namespace gx::compiler
