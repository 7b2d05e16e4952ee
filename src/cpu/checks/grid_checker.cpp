#include "cpu/checks/grid_checker.hpp"

#include "cpu/checks/block_checker.hpp"
#include "reflect/signature.hpp"

#include <cstring>

namespace gx::cpu {

GridChecker::GridChecker(Grid& grid) : launch_(grid.launch()), checking_(grid.checking()) {
    const Executable& program = *launch_.program;
    for (const u32 index : launch_.kernel->needs.functions) {
        synchronisation_ |= make_plan(program, program.functions[index]).synchronisation;
    }
    find_written_allocations();
}

/// Most of what kernels read, they cannot write. Such reads race with nothing, and cost little.
void GridChecker::find_written_allocations() {
    std::vector<std::shared_ptr<Allocation>> written;
    const auto roots = static_cast<u32>(launch_.kernel->plan->parameter_roots.size());
    Roots pointers = variable_root;
    for (u32 root = 0; root < roots; ++root) {
        const u64 value = value_of_root(root);
        // It may point just past the end.
        for (const u64 address : {value, value - 1}) {
            if (std::shared_ptr<Allocation> allocation = find_allocation(address)) {
                pointers |= Roots{1} << root;
                if ((launch_.kernel->plan->written_roots >> root & 1) != 0) {
                    written.push_back(std::move(allocation));
                }
            }
        }
    }
    const Roots traceable = variable_root | ((Roots{1} << roots) - 1);
    for (const u32 index : launch_.kernel->needs.functions) {
        const Function& function = launch_.program->functions[index];
        if ((function.plan->written_roots & ~(function.is_kernel ? traceable : variable_root)) !=
            0) {
            return;
        }
        for (const Op& op : function.code) {
            const bool writes = op.role == Role::store || op.role == Role::atomic;
            if (writes && op.window == 0 && (plan_of(function, op).roots & pointers) == 0) {
                return;
            }
        }
    }
    written_ = std::move(written);
}

std::unique_ptr<BlockWatcher> GridChecker::watch(Block& block) {
    return std::make_unique<BlockChecker>(*this, block);
}

Arena& GridChecker::make_arena() {
    const std::lock_guard lock(mutex_);
    return arenas_.emplace_back();
}

u64 GridChecker::value_of_root(u32 root) const {
    u64 value = 0;
    std::memcpy(&value, launch_.parameters.data() + launch_.kernel->plan->parameter_roots[root],
                sizeof value);
    return value;
}

WatchedMemory* GridChecker::memory_at(const std::byte* place) {
    const auto address = reinterpret_cast<u64>(place);
    const std::lock_guard lock(mutex_);
    const auto known = memories_.lower_bound(address);
    if (known != memories_.end() && known->second.allocation->holds(address, 1)) {
        return &known->second;
    }
    const std::shared_ptr<Allocation> allocation = find_allocation(address);
    if (!allocation) {
        return nullptr;
    }
    const MemoryKind kind = allocation->kind;
    const bool may_be_written =
        kind != MemoryKind::constant &&
        (!written_ || kind == MemoryKind::variable || kind == MemoryKind::array ||
         std::ranges::count(*written_, allocation) != 0);
    return &memories_.try_emplace(allocation->address, allocation, may_be_written).first->second;
}

const ArgumentArray* GridChecker::array_at(const Allocation& allocation, u64 address) const {
    const ArgumentArray* best = nullptr;
    for (const auto* const arrays : {&launch_.arrays, &allocation.parts}) {
        for (const ArgumentArray& array : *arrays) {
            const bool holds = allocation.holds(array.address, 1) && array.address <= address &&
                               address - array.address < array.bytes.value_or(allocation.size);
            best = holds && (best == nullptr || array.address > best->address) ? &array : best;
        }
    }
    return best;
}

std::string GridChecker::name_of(const Allocation& allocation, u64 address) const {
    const ArgumentArray* const array = array_at(allocation, address);
    return array != nullptr ? array->name : describe_allocation(allocation);
}

std::string GridChecker::describe_byte(const std::byte* place) const {
    const auto address = reinterpret_cast<u64>(place);
    const std::shared_ptr<Allocation> allocation = find_allocation(address);
    if (!allocation) {
        return concat("address ", Hex{address});
    }
    const ArgumentArray* const array = array_at(*allocation, address);
    return concat("byte ", address - (array != nullptr ? array->address : allocation->address),
                  " of ", name_of(*allocation, address));
}

std::string GridChecker::describe(const Op& op) const {
    return launch_.program->describe_origin(launch_.program->function_of(op), op);
}

void GridChecker::suspect(const Error& error, std::optional<const Allocation*> memory) {
    const std::lock_guard lock(mutex_);
    if (!suspicion_) {
        suspicion_ = error;
        suspect_memory_ = memory;
        suspected_at_ = nanoseconds_now();
    }
}

void GridChecker::explain_by_race(const Allocation* memory) {
    const std::lock_guard lock(mutex_);
    is_explained_ = is_explained_ || suspect_memory_.value_or(memory) == memory;
}

void GridChecker::limit_suspense() const {
    // What runs on an unset value may never end.
    constexpr u64 longest = 2'000'000'000;
    if (nanoseconds_now() > suspected_at_ + longest) {
        throw Error(*suspicion_);
    }
}

void GridChecker::check_streams(const Step& step) const {
    const std::string kernel = concat("kernel '", reflect::plain_name(launch_.kernel->name), "'");
    const bool is_alone = !step.graph && stream_order::stands_alone(*step.operation);
    for (const auto& entry : memories_) {
        Allocation& allocation = *entry.second.allocation;
        const auto describe_site = [&](const Op& op, u64 address) {
            const ArgumentArray* const array = array_at(allocation, address);
            return Footprint::Site{
                kernel, concat(array != nullptr ? " " + array->name : "", " at ", describe(op))};
        };
        if (!allocation.freed && !(is_alone && allocation.recent_uses.all_precede(step))) {
            allocation.recent_uses.add(
                allocation, step,
                entry.second.footprint(launch_.kernel->code.data(), describe_site));
        }
    }
}

void GridChecker::conclude(std::exception_ptr failure) {
    const bool is_confirmed = suspicion_ && !(failure && is_explained_);
    const Step* const step = checking_.has(Check::streams) ? stream_order::current_step() : nullptr;
    if (step != nullptr && (is_confirmed || !failure)) {
        check_streams(*step);
    }
    if (!is_confirmed) {
        return;
    }
    if (step != nullptr && suspect_memory_.value_or(nullptr) != nullptr) {
        // Likewise, what was to set the memory may be on another stream. Its report comes first.
        stream_order::let_others_catch_up(*step->operation);
    }
    throw Error(*suspicion_);
}

std::unique_ptr<GridWatcher> check_grid(Grid& grid) {
    return std::make_unique<GridChecker>(grid);
}

} // namespace gx::cpu
