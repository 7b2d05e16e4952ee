#include "cpu/machine/grid.hpp"

#include "cpu/machine/block.hpp"
#include "cpu/runtime/threads.hpp"
#include "reflect/signature.hpp"

#include <algorithm>
#include <cstring>

namespace gx::cpu {

Grid::Grid(const Launch& launch, Context& context, const Supervision& supervision, u64 deadline)
    : launch_(launch), context_(context), checking_(supervision.checking), deadline_(deadline),
      block_count_(volume_of(launch.grid)) {
    if (supervision.watch != nullptr) {
        watcher_ = supervision.watch(*this);
    }
    if (launch.is_cooperative) {
        workspace_ =
            allocate({.kind = MemoryKind::variable, .device = context.device(), .size = 8});
        workspace_->storage.clear();
    }
}

Grid::~Grid() {
    if (workspace_) {
        free_allocation(*workspace_);
    }
    for (const auto& [address, held] : held_) {
        free_allocation(*held.buffer);
    }
    for (const auto& [text, copy] : texts_) {
        free_allocation(*copy);
    }
}

std::list<ChildWork> Grid::run() {
    const u64 most_cores = std::min<u64>(block_count_, resident_blocks(launch_));
    run_on_spare_cores(static_cast<unsigned>(most_cores), [this] { work(); });
    if (watcher_) {
        watcher_->conclude(failure_);
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    children_.splice(children_.end(), tail_children_);
    return std::move(children_);
}

bool Grid::is_overdue() const {
    return deadline_ != 0 && nanoseconds_now() > deadline_;
}

std::string Grid::describe_timeout() const {
    return concat("The launch timed out after ", checking_.timeout_ms,
                  " ms. If it needs longer, raise GX_CPU_TIMEOUT_MS or the context's CPU timeout.");
}

void Grid::work() noexcept {
    try {
        run_blocks();
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!has_failed_.exchange(true)) {
            failure_ = std::current_exception();
        }
    }
}

void Grid::run_blocks() {
    std::unique_ptr<Block> block;
    while (!should_stop() && (start_next(block) || resume_paused(block))) {
        while (block && !block->run() && !should_stop()) {
            if (block->was_polling()) {
                take_turns(block);
            }
        }
    }
}

bool Grid::start_next(std::unique_ptr<Block>& block) {
    const u64 index = next_block_.fetch_add(1, std::memory_order_relaxed);
    if (index >= block_count_) {
        return false;
    }
    // Where blocks do not end, they report it themselves, with a better line.
    if (block && is_overdue()) {
        const Function& kernel = *launch_.kernel;
        refuse(CUDA_ERROR_LAUNCH_TIMEOUT, "Kernel '", reflect::plain_name(kernel.name),
               "' was still running at ", launch_.program->describe_origin(kernel, kernel.code[0]),
               ", about to start block ", to_text(position_in(launch_.grid, index)), ". ",
               describe_timeout());
    }
    if (!block) {
        block = std::make_unique<Block>(*this);
    }
    block->start(index);
    return true;
}

bool Grid::resume_paused(std::unique_ptr<Block>& block) {
    const std::lock_guard lock(mutex_);
    if (paused_.empty()) {
        return false;
    }
    block = std::move(paused_.front());
    paused_.pop_front();
    return true;
}

/// Leaves `block` empty if a new one is to start, and otherwise the one that has paused longest.
void Grid::take_turns(std::unique_ptr<Block>& block) {
    const std::lock_guard lock(mutex_);
    paused_.push_back(std::move(block));
    if (next_block_ >= block_count_ || paused_.size() >= resident_blocks(launch_)) {
        block = std::move(paused_.front());
        paused_.pop_front();
    }
}

void Grid::queue(ChildWork work, bool at_tail) {
    const std::lock_guard lock(mutex_);
    (at_tail ? tail_children_ : children_).push_back(std::move(work));
}

void Grid::hold(Launch child, std::shared_ptr<Allocation> buffer) {
    const std::lock_guard lock(mutex_);
    const u64 address = buffer->address;
    held_.emplace(address, Held{std::move(child), std::move(buffer)});
}

std::optional<Launch> Grid::take_held(u64 buffer) {
    const std::lock_guard lock(mutex_);
    auto entry = held_.extract(buffer);
    if (!entry) {
        return std::nullopt;
    }
    Held& held = entry.mapped();
    free_allocation(*held.buffer);
    held.child.parameters.assign(held.buffer->data(), held.buffer->data() + held.buffer->size);
    return std::move(held.child);
}

u64 Grid::publish_text(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (!texts_.contains(text)) {
        const auto copy = allocate({MemoryKind::constant, context_.device(), text.size() + 1});
        copy->storage.clear();
        std::memcpy(copy->data(), text.data(), text.size());
        texts_.emplace(text, copy);
    }
    return texts_.at(text)->address;
}

} // namespace gx::cpu
