// What every language and crate in the benchmark implements or calls.
#pragma once

// Classes in one namespace, as most are, have names that start alike, which is the harder case for
// a cast that compares names.
namespace bench {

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

} // namespace bench
