#include "reflect/refusal.hpp"
#include "reflect/validate.hpp"

namespace gx::reflect {
namespace {

/// k(Node), with struct Node { int values[2]; Node* next; }.
class Validate : public testing::Test {
protected:
    Validate() {
        node.fields = {{"values", 0, &array}, {"next", 8, &pointer}};
        signatures.kernels.push_back({"k", "k", {}, Level::full, {{"node", 0, &node}}});
    }

    /// Sets `place` to `value` for one validation, which must fail.
    template <class Value>
    void expect_refusal(Value& place, std::type_identity_t<Value> value, const char* reason) {
        std::swap(place, value);
        EXPECT_THAT(refusal(Status::compile, [&] { validate(signatures); }),
                    testing::HasSubstr(reason));
        std::swap(place, value);
        EXPECT_NO_THROW(validate(signatures));
    }

    Signatures signatures;
    Type& integer = signatures.add({Kind::number, Number::int32, "int", 4, 4});
    Type& array = signatures.add({Kind::array, Number::none, "int[2]", 8, 4, &integer, false, 2});
    Type& node = signatures.add({Kind::record, Number::none, "Node", 16, 8});
    Type& pointer = signatures.add({Kind::pointer, Number::none, "Node*", 8, 8, &node});
};

TEST_F(Validate, RefusesImpossibleTypes) {
    expect_refusal(integer.size, 8, "impossible layout");
    expect_refusal(integer.kind, Kind{99}, "impossible layout");
    expect_refusal(integer.number, Number{99}, "impossible layout");
    expect_refusal(integer.alignment, 0, "impossible layout");
    expect_refusal(array.length, (std::uint64_t{1} << 62) + 2, "impossible layout");
    expect_refusal(array.element, nullptr, "impossible layout");
    expect_refusal(pointer.element, nullptr, "impossible layout");
    expect_refusal(node.size, UINT64_MAX, "impossible layout");
    expect_refusal(node.name, "\xFF", "UTF-8");
    expect_refusal(signatures.kernels[0].level, Level::none, "signature level");
}

TEST_F(Validate, RefusesMembersOutOfPlace) {
    for (const std::uint64_t offset : {std::uint64_t{4}, std::uint64_t{9}, UINT64_MAX - 3}) {
        expect_refusal(node.fields[1].offset, offset, "'next' has no room of its own in 'Node'");
    }
    expect_refusal(node.fields[0].type, nullptr, "no room");
    expect_refusal(signatures.kernels[0].parameters[0].offset, UINT64_MAX, "no room");
}

TEST_F(Validate, RefusesACycleByValue) {
    expect_refusal(node.fields, {{"self", 0, &node}}, "holds itself");
}

TEST_F(Validate, LimitsDepthWhateverTheOrderOfTypes) {
    const Type* inner = &integer;
    const auto wrap = [&] {
        inner = &signatures.add({Kind::array, Number::none, "deep", 4, 4, inner, false, 1});
    };
    for (unsigned level = 0; level < max_type_depth; ++level) {
        wrap();
    }
    EXPECT_NO_THROW(validate(signatures));
    wrap();
    EXPECT_THROW(validate(signatures), Failure);
    std::reverse(signatures.types.begin(), signatures.types.end());
    EXPECT_THROW(validate(signatures), Failure);
}

} // namespace
} // namespace gx::reflect
