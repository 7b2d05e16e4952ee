#pragma once

#include "support.hpp"

#include <map>

namespace gx::test {

/// Every parameter of the C ABI is an integer or a pointer.
using Word = std::uint64_t;

/// Live objects of every kind, and arguments with which one function of the C ABI succeeds.
class ValidArguments {
public:
    ValidArguments(const char* device, std::string function, bool has_opengl);
    ~ValidArguments();

    ValidArguments(const ValidArguments&) = delete;
    ValidArguments& operator=(const ValidArguments&) = delete;

    /// Throws if a new function needs a value that is not listed yet.
    Word value(const std::string& type, const std::string& name);

    /// A handle of that kind that was released, and whose slot may be in use again.
    Word stale(const std::string& type) const { return stale_.at(type); }

    const char* device() const { return gpu_.info().id; }

    /// A live handle of each kind.
    const std::map<std::string, Word>& handles() const { return handles_; }

    /// Waits until gx has done with the arguments of a function that calls back.
    static void await_callbacks();

private:
    void add_handles();
    void add_data();
    void add_structs();
    void add_algorithms();
    void add_libraries();
    void add_mirror_of_a_struct();
    void prepare_state();
    void* export_nothing() const;

    template <class Handle, class Make, class... Arguments>
    Handle add_handle(const std::string& type, Make make, Arguments... arguments);

    /// Keeps a copy, and gives its address.
    template <class T>
    Word keep(T object);

    template <class Handle>
    Handle handle(const std::string& type) const {
        return reinterpret_cast<Handle>(handles_.at(type));
    }

    std::string function_;
    bool has_opengl_;
    std::vector<std::shared_ptr<void>> kept_;
    Context gpu_;
    Buffer<int> cells_;
    std::map<std::string, Word> handles_;
    std::map<std::string, Word> stale_;

    /// By "function name", "type name" or "type", in that order of preference.
    std::map<std::string, Word> values_;
};

} // namespace gx::test
