// The twin of src/classes.rs.
#pragma once

#include <cstddef>

struct Triple {
    long x, y, z;
};

struct First {
    virtual ~First() {}
    virtual int first(int n) const = 0;
    virtual Triple triple(long n) const = 0;
    virtual int forward(int n) const = 0;
};

struct Second {
    virtual ~Second() {}
    virtual int second(int n) const = 0;
};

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

// A function that neither compiler can see into, and that might throw.
extern "C" int opaque(int n);

using Factory = First *(int);
// Does its work `count` times, and returns a number that describes the last result.
using Loop = long(Factory *make, std::size_t count);
