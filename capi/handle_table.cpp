#include "handle_table.hpp"

#include "base/error.hpp"

#include <mutex>

namespace gx::capi {

HandleTable::Slot* HandleTable::slot_of(Handle handle) const noexcept {
    const auto index = static_cast<std::uint32_t>(handle % most_slots);
    Slot* const chunk = chunks_[index / chunk_size].load(std::memory_order_acquire);
    return chunk != nullptr ? chunk + index % chunk_size : nullptr;
}

std::uint32_t HandleTable::claim_slot() {
    const std::scoped_lock guard(vacancy_lock_);
    if (const std::uint32_t index = first_vacant_; index != none) {
        first_vacant_ = slot_of(index)->next_vacant;
        return index;
    }
    if (slots_made_ == most_slots) {
        fail(Status::out_of_memory, "A process can hold at most ", most_slots,
             " handles. Release those that are no longer used.");
    }
    if (slots_made_ % chunk_size == 0) {
        chunks_[slots_made_ / chunk_size].store(new Slot[chunk_size], std::memory_order_release);
    }
    return slots_made_++;
}

HandleTable::Handle HandleTable::insert(std::uint8_t kind, std::shared_ptr<void> object) {
    const std::uint32_t index = claim_slot();
    Slot& slot = *slot_of(index);
    const std::scoped_lock guard(slot.lock);
    slot.handle =
        Handle{kind} << kind_shift | Handle{++slot.generation} << generation_shift | index;
    slot.object = std::move(object);
    ++count_;
    return slot.handle;
}

std::shared_ptr<void> HandleTable::find(Handle handle) const noexcept {
    Slot* const slot = slot_of(handle);
    if (slot == nullptr) {
        return nullptr;
    }
    const std::scoped_lock guard(slot->lock);
    return slot->handle == handle ? slot->object : nullptr;
}

std::shared_ptr<void> HandleTable::take(Handle handle) noexcept {
    Slot* const slot = slot_of(handle);
    std::shared_ptr<void> object;
    if (slot != nullptr) {
        const std::scoped_lock guard(slot->lock);
        if (slot->handle == handle) {
            object = std::move(slot->object);
        }
    }
    if (object) {
        --count_;
        const std::scoped_lock guard(vacancy_lock_);
        slot->next_vacant = first_vacant_;
        first_vacant_ = static_cast<std::uint32_t>(handle % most_slots);
    }
    return object;
}

} // namespace gx::capi
