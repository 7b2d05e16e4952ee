#pragma once

#include "gx/cpp/expression.hpp"

#include <span>

namespace gx {

enum class SortOrder : std::uint32_t { ascending = 0, descending = GX_SORT_DESCENDING };

namespace detail {

/// A parameter that takes a Stream, or by default means the default stream.
struct AnyStream {
    AnyStream() = default;

    template <class Stream>
        requires std::derived_from<Stream, Owner<gx_stream>>
    AnyStream(const Stream& stream) : handle(stream.handle()) {} // NOLINT(*-explicit-constructor)

    gx_stream handle = nullptr;
};

/// A parameter that takes any buffer of gx's, or a range in host memory.
struct AnyBuffer {
    template <class Elements>
        requires RawBuffer<std::remove_cvref_t<Elements>> || HostRange<Elements>
    AnyBuffer(
        Elements&& elements) // NOLINT(*-explicit-constructor, *-forwarding-reference-overload)
        : described(describe_buffer(elements)) {}

    gx_buffer described;
};

/// What every buffer can compute, given a raw() that describes it. A function that returns a value
/// waits for it. Those named _to leave it in a buffer, and can be recorded if that is the device's.
template <class Derived, class T>
class Algorithms {
public:
    /// Sets each element to the expression of its index `i` and the inputs' `x`, `y`, `z` and `w`.
    void map_from(const Expression& expression, std::initializer_list<AnyBuffer> inputs = {},
                  AnyStream stream = {}) const {
        std::vector<gx_buffer> described;
        for (const AnyBuffer& input : inputs) {
            described.push_back(input.described);
        }
        const gx_buffer self = elements();
        expression.pass_to([&](const gx_expression* raw) {
            return gx_map(&self, described.data(), static_cast<std::uint32_t>(described.size()),
                          raw, stream.handle);
        });
    }

    /// `Total` may be a wider type.
    template <class Total = T>
    Total sum(AnyStream stream = {}) const {
        std::array<Total, 1> total{};
        sum_to(total, stream);
        return total[0];
    }

    void sum_to(AnyBuffer total, AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_sum(&total.described, &self, stream.handle));
    }

    /// NaNs count only if there is nothing else.
    auto min_max(AnyStream stream = {}) const {
        std::array<T, 2> values{};
        min_max_to(values, stream);
        return std::pair(values[0], values[1]);
    }

    /// Where the least and the greatest first stand.
    std::pair<std::uint64_t, std::uint64_t> index_of_min_max(AnyStream stream = {}) const {
        std::array<std::uint64_t, 2> positions{};
        index_of_min_max_to(positions, stream);
        return {positions[0], positions[1]};
    }

    void min_max_to(AnyBuffer values, AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_find_extremes(&values.described, nullptr, &self, stream.handle));
    }

    void index_of_min_max_to(AnyBuffer positions, AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_find_extremes(nullptr, &positions.described, &self, stream.handle));
    }

    /// Combines `initial` and the elements, in order, by an associative expression of `a` and `b`.
    auto reduce(const Expression& combine, const T& initial, AnyStream stream = {}) const {
        std::array<T, 1> total = {initial};
        reduce_to(total, combine, initial, stream);
        return total[0];
    }

    void reduce_to(AnyBuffer total, const Expression& combine, const T& initial,
                   AnyStream stream = {}) const {
        const gx_buffer self = elements();
        combine.pass_to([&](const gx_expression* raw) {
            return gx_reduce(&total.described, &self, raw, &initial, stream.handle);
        });
    }

    /// Running totals, each with its own element. With no expression, they are sums.
    void scan_to(AnyBuffer totals, AnyStream stream = {}) const {
        check(scan(totals, nullptr, nullptr, stream));
    }

    void scan_to(AnyBuffer totals, const Expression& combine, AnyStream stream = {}) const {
        combine.pass_to(
            [&](const gx_expression* raw) { return scan(totals, raw, nullptr, stream); });
    }

    /// These start at `initial`, and leave out their own element.
    void exclusive_scan_to(AnyBuffer totals, const T& initial, AnyStream stream = {}) const {
        check(scan(totals, nullptr, &initial, stream));
    }

    void exclusive_scan_to(AnyBuffer totals, const Expression& combine, const T& initial,
                           AnyStream stream = {}) const {
        combine.pass_to(
            [&](const gx_expression* raw) { return scan(totals, raw, &initial, stream); });
    }

    /// Copies the elements `x`, at `i`, for which the expression holds, and returns their number.
    std::uint64_t select(AnyBuffer selected, const Expression& condition,
                         AnyStream stream = {}) const {
        std::array<std::uint64_t, 1> count{};
        select_to(selected, count, condition, stream);
        return count[0];
    }

    void select_to(AnyBuffer selected, AnyBuffer count, const Expression& condition,
                   AnyStream stream = {}) const {
        const gx_buffer self = elements();
        condition.pass_to([&](const gx_expression* raw) {
            return gx_select(&selected.described, &count.described, &self, raw, stream.handle);
        });
    }

    /// In place. Equal keys keep their order.
    void sort(SortOrder order = {}, AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_sort(&self, nullptr, static_cast<std::uint32_t>(order), stream.handle));
    }

    /// The values move with their keys.
    void sort(AnyBuffer values, SortOrder order = {}, AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_sort(&self, &values.described, static_cast<std::uint32_t>(order), stream.handle));
    }

    /// Counts the numbers from `from`, up to but without `to`, in equal bins.
    std::vector<std::uint64_t> histogram(std::size_t bins, double from, double to,
                                         AnyStream stream = {}) const {
        std::vector<std::uint64_t> counts(bins);
        histogram_to(counts, from, to, stream);
        return counts;
    }

    void histogram_to(AnyBuffer counts, double from, double to, AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_histogram(&counts.described, &self, from, to, stream.handle));
    }

    void fill_uniform(std::uint64_t seed, double from = 0, double to = 1,
                      AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_fill_uniform(&self, seed, from, to, stream.handle));
    }

    void fill_normal(std::uint64_t seed, double mean = 0, double deviation = 1,
                     AnyStream stream = {}) const {
        const gx_buffer self = elements();
        check(gx_fill_normal(&self, seed, mean, deviation, stream.handle));
    }

private:
    Algorithms() = default;
    friend Derived;
    template <class, class>
    friend class Rows;

    gx_buffer elements() const { return static_cast<const Derived&>(*this).raw(); }

    gx_status scan(const AnyBuffer& totals, const gx_expression* combine, const T* initial,
                   AnyStream stream) const {
        const gx_buffer self = elements();
        return gx_scan(&totals.described, &self, combine, initial, stream.handle);
    }
};

} // namespace detail
} // namespace gx
