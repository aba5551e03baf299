// What the generated C++ uses. Addresses cross as numbers.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <typeinfo>

using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using f32 = float;
using f64 = double;

// The twins of values.rs.
struct Odd { uint8_t bytes[3]; };
struct Small { i32 number; };
struct Floats { f32 numbers[3]; };
struct Large { i64 numbers[3]; };
struct alignas(16) Aligned { i32 numbers[4]; };

// Gives a method the symbol that a C function of this name would have.
#if defined _WIN32 && !defined _WIN64
#define SYMBOL(name) __asm__("_" name)
#else
#define SYMBOL(name) __asm__(name)
#endif

using Driver = size_t (*)(size_t self, size_t operation);

// Defined in the harness's hooks.rs.
extern "C" {
size_t allocate(size_t size, size_t align) noexcept;
void deallocate(size_t object, size_t size) noexcept;
void constructing(size_t id, size_t self) noexcept;
void destroying(size_t id, size_t self) noexcept;
void running(size_t id, size_t method, size_t self) noexcept;
size_t next_seed() noexcept;
size_t specimen(size_t id) noexcept;
size_t or_null(size_t address) noexcept;
void see_bytes(const void* bytes, size_t size) noexcept;
void fill_bytes(void* bytes, size_t size, size_t seed) noexcept;
}

template <class T>
void see(T value) noexcept {
    see_bytes(&value, sizeof value);
}

template <class T>
T make(size_t seed) noexcept {
    T value;
    fill_bytes(&value, sizeof value, seed);
    return value;
}

// The position of `type` in a list that ends in null.
size_t position_of(const std::type_info& type, const std::type_info* const* types);
