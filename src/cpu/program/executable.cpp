#include "cpu/program/executable.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace gx::cpu {

Slot ConstantPool::repeat(u64 value, bool wide) {
    Slot& slot = known_[{wide ? value : static_cast<u32>(value), wide}];
    if (slot.bank == Bank::none) {
        // Two narrow lanes make one word.
        std::array<u64, warp_size> words{};
        words.fill(wide ? value : value << 32 | static_cast<u32>(value));
        slot = append(words.data(), wide);
    }
    return slot;
}

Slot ConstantPool::add(const std::array<u32, warp_size>& lanes) {
    return append(lanes.data(), false);
}

Slot ConstantPool::append(const void* lanes, bool wide) {
    if (bytes_.size() > limits::register_bytes) {
        throw std::bad_alloc();
    }
    const Slot slot{static_cast<u32>(bytes_.size()), Bank::constant, wide};
    const auto* const first = static_cast<const std::byte*>(lanes);
    bytes_.insert(bytes_.end(), first, first + slot.bytes());
    return slot;
}

void ConstantPool::seal() {
    sealed_ = Storage(bytes_.size());
    std::copy(bytes_.begin(), bytes_.end(), sealed_.data());
    bytes_ = std::vector<std::byte>();
    known_.clear();
}

Executable::~Executable() {
    for (const std::shared_ptr<Allocation>& variable : variables) {
        if (variable) {
            free_allocation(*variable);
        }
    }
}

const Function* Executable::function_at(u64 address) const {
    const u64 index = (address - window::functions) / 16;
    return index < functions.size() && address % 16 == 0 ? &functions[index] : nullptr;
}

const Function& Executable::function_of(const Op& op) const {
    return *std::ranges::find_if(functions, [&](const Function& function) {
        return std::less_equal<>()(function.code.data(), &op) &&
               std::less<>()(&op, function.code.data() + function.code.size());
    });
}

std::string Executable::describe_origin(const Function& function, const Op& op) const {
    const Origin& origin = function.origins[op.origin];
    std::string text;
    for (std::optional<u32> index = origin.source_line; index;) {
        const SourceLine& source = function.source_lines[*index];
        text += concat(text.empty() ? "" : ", inlined at ", files[source.file], ':', source.line);
        index = source.inlined_at;
    }
    return text.empty() ? concat("PTX line ", origin.ptx_line) : text;
}

} // namespace gx::cpu
