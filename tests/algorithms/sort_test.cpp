#include "samples.hpp"

namespace gx::test {
namespace {

class Sorts : public AlgorithmTest {
protected:
    /// The values start as their own positions, and so show whether equal keys keep their order.
    template <class Value, class Key, class Less = std::less<>>
    void expect_stable(const std::vector<Key>& host, DeviceSpan<Key> keys, SortOrder order,
                       Less less = {}) const {
        std::vector<std::size_t> places = counting<std::size_t>(host.size());
        const auto value_at = [](std::size_t place) {
            Value value{};
            std::memcpy(&value, &place, std::min(sizeof value, sizeof place));
            return value;
        };
        std::vector<Value> values(host.size());
        std::ranges::transform(places, values.begin(), value_at);
        const Buffer<Value> carried = gpu.upload(values);

        keys.upload(host);
        keys.sort(carried, order);
        std::ranges::stable_sort(places, [&](std::size_t a, std::size_t b) {
            return order == SortOrder::ascending ? less(host[a], host[b]) : less(host[b], host[a]);
        });
        std::vector<Key> sorted(host.size());
        std::ranges::transform(places, sorted.begin(), [&](std::size_t at) { return host[at]; });
        std::ranges::transform(places, values.begin(), value_at);
        EXPECT_TRUE(are_same(keys.to_vector(), sorted));
        EXPECT_TRUE(are_same(carried.to_vector(), values));
    }

    /// The CPU device takes a while over each tile of each pass.
    std::vector<std::size_t> sort_lengths() const {
        return is_gpu() ? std::vector<std::size_t>{0, 1, 2, 7296, 8833, 100'003}
                        : std::vector<std::size_t>{0, 1, 9001};
    }
};

TEST_F(Sorts, MatchTheStandardLibraryForEveryNumberType) {
    for_number_types([this]<class T>(T) {
        for (const std::size_t length : sort_lengths()) {
            SCOPED_TRACE(testing::Message() << length << " of " << sizeof(T) << " bytes");
            std::vector<T> host = samples<T>(length);
            const Buffer<T> room = gpu.allocate<T>(length + 1);
            const DeviceSpan<T> keys = room.slice(1, length);
            expect_stable<std::uint32_t>(host, keys, SortOrder::descending);
            keys.upload(host);
            keys.sort();
            std::ranges::sort(host);
            EXPECT_TRUE(are_same(keys.to_vector(), host));
        }
    });
}

TEST_F(Sorts, CarryValuesOfAnySize) {
    for (const std::size_t length : sort_lengths()) {
        const auto host = samples<std::int8_t>(length);
        const auto keys = gpu.upload(host);
        expect_stable<std::uint64_t>(host, keys, SortOrder::ascending);
        expect_stable<std::array<std::uint8_t, 3>>(host, keys, SortOrder::ascending);
        expect_stable<std::array<std::uint32_t, 5>>(host, keys, SortOrder::descending);
    }
}

TEST_F(Sorts, CompareStructsFieldByField) {
    const auto host = samples<Sample>(is_gpu() ? 50'001 : 700);
    const auto less = [](const Sample& a, const Sample& b) {
        return std::tie(a.kind, a.weight, a.place[0], a.place[1], a.place[2]) <
               std::tie(b.kind, b.weight, b.place[0], b.place[1], b.place[2]);
    };
    expect_stable<std::uint32_t>(host, gpu.upload(host), SortOrder::ascending, less);
}

TEST_F(Sorts, PutNaNsAtTheEndsAndTakeTheZerosAsEqual) {
    const auto keys = gpu.upload(std::array{NAN, 0.0F, INFINITY, -0.0F, -NAN, 0.0F, -1e-45F});
    const auto places = gpu.upload(counting<int>(7));
    keys.sort(places);
    EXPECT_THAT(places.to_vector(), ElementsAre(4, 6, 1, 3, 5, 2, 0));

    const auto halves = gpu.upload(std::array{half_of(2), half_of(-3), half_of(0), half_of(-1)});
    const auto ranks = gpu.upload(counting<int>(4));
    halves.sort(ranks);
    EXPECT_THAT(ranks.to_vector(), ElementsAre(1, 3, 2, 0));
}

TEST_F(Sorts, RefuseWhatHasNoOrderOrDoesNotMatch) {
    struct Undescribed {
        int first, second;
    };
    const auto keys = gpu.upload(std::array{3, 1, 2});
    EXPECT_REFUSED(GX_ERROR_MISMATCH, gpu.allocate<Undescribed>(2).sort(), "fields");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, keys.sort(gpu.allocate<int>(2)), "3", "2");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, keys.slice(0, 2).sort(keys.slice(1, 2)), "overlap");
    EXPECT_THAT(keys.to_vector(), ElementsAre(3, 1, 2));
}

} // namespace
} // namespace gx::test
