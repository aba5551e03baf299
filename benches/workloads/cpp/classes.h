// The twin of src/classes.rs.
#pragma once

#include "interfaces.h"

#include <cstddef>

namespace bench {

template <int Depth> struct Level : Level<Depth - 1> {
    explicit Level(int n) : Level<Depth - 1>(n), value(n) {}
    int value;
};

template <> struct Level<1> : First {
    explicit Level(int n) : value(n) {}
    int first(int n) const override;
    Triple triple(long n) const override;
    int forward(int n) const override;
    int value;
};

template <int Depth> struct Joined : Level<Depth - 1>, Second {
    explicit Joined(int n) : Level<Depth - 1>(n), value(n) {}
    int second(int n) const override { return value - n; }
    int value;
};

struct Sealed final : Level<1> {
    using Level<1>::Level;
    int first(int n) const override { return value * n; }
};

struct Left : virtual Level<1> {
    explicit Left(int n) : Level<1>(n), value(n) {}
    int value;
};

struct Right : virtual Level<1> {
    explicit Right(int n) : Level<1>(n), value(n) {}
    int value;
};

struct Diamond : Left, Right, virtual Second {
    explicit Diamond(int n) : Level<1>(n), Left(n), Right(n), value(n) {}
    int first(int n) const override { return value + n; }
    int second(int n) const override { return value - n; }
    int value;
};

// Has two of `Level<1>`.
struct Twice : Joined<2>, Level<2> {
    explicit Twice(int n) : Joined<2>(n), Level<2>(n) {}
};

template <class Tag> struct Tagged : Level<1> {
    using Level<1>::Level;
};

} // namespace bench

using namespace bench;

// A function that neither compiler can see into, and that might throw.
extern "C" int opaque(int n);

using Factory = First *(int);
// Does its work `count` times, and returns a number that describes the last result.
using Loop = long(Factory *make, std::size_t count);
