// Stands in for the harness in a program that only prints how the compiler lays out a family.
#include <stdio.h>

#include <new>

#include "driver.h"

static size_t top;

template <class T>
void print_layout() {
    alignas(T) static char room[sizeof(T)];
    top = (size_t)room;
    printf("size %zu\n", sizeof(T));
    new (room) T;
}

extern "C" {
void constructing(size_t id, size_t self) noexcept { printf("C%zu at %zu\n", id, self - top); }
void destroying(size_t, size_t) noexcept {}
void running(size_t, size_t, size_t) noexcept {}
size_t next_seed() noexcept { return 0; }
size_t specimen(size_t) noexcept { return 0; }
size_t or_null(size_t) noexcept { return 0; }
void see_bytes(const void*, size_t) noexcept {}
void fill_bytes(void*, size_t, size_t) noexcept {}
}
