#include "msbuild/shared_types.hpp"

#include <algorithm>

namespace gx::command::msbuild {
namespace {

std::vector<std::string> held_types(const Declaration& type) {
    std::vector<std::string> held = {type.element};
    for (const Slot& field : type.fields) {
        held.push_back(field.type);
    }
    return held;
}

/// Gives equal numbers to types that have one name and one layout, all the way down.
class TypeNumbers {
public:
    /// By the types' names.
    std::map<std::string, std::size_t> of(const Binding& binding) {
        std::map<std::string, std::size_t> numbers;
        for (const Declaration& type : binding.types) {
            std::string text = type.name + ' ' + std::to_string(type.size);
            for (const Slot& field : type.fields) {
                text += ' ' + field.name + ' ' + std::to_string(field.offset);
            }
            for (const std::string& held : held_types(type)) {
                text += ' ' + (numbers.contains(held) ? std::to_string(numbers[held]) : held);
            }
            numbers[type.name] = known_.try_emplace(text, known_.size()).first->second;
            ++uses_[numbers[type.name]];
        }
        return numbers;
    }

    bool is_repeated(std::size_t number) const { return uses_.at(number) > 1; }

private:
    std::map<std::string, std::size_t> known_;
    std::map<std::size_t, int> uses_;
};

} // namespace

SharedTypes find_shared_types(const std::vector<TypedClass>& classes) {
    TypeNumbers all;
    std::vector<std::map<std::string, std::size_t>> numbers(classes.size());
    std::ranges::transform(classes, numbers.begin(),
                           [&](const TypedClass& each) { return all.of(each.binding); });

    SharedTypes shared;
    std::map<std::string, std::size_t> taken;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        std::set<std::string>& inherited = shared.inherited.emplace_back();
        const auto is_own = [&](const std::string& name) {
            return numbers[index].contains(name) && !inherited.contains(name);
        };
        for (const Declaration& type : classes[index].binding.types) {
            const std::size_t number = numbers[index].at(type.name);
            if (!all.is_repeated(number) || std::ranges::any_of(held_types(type), is_own)) {
                continue;
            }
            const auto [holder, is_new] = taken.try_emplace(type.name, number);
            if (is_new) {
                shared.binding.types.push_back(type);
            }
            if (holder->second == number) {
                inherited.insert(type.name);
            }
        }
    }
    return shared;
}

} // namespace gx::command::msbuild
