#pragma once

#include "api/support.hpp"

#include <cmath>
#include <random>

namespace gx::test {

/// x -> scale * x + shift, modulo 2^32. Composing them is associative, but does not commute.
struct Affine {
    std::uint32_t scale;
    std::uint32_t shift;

    bool operator==(const Affine&) const = default;

    Affine then(const Affine& next) const {
        return {scale * next.scale, shift * next.scale + next.shift};
    }

    static constexpr const char* then_text = "{a.scale * b.scale, a.shift * b.scale + b.shift}";
};
GX_STRUCT(Affine, scale, shift);

/// It has gaps, and its size is no power of two.
struct Sample {
    std::int8_t kind;
    double weight;
    std::int16_t place[3];

    bool operator==(const Sample&) const = default;
};
GX_STRUCT(Sample, kind, weight, place);

/// Integers use all their bits. Floats are small and whole, so that their sums are exact.
template <class T>
T draw(std::mt19937_64& random) {
    if constexpr (std::is_same_v<T, Affine>) {
        return {draw<std::uint32_t>(random) | 1, draw<std::uint32_t>(random)};
    } else if constexpr (std::is_same_v<T, Sample>) {
        const auto small = [&] { return static_cast<std::int8_t>(random() % 5 - 2); };
        return {small(), static_cast<double>(small()), {small(), small(), small()}};
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(static_cast<int>(random() % 33) - 16);
    } else {
        return static_cast<T>(random());
    }
}

template <class T>
std::vector<T> samples(std::size_t length, std::uint64_t seed = 1) {
    std::mt19937_64 random(seed * 1'000'003 + length);
    std::vector<T> elements(length);
    std::ranges::generate(elements, [&] { return draw<T>(random); });
    return elements;
}

/// The 16-bit float of a small whole number.
inline Half half_of(int number) {
    if (number == 0) {
        return {0};
    }
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
    return {static_cast<std::uint16_t>((bits >> 16 & 0x8000) |
                                       ((bits & 0x7FFFFFFF) - (112U << 23)) >> 13)};
}

/// Names the first difference, where a matcher would print whole vectors.
template <class T>
testing::AssertionResult are_same(const std::vector<T>& found, const std::vector<T>& expected) {
    if (found == expected) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << found.size() << " elements differ from the " << expected.size() << " expected, at "
           << std::ranges::mismatch(found, expected).in1 - found.begin();
}

class AlgorithmTest : public ApiTest {
protected:
    /// On either side of the edges of warps and tiles. Only a GPU has the time for the longest.
    std::vector<std::size_t> lengths() const {
        std::vector<std::size_t> all = {0, 1, 33, 3968, 3969, 17'001};
        if (is_gpu()) {
            all.insert(all.end(), {2, 31, 32, 4096, 7297, 16'384, 70'001, 262'145, 3'000'017});
        }
        return all;
    }

    /// Calls `check(host, device)` for each length, on slices that start at uneven addresses too.
    template <class T, class Check>
    void for_samples(Check check) const {
        for (const std::size_t length : lengths()) {
            SCOPED_TRACE(testing::Message() << length << " of " << sizeof(T) << " bytes");
            const std::vector<T> host = samples<T>(length);
            const Buffer<T> room = gpu.allocate<T>(length + 1);
            const DeviceSpan<T> device = room.slice(length % 2, length);
            device.upload(host);
            check(host, device);
        }
    }

    /// Calls `check(T{})` for each type of C++ that is a number.
    template <class Check>
    static void for_number_types(Check check) {
        using Zeros =
            std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                       std::uint32_t, std::int64_t, std::uint64_t, float, double>;
        std::apply([&](auto... zero) { (check(zero), ...); }, Zeros{});
    }

    bool has_room_for(std::uint64_t bytes) const {
        return is_gpu() && gpu.memory().free_bytes > bytes;
    }

    static constexpr std::uint64_t past_32_bits = (std::uint64_t{1} << 32) + 12'345;
};

/// For tests that compile expressions.
class ExpressionTest : public AlgorithmTest {
protected:
    void SetUp() override {
        if (installation().compiler_version == 0 && std::getenv("GX_TEST_MODULES") != nullptr) {
            GTEST_SKIP() << "This run has no NVRTC.";
        }
    }
};

} // namespace gx::test
