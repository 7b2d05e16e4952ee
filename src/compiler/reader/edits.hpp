#pragma once

#include "compiler/reader/code.hpp"

#include <map>

namespace gx::compiler {

/// Changes to a unit's tokens. At first, all of them are kept.
class Edits {
public:
    explicit Edits(const Code& code) : code_(&code), is_kept_(code.size(), true) {}

    bool is_kept(std::size_t place) const { return place < is_kept_.size() && is_kept_[place]; }

    void keep(TokenRange range) { mark(range, true); }
    void drop(TokenRange range) { mark(range, false); }

    /// Inserted text stays, whether or not its token does.
    void insert_before(std::size_t place, std::string_view text);
    void insert_after(std::size_t place, std::string_view text);

    void replace(TokenRange range, std::string_view text) {
        drop(range);
        insert_before(range.first, text);
    }

    /// Has messages name `file`, from that token on. Real files and lines are then lost.
    void label_before(std::size_t place, std::string_view file);
    void label_after(std::size_t place, std::string_view file);

    /// The edited text. What is dropped becomes spaces, and what is kept stays at its line and
    /// column. A macro's call stays as written, unless only a part of what it gives is kept.
    std::string apply() const;

private:
    class Writer;

    void mark(TokenRange range, bool is_kept);

    const Code* code_;
    std::vector<bool> is_kept_;
    std::map<std::size_t, std::string> before_;
    std::map<std::size_t, std::string> after_;
    bool has_labels_ = false;
};

} // namespace gx::compiler
