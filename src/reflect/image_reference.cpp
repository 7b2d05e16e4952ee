#include "reflect/image_reference.hpp"

#include "base/error.hpp"
#include "ptx/parse.hpp"
#include "reflect/demangle.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

namespace gx::reflect {
namespace {

constexpr std::size_t reference_bytes = 24;

std::optional<ImageReference> reference_in(const ptx::Variable& variable) {
    if (variable.space != ptx::Space::constant || variable.size != reference_bytes) {
        return std::nullopt;
    }
    std::array<std::uint8_t, reference_bytes> bytes{};
    for (const ptx::Run& run : variable.data) {
        std::ranges::copy(run.bytes, bytes.begin() + static_cast<std::ptrdiff_t>(run.offset));
    }
    if (std::memcmp(&bytes[8], &image_reference_mark, sizeof image_reference_mark) != 0) {
        return std::nullopt;
    }
    return ImageReference{.symbol = std::string(variable.name),
                          .name = demangle(variable.name).name,
                          .is_surface = bytes[16] != 0,
                          .shape = ImageShape{bytes[17]},
                          .number = Number{bytes[18]},
                          .channels = bytes[19],
                          .is_normalized = bytes[20] != 0};
}

/// The functions whose instructions name each symbol.
using Mentions = std::unordered_map<std::string_view, std::vector<const ptx::Function*>>;

void note_mentions(const std::vector<ptx::Operand>& operands, const ptx::Function& function,
                   Mentions& mentions) {
    for (const ptx::Operand& operand : operands) {
        if (!operand.name.empty() && !operand.name.starts_with('%')) {
            mentions[operand.name].push_back(&function);
        }
        note_mentions(operand.parts, function, mentions);
    }
}

std::vector<std::string> kernels_that_reach(std::string_view symbol, Mentions& mentions) {
    std::vector<std::string> kernels;
    std::unordered_set<const ptx::Function*> seen;
    for (std::vector<std::string_view> waiting{symbol}; !waiting.empty();) {
        const std::string_view name = waiting.back();
        waiting.pop_back();
        for (const ptx::Function* function : mentions[name]) {
            if (!seen.insert(function).second) {
                continue;
            }
            waiting.push_back(function->name);
            if (function->is_entry) {
                kernels.emplace_back(function->name);
            }
        }
    }
    return kernels;
}

} // namespace

std::vector<ImageReference> find_image_references(const ptx::Module& outline,
                                                  std::string_view ptx) {
    std::vector<ImageReference> references;
    for (const ptx::Variable& variable : outline.variables) {
        if (std::optional<ImageReference> reference = reference_in(variable)) {
            references.push_back(std::move(*reference));
        }
    }
    // A newer NVRTC may write instructions that gx cannot read. Only the check at launch is lost.
    ptx::Module module;
    if (references.empty() || !attempt([&] { module = ptx::parse(ptx); })) {
        return references;
    }
    Mentions mentions;
    for (const ptx::Function& function : module.functions) {
        for (const ptx::Statement& statement : function.body) {
            if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
                note_mentions(instruction->operands, function, mentions);
            }
        }
    }
    for (ImageReference& reference : references) {
        reference.kernels = kernels_that_reach(reference.symbol, mentions);
    }
    return references;
}

void merge(std::vector<ImageReference>& whole, std::vector<ImageReference> part) {
    for (ImageReference& added : part) {
        const auto known = std::ranges::find(whole, added.symbol, &ImageReference::symbol);
        if (known == whole.end()) {
            whole.push_back(std::move(added));
        } else {
            known->kernels.insert(known->kernels.end(), added.kernels.begin(), added.kernels.end());
        }
    }
}

} // namespace gx::reflect
