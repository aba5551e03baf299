// The types that cross by value. `signatures/values.rs` mirrors them.
#pragma once
#include "members.h"
#include <stdint.h>

// These interfaces are made by templates and macros, so their Rust mirrors have no C++ names, and
// clang's vptr sanitizer would refuse a call on one.
#ifdef __clang__
#define BEGIN_UNNAMED_CLASSES \
    _Pragma("clang attribute push(__attribute__((no_sanitize(\"vptr\"))), apply_to = function)")
#define END_UNNAMED_CLASSES _Pragma("clang attribute pop")
#else
#define BEGIN_UNNAMED_CLASSES
#define END_UNNAMED_CLASSES
#endif

namespace signatures {

template <class T, int N> struct Array { T items[N]; };
template <class A, class B> struct Pair { A first; B second; };
template <class T> struct alignas(8) Aligned8 { T value; };
template <class T> struct alignas(16) Aligned16 { T value; };
template <class T> struct alignas(32) Aligned32 { T value; };
#pragma pack(push, 1)
struct Packed { uint8_t tag; uint32_t value; };
#pragma pack(pop)
template <class A, class B> union Either { A first; B second; };
struct Empty {};
enum Colour { red, green, blue = 70000 };
enum class Step : int8_t { back = -1, stay, forward };
enum class Wide : uint64_t { low = 1, high = 1ull << 40 };

using Slot = Array<uint64_t, 1>;
using Matrix = Array<float, 16>;

}  // namespace signatures
