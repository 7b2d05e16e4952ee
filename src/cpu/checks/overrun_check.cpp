#include "cpu/checks/overrun_check.hpp"

namespace gx::cpu {
namespace {
namespace overruns {

bool holds(const ArgumentArray& array, u64 address, u64 size) {
    const u64 bytes = array.bytes.value_or(0);
    return address - array.address <= bytes && size <= bytes - (address - array.address);
}

/// The last part that starts at or before `address`, or else the first.
const ArgumentArray& part_near(const Allocation& allocation, u64 address) {
    const auto next =
        std::ranges::upper_bound(allocation.parts, address, {}, &ArgumentArray::address);
    return next != allocation.parts.begin() ? *std::prev(next) : *next;
}

Roots loaded_roots_of(const Function& function, const Op& op) {
    const auto parameters = function.plan->parameter_roots.size();
    return plan_of(function, op).roots >> parameters << parameters;
}

template <class Visit>
void for_each_root(Roots roots, const Visit& visit) {
    for (; roots != 0; roots &= roots - 1) {
        visit(static_cast<u32>(std::countr_zero(roots)));
    }
}

} // namespace overruns
} // namespace

struct OverrunCheck::Search {
    u64 address;
    u32 size;
    bool is_in_bounds = false;
    const ArgumentArray* overrun = nullptr;

    void try_array(const ArgumentArray& array) {
        is_in_bounds = is_in_bounds || !array.bytes || overruns::holds(array, address, size);
        // A pointer to the end of one array and the start of the next is more likely the latter.
        overrun = overrun == nullptr || array.address > overrun->address ? &array : overrun;
    }
};

OverrunCheck::OverrunCheck(const GridChecker& grid) : grid_(grid) {
    for (u32 root = 0; root < grid.launch().kernel->plan->parameter_roots.size(); ++root) {
        const u64 value = grid.value_of_root(root);
        arguments_[root] = find_argument(root);
        if (arguments_[root] != nullptr) {
            bounded_ |= Roots{1} << root;
        } else if (find_allocation(value) || find_allocation(value - 1)) {
            unbounded_ |= Roots{1} << root;
        }
    }
}

const ArgumentArray* OverrunCheck::find_argument(u32 root) {
    const Launch& launch = grid_.launch();
    const u64 value = grid_.value_of_root(root);
    for (const ArgumentArray& array : launch.arrays) {
        if (array.parameter_offset == launch.kernel->plan->parameter_roots[root] &&
            array.address == value && array.bytes) {
            return &array;
        }
    }
    // The pointers of a mirror that is passed by value are known only by where they lead.
    const ArgumentArray* largest = nullptr;
    if (const std::shared_ptr<Allocation> allocation = find_allocation(value)) {
        for (const ArgumentArray& part :
             std::ranges::equal_range(allocation->parts, value, {}, &ArgumentArray::address)) {
            largest = largest == nullptr || part.bytes > largest->bytes ? &part : largest;
        }
        mirrors_.push_back(allocation);
    }
    return largest;
}

std::optional<Roots> OverrunCheck::bounded_roots_of(const Function& function, const Op& op) const {
    const Roots roots = plan_of(function, op).roots;
    if ((roots & (function.is_kernel ? unbounded_ : unknown_root | variable_root)) != 0) {
        return std::nullopt;
    }
    return function.is_kernel ? roots & bounded_ : 0;
}

void OverrunCheck::check(const Warp& warp, const Op& op, const Touch& touch) const {
    const Function& function = *warp.frame().function;
    const Allocation& allocation = *touch.memory->allocation;
    const auto begin = reinterpret_cast<u64>(touch.begin);
    const auto span = static_cast<u64>(touch.end - touch.begin);
    const std::optional<Roots> arguments = bounded_roots_of(function, op);
    bool is_plainly_fine = false;
    overruns::for_each_root(arguments.value_or(0), [&](u32 root) {
        is_plainly_fine = is_plainly_fine || overruns::holds(*arguments_[root], begin, span);
    });
    if (!is_plainly_fine && arguments.value_or(0) == 0) {
        bool may_be_argument = false;
        overruns::for_each_root(
            arguments ? overruns::loaded_roots_of(function, op) : 0, [&](u32 root) {
                may_be_argument =
                    may_be_argument || frames_[warp.frame().index][root].is_from_stack;
            });
        is_plainly_fine = !may_be_argument && allocation.parts.empty();
    }
    for (const u32 lane : Lanes(is_plainly_fine ? 0 : touch.lanes)) {
        check_lane(warp, op, lane, reinterpret_cast<u64>(touch.spread.place(lane)), &allocation);
    }
}

void OverrunCheck::check_lane_by_lane(const Warp& warp, const Op& op) const {
    for (const u32 lane : Lanes(op.window == 0 ? warp.active() : 0)) {
        const u64 address = address_of(warp, op, lane);
        const Region& region = warp.block().memory().region_at(address, 0);
        if (address < window::shared && !region.holds(address, u64{op.memory.size} * op.count)) {
            check_lane(warp, op, lane, address, nullptr);
        }
    }
}

void OverrunCheck::try_loaded_root(Search& search, const LoadedRoot& root, u32 lane,
                                   const Allocation* allocation) const {
    constexpr u64 largest_index = u64{1} << 32;
    const u64 pointer = root.values[lane];
    std::shared_ptr<Allocation> own;
    if (allocation == nullptr) {
        own = find_allocation(pointer);
        allocation = own.get();
    }
    bool is_known = false;
    const auto try_all = [&](std::span<const ArgumentArray> arrays) {
        for (const ArgumentArray& array : arrays) {
            if (!search.is_in_bounds && overruns::holds(array, pointer, 0)) {
                is_known = true;
                search.try_array(array);
            }
        }
    };
    if (allocation != nullptr && !allocation->parts.empty()) {
        try_all({&overruns::part_near(*allocation, pointer), 1});
        if (!search.is_in_bounds && allocation->holds(pointer, 0)) {
            try_all(allocation->parts);
        }
    }
    if (root.is_from_stack) {
        try_all(grid_.launch().arrays);
    }
    const bool may_be_pointer = (pointer >= largest_index && pointer < window::shared) ||
                                (allocation != nullptr && allocation->holds(pointer, 0));
    search.is_in_bounds = search.is_in_bounds || (!is_known && may_be_pointer);
}

void OverrunCheck::check_lane(const Warp& warp, const Op& op, u32 lane, u64 address,
                              const Allocation* allocation) const {
    const Function& function = *warp.frame().function;
    Search search{address, u32{op.memory.size} * op.count};
    if (const std::optional<Roots> arguments = bounded_roots_of(function, op)) {
        overruns::for_each_root(*arguments, [&](u32 root) { search.try_array(*arguments_[root]); });
        overruns::for_each_root(overruns::loaded_roots_of(function, op), [&](u32 root) {
            try_loaded_root(search, frames_[warp.frame().index][root], lane, allocation);
        });
    }
    // Wherever the pointer came from, it must not lead between the arrays of a Run or a mirror.
    if (search.overrun == nullptr && allocation != nullptr && !allocation->parts.empty()) {
        search.is_in_bounds = false;
        search.try_array(overruns::part_near(*allocation, address));
        search.is_in_bounds =
            search.is_in_bounds ||
            std::ranges::any_of(allocation->parts, [&](const ArgumentArray& part) {
                return overruns::holds(part, address, search.size);
            });
    }
    if (search.is_in_bounds || search.overrun == nullptr) {
        return;
    }
    const ArgumentArray& array = *search.overrun;
    const u64 bytes = array.bytes.value_or(0);
    std::string detail =
        concat("It is an overrun. ",
               describe_position(address, array.address, bytes,
                                 concat(array.name, ", which has ", ByteSize{bytes})));
    const ArgumentArray* const victim =
        allocation != nullptr ? grid_.array_at(*allocation, address) : nullptr;
    if (victim != nullptr && victim->name != array.name) {
        detail += concat(" That is in ", victim->name, ".");
    }
    throw Fault{
        CUDA_ERROR_ILLEGAL_ADDRESS, lane,
        concat(op.role == Role::load ? "read " : "wrote ", ByteSize{search.size}, " out of bounds"),
        detail};
}

void OverrunCheck::enter(const Warp& warp) {
    const Frame& frame = warp.frame();
    frames_.resize(std::max<std::size_t>(frames_.size(), frame.index + 1));
    std::vector<LoadedRoot>& roots = frames_[frame.index];
    roots.resize(std::max<std::size_t>(roots.size(), frame.function->plan->root_count));
}

void OverrunCheck::after_load(const Warp& warp, const Op& op, Touches touches) {
    const u32 first = plan_of(*warp.frame().function, op).first_root;
    for (u32 element = 0; first != OpPlan::no_root && element < op.count; ++element) {
        LoadedRoot& root = frames_[warp.frame().index][first + element];
        warp.merge(root.values.data(), warp.lanes<u64>(op.out[element]));
        root.is_from_stack = !touches.empty() && touches.front().home <= Home::local;
    }
}

} // namespace gx::cpu
