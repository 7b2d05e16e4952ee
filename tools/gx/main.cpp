#include "command.hpp"

#include <iostream>

#ifdef _WIN32

#include "gx/gx.hpp"

#include <windows.h>

int wmain(int count, wchar_t** values) {
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) {
        arguments.push_back(gx::detail::utf8(values[i]));
    }
    // The console outlives this process, so it gets its code page back.
    const UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    const int status = gx::command::run(arguments, std::cout, std::cerr);
    SetConsoleOutputCP(code_page);
    return status;
}

#else

int main(int count, char** values) {
    return gx::command::run({values + 1, values + count}, std::cout, std::cerr);
}

#endif
