// cxx cannot derive from a C++ class, so this one forwards to a Rust object that it owns.
#include "vtable-peers/src/with_cxx.rs.h"

namespace {

struct Wrapper : bench::First {
    explicit Wrapper(int n) : level(bench::new_level(n)) {}
    int first(int n) const override { return level->first(n); }
    bench::Triple triple(long n) const override { return {n, level->first(0), n}; }
    int forward(int n) const override { return level->first(n); }
    rust::Box<bench::CxxLevel> level;
};

} // namespace

extern "C" bench::First *cxx_depth_1(int n) { return new Wrapper(n); }
