// Prints a device's answers. On a machine with an H100, from the repository's root:
//
//     GX_DEVICE=cuda build/bin/record_answers > tests/differential/h100.txt
//
// With --full it prints values in place of hashes, to compare two devices sample by sample.

#include "differential/differential.hpp"

#include <iostream>

int main(int count, char** arguments) {
    using namespace gx::testing_cpu;
    const bool in_full = count > 1 && std::string_view(arguments[1]) == "--full";
    try {
        Device device(chosen_api());
        for (const auto run : {run_instructions, run_images}) {
            for (const Outcome& outcome : run(device)) {
                std::cout << to_answer(outcome, in_full) << '\n';
            }
        }
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
