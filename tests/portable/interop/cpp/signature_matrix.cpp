// One method per type in each class, all with the same parameter list. See `signatures/matrix.rs`.
#include "signature_values.h"

#define TYPES(X)                                                                                \
    X(one_byte, Array<uint8_t, 1>)                                                              \
    X(two_bytes, Pair<int8_t, uint8_t>)                                                         \
    X(three_bytes, Array<uint8_t, 3>)                                                           \
    X(four_bytes, Pair<int16_t, uint16_t>)                                                      \
    X(four_bytes_with_an_odd_array, Pair<Array<uint8_t, 3>, int8_t>)                            \
    X(eight_bytes, Slot)                                                                        \
    X(twelve_bytes, Array<int32_t, 3>)                                                          \
    X(sixteen_bytes, Pair<int64_t, uint64_t>)                                                   \
    X(twenty_four_bytes, Array<int64_t, 3>)                                                     \
    X(sixty_four_bytes, Matrix)                                                                 \
    X(one_float, Array<float, 1>)                                                               \
    X(three_floats, Array<float, 3>)                                                            \
    X(one_double, Array<double, 1>)                                                             \
    X(two_doubles, Pair<double, double>)                                                        \
    X(four_doubles, Array<double, 4>)                                                           \
    X(float_and_integer, Pair<float, int32_t>)                                                  \
    X(byte_and_double, Pair<int8_t, double>)                                                    \
    X(nested, Pair<Pair<float, float>, Pair<bool, Colour>>)                                     \
    X(packed, Packed)                                                                           \
    X(aligned_to_8, Aligned8<int32_t>)                                                          \
    X(aligned_to_16, Aligned16<int32_t>)                                                        \
    X(aligned_to_32, Aligned32<double>)                                                         \
    X(aligned_floats, Aligned16<Array<float, 4>>)                                               \
    X(aligned_field, Pair<Aligned8<int32_t>, int32_t>)                                          \
    X(aligned_elements, Array<Aligned16<int64_t>, 1>)                                           \
    X(mixed_union, Either<double, int32_t>)                                                     \
    X(float_union, Either<Array<float, 2>, float>)                                              \
    X(transparent_float, float)                                                                 \
    X(transparent_struct, Slot)                                                                 \
    X(plain_enum, Colour)                                                                       \
    X(byte_enum, Step)                                                                          \
    X(wide_enum, Wide)                                                                          \
    X(boolean, bool)                                                                            \
    X(long_integer, int64_t)                                                                    \
    X(double_float, double)                                                                     \
    X(empty, Empty)

#define PARAMETERS(T)                                                                           \
    T first, int32_t a, int64_t b, double x, double y, double z, T second, T third, int8_t c,   \
        float w, T fourth, uint16_t d
#define ARGUMENTS(of)                                                                           \
    of first, of a, of b, of x, of y, of z, of second, of third, of c, of w, of fourth, of d

BEGIN_UNNAMED_CLASSES
namespace signatures {

#define ALIAS(name, ...) using name##_t = __VA_ARGS__;
TYPES(ALIAS)

template <class T> struct Frame {
    int64_t b;
    double x, y, z;
    float w;
    int32_t a;
    uint16_t d;
    int8_t c;
    T first, second, third, fourth, result;
};

// Stores the arguments in the frame, and returns its result.
template <class T> T receive(void* address, PARAMETERS(const T&)) {
    auto& frame = *static_cast<Frame<T>*>(address);
    frame = {b, x, y, z, w, a, d, c, first, second, third, fourth, frame.result};
    return frame.result;
}

#define METHOD(name) name##_t name(PARAMETERS(name##_t))
#define DEFINE(Class, name, frame)                                                              \
    name##_t Class::name(PARAMETERS(name##_t)) {                                                \
        return receive<name##_t>(frame, ARGUMENTS());                                           \
    }

#define VIRTUAL(name, ...) virtual METHOD(name);
#define PURE(name, ...) virtual METHOD(name) = 0;
#define OVERRIDE(name, ...) METHOD(name) override;
#define MEMBER(name, ...) METHOD(name) SYMBOL(member_##name);
#define STATIC(name, ...) static METHOD(name) SYMBOL(static_##name);

struct Probe {
    TYPES(VIRTUAL)
    void* frame;
};
struct Twin {
    TYPES(PURE)
};
// Both bases introduce each method, so both ABIs need thunks.
struct Both : Probe, Twin {
    TYPES(OVERRIDE)
    void* own_frame;
};
struct Members {
    TYPES(MEMBER)
    void* frame;
};
struct Statics {
    TYPES(STATIC)
};

static thread_local void* static_frame;

// Takes the arguments from the frame, and stores the result there.
#define CALLER(name, Class)                                                                     \
    extern "C" void call_##Class##_##name(Class* object, Frame<name##_t>* frame) {              \
        frame->result = object->name(ARGUMENTS(frame->));                                       \
    }
#define DEFINITIONS(name, ...)                                                                  \
    DEFINE(Probe, name, frame)                                                                  \
    DEFINE(Both, name, own_frame)                                                               \
    DEFINE(Members, name, frame)                                                                \
    DEFINE(Statics, name, static_frame)                                                         \
    CALLER(name, Probe)                                                                         \
    CALLER(name, Twin)
TYPES(DEFINITIONS)

extern "C" void signatures_set_static_frame(void* frame) { static_frame = frame; }

// Makes MSVC targets emit the table, which they do only beside a constructor.
Probe* new_probe() { return new Probe(); }

// Returns this thread's `Both` as each of its bases.
extern "C" void signatures_both(void* frame, Probe** probe, Twin** twin) {
    static thread_local Both both;
    both.own_frame = frame;
    *probe = &both;
    *twin = &both;
}

}  // namespace signatures
END_UNNAMED_CLASSES
