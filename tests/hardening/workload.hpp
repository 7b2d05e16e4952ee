#pragma once

#include "support.hpp"

namespace gx::test {

/// Threads that allocate, copy, launch, record and release at random, on objects that they share.
/// Any of them may free a buffer or release a handle while another is using it.
class Workload {
public:
    Workload(const char* device, unsigned threads);
    ~Workload();

    /// Does that many operations in all, and waits for them. Expects each to be right or to be
    /// refused for what another thread did. Then releases what the threads share.
    void run(std::uint64_t operations);

    const Context& context() const;

private:
    struct Commons;
    class Worker;

    std::unique_ptr<Commons> commons_;
    std::vector<std::unique_ptr<Worker>> workers_;
};

} // namespace gx::test
