#include "classes.h"

namespace bench {

int Level<1>::first(int n) const { return value + n; }
Triple Level<1>::triple(long n) const { return {n, value, n}; }
int Level<1>::forward(int n) const { return opaque(value + n); }

// Its constructor and destructor need code to clean up after an exception.
struct Busy : Level<1> {
    explicit Busy(int n) : Level<1>(n), value(opaque(n)) { opaque(value); }
    ~Busy() override { opaque(value); }
    int value;
};

// A base whose bodies both languages inherit.
struct Library : First {
    Library();
    int first(int n) const override;
    Triple triple(long n) const override;
    int forward(int n) const override;
    int value = 1;
};
Library::Library() {}
int Library::first(int n) const { return value + n; }
Triple Library::triple(long n) const { return {n, value, n}; }
int Library::forward(int n) const { return opaque(value + n); }

struct Heir : Library {};

struct Labelled : Tagged<char> {
    using Tagged<char>::Tagged;
};

struct Front {
    virtual void front() const {}
};

struct Aside : Front, Level<1>, virtual Second {
    explicit Aside(int n) : Level<1>(n) {}
    int second(int n) const override { return n; }
};

struct Uncopyable {};

struct Guarded : Joined<2>, private Uncopyable {
    using Joined<2>::Joined;
};

} // namespace bench

extern "C" {
First *cpp_sealed(int n) { return new Sealed(n); }
First *cpp_diamond(int n) { return new Diamond(n); }
First *cpp_twice(int n) { return static_cast<Level<2> *>(new Twice(n)); }
First *cpp_aside(int n) { return new Aside(n); }
First *cpp_right(int n) { return new Right(n); }
First *cpp_labelled(int n) { return new Labelled(n); }
First *cpp_guarded(int n) { return new Guarded(n); }
First *cpp_heir(int) { return new Heir; }
First *cpp_busy(int n) { return new Busy(n); }
First *cpp_depth_1(int n) { return new Level<1>(n); }
First *cpp_depth_8(int n) { return new Level<8>(n); }
First *cpp_joined_2(int n) { return new Joined<2>(n); }
First *cpp_joined_8(int n) { return new Joined<8>(n); }
}
