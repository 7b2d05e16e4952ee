#include "base/arithmetic.hpp"
#include "cpu/builtins/call.hpp"
#include "cpu/machine/grid.hpp"

#include <algorithm>
#include <cstdio>

namespace gx::cpu {
namespace {

/// Formats one call of printf. Each conversion is rebuilt from checked parts before the host's
/// snprintf sees it.
class Formatter {
public:
    explicit Formatter(BuiltinCall& call)
        : call_(call), format_(call.read_string(call.argument(0))), arguments_(call.argument(1)) {}

    std::string run() {
        while (position_ < format_.size()) {
            if (format_[position_] == '%') {
                convert();
            } else {
                text_ += format_[position_++];
            }
        }
        return text_;
    }

    u32 arguments_used() const { return arguments_used_; }

private:
    template <class T>
    T next_argument() {
        const u64 offset = align_up(offset_, sizeof(T));
        offset_ = offset + sizeof(T);
        ++arguments_used_;
        return call_.read<T>(arguments_ + offset);
    }

    std::string take_any_of(std::string_view characters) {
        const std::size_t start = position_;
        position_ = std::min(format_.find_first_not_of(characters, start), format_.size());
        return format_.substr(start, position_ - start);
    }

    bool accept(char character) {
        const bool found = format_[position_] == character;
        position_ += found ? 1 : 0;
        return found;
    }

    int take_count() {
        constexpr int most = 1 << 16;
        if (accept('*')) {
            return std::clamp(next_argument<s32>(), -most, most);
        }
        int count = 0;
        for (const char digit : take_any_of("0123456789")) {
            count = std::min(count * 10 + (digit - '0'), most);
        }
        return count;
    }

    void convert() {
        const std::size_t start = position_++;
        flags_ = take_any_of("-+ #0");
        width_ = take_count();
        precision_ = accept('.') ? take_count() : -1;
        const std::string length = take_any_of("hlLjzt");
        const char conversion = format_[position_];
        position_ += conversion != '\0' ? 1 : 0;
        const auto is_any_of = [&](std::string_view set) {
            return set.find(conversion) != set.npos;
        };
        if (is_any_of("diouxX")) {
            append_integer(length, conversion);
        } else if (is_any_of("eEfFgGaA")) {
            append(std::string(1, conversion), next_argument<double>());
        } else if (is_any_of("csp")) {
            append_padded(text_for(conversion));
        } else {
            text_ += conversion == '%' ? "%" : format_.substr(start, position_ - start);
        }
    }

    void append_integer(const std::string& length, char conversion) {
        if (length.empty() || length == "h" || length == "hh") {
            append(length + conversion, next_argument<s32>());
        } else if (length == "l" && sizeof(long) == 4) {
            append(length + conversion, next_argument<long>());
        } else {
            append(std::string("ll") + conversion, next_argument<long long>());
        }
    }

    std::string text_for(char conversion) {
        if (conversion == 'c') {
            return {static_cast<char>(next_argument<s32>())};
        }
        const auto address = next_argument<u64>();
        if (conversion == 'p') {
            return address == 0 ? "(nil)" : concat(Hex{address});
        }
        return address == 0 ? "(null)" : call_.read_string(address, static_cast<u64>(precision_));
    }

    void append_padded(const std::string& part) {
        const auto width = static_cast<std::size_t>(std::abs(width_));
        const std::string padding(width - std::min(width, part.size()), ' ');
        const bool to_left = width_ < 0 || flags_.find('-') != std::string::npos;
        text_ += to_left ? part + padding : padding + part;
    }

    template <class T>
    void append(const std::string& conversion, T value) {
        constexpr std::size_t longest_number = 400;
        const std::string specification = "%" + flags_ + "*.*" + conversion;
        std::string part(longest_number + std::abs(width_) + std::abs(precision_), '\0');
        std::snprintf(part.data(), part.size(), specification.c_str(), width_, precision_, value);
        text_ += part.c_str();
    }

    BuiltinCall& call_;
    const std::string format_;
    const u64 arguments_;
    std::size_t position_ = 0;
    u64 offset_ = 0;
    u32 arguments_used_ = 0;
    std::string flags_;
    int width_ = 0;
    int precision_ = -1;
    std::string text_;
};

} // namespace

u64 print_formatted(BuiltinCall& call) {
    if (call.argument(0) == 0) {
        return ~u64{0};
    }
    Formatter formatter(call);
    const std::string text = formatter.run();
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    call.block().grid().count_line();
    return formatter.arguments_used();
}

} // namespace gx::cpu
