#include "support.hpp"

namespace gx::test {
namespace {

/// The message with which gx passes on that error of the driver's.
std::string message_for(StandIn& driver, int error) {
    const Stream stream = Context("cuda:0").create_stream();
    driver.failure = static_cast<CUresult>(error);
    driver.calls_until_failure = 1;
    EXPECT_EQ(gx_stream_synchronize(stream.handle()), GX_ERROR_FAULT) << error;
    EXPECT_EQ(gx_last_driver_error(), error);
    return gx_last_error();
}

TEST(LastingErrors, SayThatTheProcessMustRestart) {
    with_stand_in([](StandIn& driver) {
        for (const int error : {700, 710, 714, 715, 716, 717, 718, 719, 721}) {
            EXPECT_THAT(message_for(driver, error),
                        AllOf(HasSubstr("kernel fault"), HasSubstr("must restart")));
        }
        for (const int error : {214, 226, 810, 911}) {
            EXPECT_THAT(message_for(driver, error),
                        AllOf(HasSubstr("failure of the device"), HasSubstr("must restart"),
                              testing::Not(HasSubstr("source line"))));
        }
        EXPECT_THAT(message_for(driver, CUDA_ERROR_LAUNCH_TIMEOUT),
                    AllOf(HasSubstr("display's watchdog"), HasSubstr("must restart")));
    });
}

} // namespace
} // namespace gx::test
