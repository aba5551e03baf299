// Parameters that the callee must use, not merely store. See `signatures/kinds.rs`.
#include "signature_values.h"

BEGIN_UNNAMED_CLASSES
namespace signatures {

using Halves = Pair<Aligned16<Array<double, 2>>, Aligned16<Array<double, 2>>>;
using Visitor = int32_t (*)(const int32_t&);

#define KINDS(X)                                                                            \
    X(int64_t, widen, (int8_t a, uint8_t b, int16_t c, uint16_t d, bool e, Step f),         \
      (a, b, c, d, e, f), int64_t(a) + b + c + d + e + int(f))                              \
    X(int8_t, low_signed, (int32_t value), (value), int8_t(value))                          \
    X(uint16_t, low_unsigned, (int32_t value), (value), uint16_t(value))                    \
    X(bool, is_odd, (int32_t value), (value), value & 1)                                    \
    X(float, halve, (float value), (value), value / 2)                                      \
    X(const int32_t&, own, (), (), *stored())                                               \
    X(const int32_t*, either, (const int32_t* first, const int32_t* second), (first, second), \
      first ? first : second)                                                               \
    X(int32_t, exchange, (int32_t & place, int32_t value), (place, value), swap(place, value)) \
    X(int32_t, visit, (Visitor visitor), (visitor), visitor ? visitor(*stored()) : -1)      \
    X(Visitor, same, (Visitor visitor), (visitor), visitor)                                 \
    X(Empty, set, (int32_t value), (value), (swap(*stored(), value), Empty{}))              \
    X(int32_t, tagged, (Empty tag, int32_t value), (tag, value), (void(tag), value + 1))    \
    X(double, ends, (Halves a, Halves b), (a, b), a.first.value.items[0] - b.second.value.items[1])

static int32_t swap(int32_t& place, int32_t value) {
    int32_t old = place;
    place = value;
    return old;
}

#define PURE(Result, name, parameters, ...) virtual Result name parameters = 0;
#define COMPUTE(Result, name, parameters, arguments, ...) \
    Result name parameters override { return __VA_ARGS__; }
#define FORWARD(Result, name, parameters, arguments, ...) \
    Result name parameters override { return target->name arguments; }

struct Kinds {
    KINDS(PURE)
};
struct KindsTwin {
    KINDS(PURE)
};

struct Computer : Kinds, KindsTwin {
    KINDS(COMPUTE)
    int32_t* stored() { return &value_; }
    int32_t value_ = 7;
};

// Makes each call that it receives again, from C++.
struct Relay : Kinds {
    KINDS(FORWARD)
    Kinds* target;
};

// The two bases have the same slots, so Rust can take either for a `Kinds`.
extern "C" void signatures_with_computer(void (*visit)(void* first, void* second)) {
    Computer computer;
    visit(static_cast<Kinds*>(&computer), static_cast<KindsTwin*>(&computer));
}

extern "C" void signatures_with_relay(Kinds* target, void (*visit)(Kinds*)) {
    Relay relay;
    relay.target = target;
    visit(&relay);
}

}  // namespace signatures
END_UNNAMED_CLASSES
