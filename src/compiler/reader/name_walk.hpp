#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace gx::compiler {

/// Finds the declarations that others lead to by name, each once. Scopes are not told apart, so it
/// may find more than are needed, but never fewer.
class NameWalk {
public:
    explicit NameWalk(std::size_t declaration_count) : is_found_(declaration_count) {}

    /// The declaration is found as soon as `name` is wanted.
    void offer(std::string_view name, std::size_t index) {
        if (wanted_.contains(name)) {
            find(index);
        } else {
            offered_[name].push_back(index);
        }
    }

    void want(std::string_view name) {
        const auto offers = wanted_.insert(name).second ? offered_.find(name) : offered_.end();
        if (offers != offered_.end()) {
            for (const std::size_t index : offers->second) {
                find(index);
            }
        }
    }

    void find(std::size_t index) {
        if (!is_found_[index]) {
            is_found_[index] = true;
            waiting_.push_back(index);
        }
    }

    /// A declaration that was found, and not yet returned.
    std::optional<std::size_t> next() {
        if (waiting_.empty()) {
            return std::nullopt;
        }
        const std::size_t index = waiting_.back();
        waiting_.pop_back();
        return index;
    }

    bool is_wanted(std::string_view name) const { return wanted_.contains(name); }
    bool is_found(std::size_t index) const { return is_found_[index]; }

private:
    std::unordered_map<std::string_view, std::vector<std::size_t>> offered_;
    std::unordered_set<std::string_view> wanted_;
    std::vector<bool> is_found_;
    std::vector<std::size_t> waiting_;
};

} // namespace gx::compiler
