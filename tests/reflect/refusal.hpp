#pragma once

#include "base/error.hpp"

#include <gmock/gmock.h>

namespace gx {

/// The message of the Failure that `action` must throw with `status`.
template <class Action>
std::string refusal(Status status, Action action) {
    try {
        action();
    } catch (const Failure& failure) {
        EXPECT_EQ(failure.status(), status) << failure.what();
        EXPECT_TRUE(is_valid_utf8(failure.what()));
        return failure.what();
    }
    ADD_FAILURE() << "Nothing was refused.";
    return "";
}

} // namespace gx
