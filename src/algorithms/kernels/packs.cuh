#pragma once

#include "tiles.hpp"

namespace gx {

using tiles::Size;

template <unsigned bytes>
struct WordOf;
template <>
struct WordOf<1> {
    using Type = unsigned char;
};
template <>
struct WordOf<2> {
    using Type = unsigned short;
};
template <>
struct WordOf<4> {
    using Type = unsigned;
};
template <>
struct WordOf<8> {
    using Type = uint2;
};
template <>
struct WordOf<16> {
    using Type = uint4;
};

/// Neighbouring elements, which move in the widest words that their size allows.
template <class T, unsigned length>
struct Pack {
    static constexpr unsigned bytes = sizeof(T) * length;
    static constexpr unsigned word_bytes = bytes % 16 == 0 ? 16 : bytes & (0 - bytes);

    struct Words {
        typename WordOf<word_bytes>::Type words[bytes / word_bytes];
    };

    T items[length];

    __device__ static bool is_aligned(const T* first) {
        return reinterpret_cast<Size>(first) % word_bytes == 0;
    }

    __device__ static Pack load_aligned(const T* first) {
        const Words words = *reinterpret_cast<const Words*>(first);
        Pack pack;
        memcpy(&pack, &words, bytes);
        return pack;
    }

    __device__ static Pack load_unaligned(const T* first) {
        Pack pack;
        for (unsigned item = 0; item < length; ++item) {
            pack.items[item] = first[item];
        }
        return pack;
    }

    __device__ void store_aligned(T* first) const {
        Words words;
        memcpy(&words, this, bytes);
        *reinterpret_cast<Words*>(first) = words;
    }
};

/// Loads `count` packs that lie `stride` elements apart, with all the loads in flight at once.
template <class T, unsigned length, unsigned count>
__device__ void load_packs(Pack<T, length> (&packs)[count], const T* first, unsigned stride) {
    if (Pack<T, length>::is_aligned(first)) {
        for (unsigned index = 0; index < count; ++index) {
            packs[index] = Pack<T, length>::load_aligned(first + index * stride);
        }
    } else {
        for (unsigned index = 0; index < count; ++index) {
            packs[index] = Pack<T, length>::load_unaligned(first + index * stride);
        }
    }
}

struct Plus {
    template <class T>
    __device__ T operator()(const T& a, const T& b) const {
        return a + b;
    }
};

} // namespace gx
