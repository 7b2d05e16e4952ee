#include "support.hpp"

#include <cstring>
#include <deque>
#include <numeric>
#include <random>

// Random struct types are given to a kernel that lists every number it reaches and adds 1 to it.
// The host holds the same data in forms and layouts of its own, also chosen at random.

namespace gx::test {
namespace {

struct NumberType {
    const char* name;
    gx_type type;
    std::size_t size;
    void (*store)(std::byte*, int);
};

template <class T>
NumberType number_type(const char* name) {
    return {name, type_of<T>(), sizeof(T), [](std::byte* to, int value) {
                const auto number = static_cast<T>(value);
                std::memcpy(to, &number, sizeof number);
            }};
}

const std::array number_types = {number_type<std::int8_t>("signed char"),
                                 number_type<std::uint16_t>("unsigned short"),
                                 number_type<std::int32_t>("int"),
                                 number_type<std::int64_t>("long long"),
                                 number_type<float>("float"),
                                 number_type<double>("double")};

struct Shape {
    enum class Kind { number, record, array, pointer } kind = Kind::number;
    std::string name; ///< In CUDA C++.
    const NumberType* number = nullptr;
    std::vector<Shape> parts; ///< The fields, or the one type of the elements.
    std::size_t length = 0;

    // With no pointer inside, it also has a plain layout on the host.
    bool is_plain = false;
    gx_type host_type = GX_TYPE_UNKNOWN;
    std::size_t host_size = 0;
    std::vector<std::size_t> host_offsets;
};

constexpr std::array field_names = {"a", "b", "c", "d", "e"};

class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    std::size_t below(std::size_t bound) { return random_() % bound; }

    std::vector<std::size_t> order(std::size_t count) {
        std::vector<std::size_t> indices(count);
        std::iota(indices.begin(), indices.end(), 0);
        std::ranges::shuffle(indices, random_);
        return indices;
    }

private:
    std::mt19937 random_;
};

/// Invents types, and writes their declarations and a `visit` function for each.
class Inventor {
public:
    Shape record(int depth) {
        Shape shape{.kind = Shape::Kind::record, .name = new_name()};
        std::string fields;
        std::string visits;
        for (std::size_t index = 0, count = 1 + dice_.below(5); index < count; ++index) {
            const Shape& field = shape.parts.emplace_back(any(depth - 1, true));
            fields += field.name + ' ' + field_names[index] + "; ";
            visits += visit(field, std::string("x.") + field_names[index], 0);
        }
        const char* const alignment = dice_.below(5) == 0 ? "alignas(16) " : "";
        source += "struct " + (alignment + shape.name) + " { " + fields + "};\n" +
                  "__device__ void visit(" + shape.name + "& x, double*& out) { " + visits + "}\n";
        if (std::ranges::all_of(shape.parts, &Shape::is_plain)) {
            lay_out_on_host(shape);
        }
        return shape;
    }

    std::string source = "template <class T> __device__ void visit(T& x, double*& out) {\n"
                         "    *out++ = x;\n    x += 1;\n}\n";

private:
    std::string new_name() { return "T" + std::to_string(++names_); }

    Shape any(int depth, bool may_be_array) {
        switch (depth > 0 ? dice_.below(may_be_array ? 5 : 4) : 0) {
        case 2: return record(depth);
        case 3: return sequence(Shape::Kind::pointer, depth, dice_.below(4));
        case 4: return sequence(Shape::Kind::array, depth, 1 + dice_.below(3));
        default: return number(number_types[dice_.below(number_types.size())]);
        }
    }

    static Shape number(const NumberType& type) {
        return {.name = type.name,
                .number = &type,
                .is_plain = true,
                .host_type = type.type,
                .host_size = type.size};
    }

    Shape sequence(Shape::Kind kind, int depth, std::size_t length) {
        Shape shape{.kind = kind, .name = new_name(), .length = length};
        const Shape& element = shape.parts.emplace_back(any(depth - 1, false));
        const bool is_array = kind == Shape::Kind::array;
        source += "using " + shape.name + " = " + element.name +
                  (is_array ? '[' + std::to_string(length) + "];\n" : "*;\n");
        shape.is_plain = is_array && element.is_plain;
        shape.host_type = element.host_type;
        shape.host_size = length * element.host_size;
        return shape;
    }

    static std::string visit(const Shape& shape, const std::string& place, int depth) {
        if (shape.kind == Shape::Kind::number || shape.kind == Shape::Kind::record) {
            return "visit(" + place + ", out); ";
        }
        const std::string i = 'i' + std::to_string(depth);
        return "for (int " + i + " = 0; " + i + " < " + std::to_string(shape.length) + "; ++" + i +
               ") " + visit(shape.parts.front(), place + '[' + i + ']', depth + 1);
    }

    /// The fields go in another order, with gaps that leave them misaligned.
    void lay_out_on_host(Shape& shape) {
        std::vector<gx_field> fields;
        shape.host_offsets.resize(shape.parts.size());
        for (const std::size_t index : dice_.order(shape.parts.size())) {
            const Shape& part = shape.parts[index];
            shape.host_offsets[index] = shape.host_size + dice_.below(3);
            shape.host_size = shape.host_offsets[index] + part.host_size;
            fields.push_back({field_names[index], shape.host_offsets[index], part.host_type,
                              static_cast<std::uint32_t>(part.length)});
        }
        shape.is_plain = true;
        shape.host_type = detail::ask<gx_type>(gx_type_define, shape.name.c_str(), shape.host_size,
                                               fields.data(), std::uint32_t(fields.size()));
    }

    Dice dice_{1};
    int names_ = 0;
};

/// Random data of one shape. It is made twice over: as it is, and as the kernel should leave it.
class Specimen {
public:
    Specimen(const Shape& shape, bool is_by_pointer, unsigned seed)
        : dice_(seed), root(make(shape, is_by_pointer)) {}

    bool is_as_expected() const { return blocks_ == expected_blocks_; }

private:
    gx_value make(const Shape& shape, bool comes_back) {
        const bool is_sequence =
            shape.kind == Shape::Kind::array || shape.kind == Shape::Kind::pointer;
        comes_back = comes_back || shape.kind == Shape::Kind::pointer;
        const Shape& unit = is_sequence ? shape.parts.front() : shape;
        if (shape.kind == Shape::Kind::number || (unit.is_plain && dice_.below(3) != 0)) {
            const std::size_t count = is_sequence ? shape.length : 1;
            gx_value value = plain(unit, count, comes_back);
            value.kind = is_sequence ? GX_VALUE_ARRAY : GX_VALUE_PLAIN;
            return value;
        }
        const std::size_t count = is_sequence ? shape.length : shape.parts.size();
        std::vector<gx_value>& parts = lists_.emplace_back(count);
        const std::vector<std::size_t> order = dice_.order(count);
        for (std::size_t index = 0; index < count; ++index) {
            gx_value& part = parts[is_sequence ? index : order[index]];
            part = make(is_sequence ? unit : shape.parts[index], comes_back);
            part.name = is_sequence ? nullptr : field_names[index];
        }
        return {.kind = std::uint32_t(is_sequence ? GX_VALUE_LIST : GX_VALUE_RECORD),
                .data = parts.data(),
                .count = count};
    }

    gx_value plain(const Shape& unit, std::size_t count, bool comes_back) {
        // The gaps between fields must come back as they were too.
        constexpr std::byte gap{0xA5};
        blocks_.emplace_back(count * unit.host_size, gap);
        expected_blocks_.push_back(blocks_.back());
        for (std::size_t index = 0; index < count; ++index) {
            write(unit, index * unit.host_size, comes_back);
        }
        return {.type = unit.host_type, .data = blocks_.back().data(), .count = count};
    }

    void write(const Shape& shape, std::size_t offset, bool comes_back) {
        if (shape.kind == Shape::Kind::number) {
            const int value = static_cast<int>(dice_.below(100));
            numbers.push_back(value);
            shape.number->store(&blocks_.back()[offset], value);
            shape.number->store(&expected_blocks_.back()[offset], value + (comes_back ? 1 : 0));
        }
        for (std::size_t index = 0; index < shape.length; ++index) {
            write(shape.parts.front(), offset + index * shape.parts.front().host_size, comes_back);
        }
        for (std::size_t index = 0; index < shape.host_offsets.size(); ++index) {
            write(shape.parts[index], offset + shape.host_offsets[index], comes_back);
        }
    }

    Dice dice_;
    std::deque<std::vector<std::byte>> blocks_;
    std::deque<std::vector<std::byte>> expected_blocks_;
    std::deque<std::vector<gx_value>> lists_;

public:
    std::vector<double> numbers; ///< In the order that the kernel visits them.
    const gx_value root;
};

void expect_round_trip(const Kernel& kernel, const Specimen& specimen, bool is_mirrored) {
    std::vector<double> seen(specimen.numbers.size(), -1);
    std::array<gx_value, 2> values = {specimen.root,
                                      {.kind = GX_VALUE_ARRAY,
                                       .type = GX_TYPE_FLOAT64,
                                       .data = seen.data(),
                                       .count = seen.size()}};
    std::optional<Mirror> mirror;
    if (is_mirrored) {
        mirror.emplace(detail::ask<gx_mirror>(gx_mirror_create, kernel.handle(), 0, values.data()));
        values[0] = {.kind = GX_VALUE_HANDLE,
                     .bits = reinterpret_cast<std::uintptr_t>(mirror->handle())};
    }
    ASSERT_EQ(gx_run(kernel.handle(), &one_thread.raw(), values.data(), 2), GX_OK)
        << gx_last_error();
    if (mirror) {
        check(gx_mirror_pull(mirror->handle(), &specimen.root));
    }
    EXPECT_EQ(seen, specimen.numbers);
    EXPECT_TRUE(specimen.is_as_expected());
}

TEST(Packing, RandomNestedLayoutsGoThereAndBack) {
    Inventor inventor;
    std::vector<Shape> shapes(40);
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        shapes[index] = inventor.record(4);
        const bool is_by_pointer = index % 2 == 0;
        inventor.source += "__global__ void take_" + shapes[index].name + '(' + shapes[index].name +
                           (is_by_pointer ? "* x, double* out) { visit(*x, out); }\n"
                                          : " x, double* out) { visit(x, out); }\n");
    }
    const Module module = Context().compile(inventor.source, {.options = {"-w"}});
    for (unsigned seed = 0; seed < 10 * shapes.size() && !HasFailure(); ++seed) {
        const Shape& shape = shapes[seed % shapes.size()];
        SCOPED_TRACE(shape.name + " with seed " + std::to_string(seed));
        expect_round_trip(module["take_" + shape.name], Specimen(shape, seed % 2 == 0, seed),
                          seed % 3 == 0);
    }
    EXPECT_FALSE(HasFailure()) << inventor.source;
}

} // namespace
} // namespace gx::test
