// The calling conventions of 32-bit Windows. See `signatures/conventions.rs`.
#include "signature_values.h"

BEGIN_UNNAMED_CLASSES
namespace signatures {

using Tally = Pair<int32_t, int32_t>;
using Odd = Pair<Array<uint8_t, 3>, int8_t>;

// Moves if a caller and a callee disagree about who pops the arguments.
extern "C" __attribute__((noinline)) uintptr_t signatures_stack_position() {
    __asm__ volatile("" ::: "memory");
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

// An interface in one convention, whose `other` is in a second one.
#define INTERFACE(Name, USUAL, OTHER)                    \
    struct Name {                                        \
        virtual ~Name() {}                               \
        virtual int32_t USUAL number(int32_t, int8_t) = 0; \
        virtual Tally USUAL tally(Tally, double) = 0;    \
        virtual Tally OTHER other(int32_t) = 0;          \
    };

#define CONVENTION(name, USUAL, OTHER)                                                        \
    namespace name##_calls {                                                                  \
    INTERFACE(First, USUAL, OTHER)                                                            \
    INTERFACE(Second, USUAL, OTHER)                                                           \
    struct Both : First, Second {                                                             \
        int32_t USUAL number(int32_t a, int8_t b) override { return base + a * b; }           \
        Tally USUAL tally(Tally t, double d) override { return {base + t.second, int32_t(d)}; } \
        Tally OTHER other(int32_t a) override { return {a, base}; }                           \
        int32_t base = 100;                                                                   \
    };                                                                                        \
    extern "C" First* signatures_##name##_first() { return new Both; }                        \
    extern "C" Second* signatures_##name##_second() { return new Both; }                      \
    extern "C" int32_t signatures_##name##_drive_first(First* object, int32_t rounds) {       \
        return drive(object, rounds);                                                         \
    }                                                                                         \
    extern "C" int32_t signatures_##name##_drive_second(Second* object, int32_t rounds) {     \
        return drive(object, rounds);                                                         \
    }                                                                                         \
    }

// Deletes the object, and returns the number of rounds with right results and a steady stack.
template <class Interface> int32_t drive(Interface* object, int32_t rounds) {
    int32_t good = 0;
    uintptr_t start = 0;
    for (volatile int32_t round = 0; round < rounds; round = round + 1) {
        int32_t number = object->number(7, -2);
        Tally tally = object->tally({1, 2}, 3.5), other = object->other(4);
        uintptr_t position = signatures_stack_position();
        if (!start) start = position;
        good += position == start && number == 86 && tally.first == 102 && tally.second == 3 &&
                other.first == 4 && other.second == 100;
    }
    delete object;
    return good;
}

CONVENTION(thiscall, THISCALL, STDCALL)
CONVENTION(stdcall, STDCALL, CDECL)
CONVENTION(cdecl, CDECL, THISCALL)

struct Counter {
    Tally STDCALL with_stdcall(int32_t a) SYMBOL(signatures_with_stdcall);
    Tally CDECL with_cdecl(int32_t a) SYMBOL(signatures_with_cdecl);
    static Tally STDCALL small(int32_t a) SYMBOL(signatures_small);
    static Odd STDCALL odd(int8_t a) SYMBOL(signatures_odd);
    int32_t base;
};

Tally Counter::with_stdcall(int32_t a) { return {base, a}; }
Tally Counter::with_cdecl(int32_t a) { return {a, base}; }
Tally Counter::small(int32_t a) { return {a, -a}; }
Odd Counter::odd(int8_t a) { return {{{1, 2, 3}}, a}; }

}  // namespace signatures
END_UNNAMED_CLASSES
