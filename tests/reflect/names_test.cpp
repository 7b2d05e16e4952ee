#include "reflect/refusal.hpp"
#include "reflect/signature.hpp"

namespace gx::reflect {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Signatures kernels_of(std::initializer_list<const char*> symbols) {
    Signatures signatures;
    for (const char* symbol : symbols) {
        signatures.kernels.push_back({.symbol = symbol, .name = plain_name(symbol)});
    }
    return signatures;
}

std::string declared(const char* symbol) {
    return to_string(kernels_of({symbol}).kernels[0]);
}

TEST(Demangle, SpellsNamesAndParameters) {
    EXPECT_EQ(declared("_Z4nonev"), "none()");
    EXPECT_EQ(declared("_Z5saxpyifPKfPf"), "saxpy(int, float, const float*, float*)");
    EXPECT_EQ(declared("_Z2pk2PkPS_RKS_"), "pk(Pk, Pk*, const Pk&)");
    EXPECT_EQ(declared("_Z1kPA4_fPKPiPFiiE"), "k(float (*)[4], int* const*, int (*)(int))");
    EXPECT_EQ(declared("_ZN1a1b1kENS_1SEPNS0_1TES3_"), "a::b::k(a::S, a::b::T*, a::b::T*)");
    EXPECT_EQ(declared("_ZN29_GLOBAL__N__00000000_4_a_cu_k2anEi"), "an(int)");
}

TEST(Demangle, SpellsTemplates) {
    EXPECT_EQ(declared("_ZN2ns2scIfEEvPT_NS_3ArrIS1_Li3EEE"),
              "ns::sc<float>(float*, ns::Arr<float, 3>)");
    EXPECT_EQ(declared("_Z1vIJifEEvDpPT_"), "v<int, float>(int*, float*)");
    EXPECT_EQ(declared("_Z1kILb1ELin2ELj7EL4Mode1EEvv"), "k<true, -2, 7, (Mode)1>()");
    EXPECT_EQ(declared("_Z1kI3BoxIS0_IiEEdEvT_T0_"),
              "k<Box<Box<int>>, double>(Box<Box<int>>, double)");
}

TEST(Demangle, SpellsValuesAsSourceDoes) {
    EXPECT_EQ(declared("_Z5applyIXadL_Z2sqfEEEvPf"), "apply<&sq>(float*)");
    EXPECT_EQ(declared("_Z1kILc97ELh3ELm4ELx5EEvPVKi"), "k<97, 3, 4, 5>(const volatile int*)");
    EXPECT_EQ(declared("_Z1kILPi0ELPFffE0ELDs5EEvv"), "k<0, 0, 5>()");
    EXPECT_EQ(declared("_Z4rowsIfLi4EEvPAT0__T_"), "rows<float, 4>(float (*)[4])");
    EXPECT_EQ(declared("_Z1kIK3BoxIPKfEEvPT_"),
              "k<const Box<const float*>>(const Box<const float*>*)");
}

TEST(Demangle, KeepsWhatItUnderstands) {
    EXPECT_EQ(plain_name("_Z1kIiEvDTplfp_fp_E"), "k<int>");
    EXPECT_EQ(declared(("_ZN1a1kE" + std::string(2000, 'i')).c_str()), "a::k(...)");
    EXPECT_EQ(plain_name("_ZL5table"), "table");
    for (const char* symbol : {"saxpy", "", "_Z", "_Z9short", "_ZN1a", "_Z1kIS5_E"}) {
        EXPECT_EQ(plain_name(symbol), symbol);
    }
}

TEST(Demangle, GivesUpOnNamesThatAreTooDeepOrThatDouble) {
    const std::string deep = "_Z1kI" + std::string(100000, 'P') + "iE";
    EXPECT_EQ(plain_name(deep), deep);
    std::string doubling = "_Z1kI1PIiiE";
    for (const char previous : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        doubling += concat("S0_IS", previous, "_S", previous, "_E");
    }
    EXPECT_EQ(plain_name(doubling + "E"), doubling + "E");
}

TEST(FindKernel, PrefersTheMoreExactName) {
    Signatures all = kernels_of({"k", "_Z1ki", "_ZN1a1fEv", "_Z1fv", "_ZN1a1b1gEv", "_Z1tIfEvT_"});
    all.kernels[5].aliases = {"&t<real>"};
    EXPECT_EQ(find_kernel(all, "k").symbol, "k");
    EXPECT_EQ(find_kernel(all, "k( int )").symbol, "_Z1ki");
    EXPECT_EQ(find_kernel(all, "f").symbol, "_Z1fv");
    EXPECT_EQ(find_kernel(all, "::a::f").symbol, "_ZN1a1fEv");
    EXPECT_EQ(find_kernel(all, "b::g()").symbol, "_ZN1a1b1gEv");
    for (const char* name : {"t", "t<float>", "t< real >", "_Z1tIfEvT_"}) {
        EXPECT_EQ(find_kernel(all, name).symbol, "_Z1tIfEvT_");
    }
}

TEST(FindKernel, ListsTheCandidates) {
    const Signatures all = kernels_of({"_Z1fPi", "_Z1fPf", "_Z5otherv"});
    const auto message = [&](const char* name) {
        return refusal(Status::not_found, [&] { find_kernel(all, name); });
    };
    EXPECT_THAT(message("f"), AllOf(HasSubstr("ambiguous"), HasSubstr("\n  f(int*)\n  f(float*)"),
                                    Not(HasSubstr("other"))));
    EXPECT_THAT(message("ther"), AllOf(HasSubstr("no kernel named 'ther'"), HasSubstr("other()")));
    EXPECT_THAT(message("f<int>"), HasSubstr("instantiated"));
    EXPECT_THAT(message(""), HasSubstr("no kernel named ''"));
    EXPECT_THAT(refusal(Status::not_found, [&] { find_variable(all, "v"); }),
                HasSubstr("no variables at all"));
}

TEST(Merge, KeepsOneOfEachSymbolAndAllTypes) {
    Signatures whole = kernels_of({"a", "b"});
    Signatures part = kernels_of({"b", "c"});
    part.kernels[1].parameters.push_back({.type = &part.add({.name = "moved"})});
    merge(whole, std::move(part));
    EXPECT_EQ(whole.kernels.size(), 3U);
    EXPECT_EQ(find_kernel(whole, "c").parameters.at(0).type, whole.types.at(0).get());
}

} // namespace
} // namespace gx::reflect
