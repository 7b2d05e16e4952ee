#pragma once

#include "gx/gx.h"
#include "reflect/signature.hpp"

#include <deque>
#include <map>
#include <span>

namespace gx::core {

/// A module's signatures, and the read-only view of them that the C ABI hands out.
class Catalog {
public:
    explicit Catalog(reflect::Signatures signatures);

    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;

    const reflect::Signatures& signatures() const noexcept { return signatures_; }
    std::span<const gx_signature* const> views() const noexcept { return kernel_list_; }

    /// `signature` must be one of this catalog's.
    const gx_signature* view_of(const reflect::Signature& signature) const noexcept {
        return kernel_list_[&signature - signatures_.kernels.data()];
    }

private:
    const gx_member* add_members(const std::vector<reflect::Member>& members);

    reflect::Signatures signatures_;
    std::map<const reflect::Type*, gx_layout> layouts_;
    std::deque<std::vector<gx_member>> members_;
    std::deque<std::string> texts_;
    std::deque<gx_signature> kernels_;
    std::vector<const gx_signature*> kernel_list_;
};

} // namespace gx::core
