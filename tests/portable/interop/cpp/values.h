// The classes that cross by value in values/*.rs.
#pragma once
#include "journal.h"
#include <cstdint>

namespace values {

// Small and trivially copied, so 64-bit MSVC passes it in a register.
struct Token { void* p; ~Token(); };

// Knows its address, so a move shows.
struct Anchor {
    explicit Anchor(int id);
    Anchor(const Anchor&) = delete;
    ~Anchor();
    Anchor* me;
    int id;
};

struct Error { int code; };

}  // namespace values
