#include "classes.h"

int Level<1>::first(int n) const { return value + n; }
Triple Level<1>::triple(long n) const { return {n, value, n}; }
int Level<1>::forward(int n) const { return opaque(value + n); }

extern "C" {
First *cpp_depth_1(int n) { return new Level<1>(n); }
First *cpp_depth_8(int n) { return new Level<8>(n); }
First *cpp_joined_2(int n) { return new Joined<2>(n); }
First *cpp_joined_8(int n) { return new Joined<8>(n); }
}
