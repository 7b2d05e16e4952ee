#include "algorithms/algorithms.hpp"
#include "algorithms/checks.hpp"
#include "algorithms/kernels/tiles.hpp"
#include "base/arithmetic.hpp"

#include <ranges>

namespace gx::algorithms {
namespace {

/// Elements side by side on the device. With a size of 0 there are none.
struct Column {
    CUdeviceptr address = 0;
    std::uint64_t element_size = 0;
};

/// A radix sort of `count` elements, with a pass for each byte of the keys.
class Sorter {
public:
    Sorter(Job& job, std::uint64_t count, bool is_descending)
        : job_(job), count_(count), is_descending_(is_descending) {}

    /// The values may have 4 or 8 bytes.
    void sort(Number key, CUdeviceptr keys, Column values);

    /// Sorts indices by each number of the key, from the last to the first, and then moves the
    /// rest.
    void sort_by_index(const std::vector<Leaf>& leaves, Column keys, Column values);

private:
    /// Scratch that the sorts of a struct's numbers share.
    struct Reused {
        CUdeviceptr address = 0;
        std::uint64_t bytes = 0;
    };

    CUdeviceptr at_least(Reused& scratch, std::uint64_t bytes);
    void gather(CUdeviceptr to, Column from, std::uint64_t bytes_of_each, Column indices) const;

    Job& job_;
    std::uint64_t count_;
    bool is_descending_;
    Reused other_keys_;
    Reused other_values_;
    Reused counters_;
};

CUdeviceptr Sorter::at_least(Reused& scratch, std::uint64_t bytes) {
    if (scratch.bytes < bytes) {
        scratch = {job_.scratch(bytes), bytes};
    }
    return scratch.address;
}

void Sorter::sort(Number key, CUdeviceptr keys, Column values) {
    const std::uint64_t passes = transfer::size_of(key);
    const std::uint64_t tile =
        std::uint64_t{tiles::sort_threads} * tiles::sort_items(passes, values.element_size);
    // A tile's counts share their word with two flags, so a launch takes a portion of the keys.
    const std::uint64_t portion_length = ((std::uint64_t{1} << 28) - 1) / tile * tile;
    const std::uint64_t portions = divide_up(count_, portion_length);

    // Each pass has the digits' starts and a ticket for each portion, and counts for each tile.
    constexpr std::uint64_t starts_bytes = tiles::radix * sizeof(tiles::Size);
    constexpr std::uint64_t tile_bytes = tiles::radix * sizeof(int);
    const std::uint64_t tile_count = divide_up(count_, tile);
    const std::uint64_t look_backs_offset = portions * passes * starts_bytes;
    const std::uint64_t tickets_offset = look_backs_offset + passes * tile_count * tile_bytes;
    const std::uint64_t counter_bytes = tickets_offset + portions * passes * sizeof(int);
    const CUdeviceptr counters = at_least(counters_, counter_bytes);
    CUdeviceptr other_keys = at_least(other_keys_, count_ * passes);
    CUdeviceptr other_values = at_least(other_values_, count_ * values.element_size);

    // Only the order of their bits matters, which the two 16-bit floats share.
    const std::string_view name = key == Number::bfloat16 ? "f16" : unsigned_name(key);
    const std::string carried = values.address != 0 ? concat('u', 8 * values.element_size) : "none";
    const CUfunction move = job_.built_in(concat("sort_", name, "_with_", carried));
    const CUfunction count = job_.built_in(concat("count_digits_", name));
    const CUfunction place = job_.built_in("place_digits");

    job_.clear(counters, counter_bytes);
    job_.launch(count,
                {job_.blocks_for(count_, tiles::digit_count_tile, 12), tiles::digit_count_threads},
                counters, keys, count_);
    job_.launch(place, {passes, tiles::radix}, counters, count_, is_signed_integer(key),
                is_descending_);
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
        for (std::uint64_t portion = 0; portion < portions; ++portion) {
            const std::uint64_t first = portion * portion_length;
            const std::uint64_t length = std::min(portion_length, count_ - first);
            const std::uint64_t step = portion * passes + pass;
            const CUdeviceptr starts = counters + step * starts_bytes;
            const CUdeviceptr next = portion + 1 < portions ? starts + passes * starts_bytes : 0;
            job_.launch(
                move, {divide_up(length, tile), tiles::sort_threads},
                counters + look_backs_offset + (pass * tile_count + first / tile) * tile_bytes,
                counters + tickets_offset + step * sizeof(int), next, starts, other_keys,
                keys + first * passes, other_values, values.address + first * values.element_size,
                static_cast<int>(length), static_cast<int>(pass * tiles::radix_bits));
        }
        std::swap(keys, other_keys);
        std::swap(values.address, other_values);
    }
    if (passes % 2 != 0) {
        job_.copy(other_keys, keys, count_ * passes);
        job_.copy(other_values, values.address, count_ * values.element_size);
    }
}

void Sorter::sort_by_index(const std::vector<Leaf>& leaves, Column keys, Column values) {
    const unsigned index_size = count_ <= UINT32_MAX ? 4 : 8;
    const Column indices{job_.scratch(count_ * index_size), index_size};
    const CUdeviceptr gathered =
        job_.scratch(count_ * std::max(keys.element_size, values.element_size));
    job_.launch(job_.built_in("number_in_order"),
                {divide_up(count_, tiles::threads), tiles::threads}, indices.address, index_size,
                count_);
    for (const Leaf& leaf : std::views::reverse(leaves)) {
        gather(gathered, {keys.address + leaf.offset, keys.element_size},
               transfer::size_of(leaf.number), indices);
        sort(leaf.number, gathered, indices);
    }
    for (const Column column : {keys, values}) {
        if (column.element_size != 0) {
            gather(gathered, column, column.element_size, indices);
            job_.copy(column.address, gathered, count_ * column.element_size);
        }
    }
}

void Sorter::gather(CUdeviceptr to, Column from, std::uint64_t bytes_of_each,
                    Column indices) const {
    const unsigned word = (from.address | from.element_size | bytes_of_each) % 4 == 0 ? 4 : 1;
    const auto words = static_cast<unsigned>(bytes_of_each / word);
    job_.launch(job_.built_in(concat("gather_u", 8 * word)),
                {divide_up(count_ * words, tiles::threads), tiles::threads}, to, from.address,
                indices.address, static_cast<unsigned>(indices.element_size), count_, words,
                static_cast<unsigned>(from.element_size / word));
}

} // namespace

void sort(const Buffer& keys, const Buffer* values, bool is_descending, const Stream* stream) {
    require_fields(keys.view, "sort");
    const std::uint64_t count = keys.view.length();
    const std::uint64_t value_size = values != nullptr ? values->view.element_size() : 0;
    if (values != nullptr) {
        core::common_shape(keys.view, values->view);
    }
    Job job("gx_sort", {&keys, values}, stream);
    if (count < 2) {
        return;
    }
    const Number key = number_of(keys.view.type());
    const bool is_direct =
        key != Number::none && (value_size == 0 || value_size == 4 || value_size == 8);
    const Column key_column{job.update(keys), keys.view.element_size()};
    job.raise_alignment(is_direct ? value_size : 1);
    const Column value_column{values != nullptr ? job.update(*values) : 0, value_size};
    if (value_column.address < key_column.address + count * key_column.element_size &&
        key_column.address < value_column.address + count * value_size) {
        fail(Status::argument, "The keys and the values overlap. Give each its own memory.");
    }

    Sorter sorter(job, count, is_descending);
    if (is_direct) {
        sorter.sort(key, key_column.address, value_column);
    } else {
        sorter.sort_by_index(leaves_of(keys.view.type()), key_column, value_column);
    }
    job.finish();
}

} // namespace gx::algorithms
