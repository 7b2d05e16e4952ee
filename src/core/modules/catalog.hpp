#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "gx/gx.h"

#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <unordered_map>

namespace gx::core {

/// A module's signatures, and the read-only view of them that the C ABI hands out.
class Catalog {
public:
    explicit Catalog(reflect::Signatures signatures,
                     std::vector<compiler::SymbolFinder> finders = {});

    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;

    const reflect::Signatures& signatures() const noexcept { return signatures_; }
    std::span<const gx_signature* const> views() const noexcept { return kernel_list_; }

    /// Without the texture and surface references.
    std::span<const gx_variable* const> variables() const noexcept { return variable_list_; }

    /// As reflect::find_kernel, but the compiler is asked what another spelling means.
    const reflect::Signature& find_kernel(const std::string& name) const;

    /// `signature` must be one of this catalog's.
    const gx_signature* view_of(const reflect::Signature& signature) const noexcept {
        return kernel_list_[&signature - signatures_.kernels.data()];
    }

private:
    const reflect::Signature* find_in_index(const std::string& name) const;
    const reflect::Signature* find_by_meaning(const std::string& name) const;
    const gx_member* add_members(const std::vector<reflect::Member>& members);
    void add_variables();
    const gx_part* add_parts(const std::vector<reflect::Member>& parts);
    const gx_enumerator* add_enumerators(const std::vector<reflect::Enumerator>& all);

    reflect::Signatures signatures_;
    std::vector<compiler::SymbolFinder> finders_;
    std::unordered_map<std::string, std::vector<const reflect::Signature*>> index_;
    mutable std::mutex meanings_mutex_;
    mutable std::map<std::string, const reflect::Signature*> meanings_;
    std::map<const reflect::Type*, gx_layout> layouts_;
    std::deque<std::vector<gx_member>> members_;
    std::deque<std::vector<gx_part>> parts_;
    std::deque<std::vector<gx_enumerator>> enumerators_;
    std::deque<std::string> texts_;
    std::deque<gx_signature> kernels_;
    std::vector<const gx_signature*> kernel_list_;
    std::deque<gx_variable> variables_;
    std::vector<const gx_variable*> variable_list_;
};

} // namespace gx::core
