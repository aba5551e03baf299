// The twin of src/loops.rs.
#include "classes.h"

#include <memory>

namespace {

using Owned = std::unique_ptr<First>;

// Volatile accesses keep the work inside the loop.
template <class Input, class Work> auto repeat(Input input, std::size_t count, Work work) {
    volatile Input source = input;
    volatile decltype(work(input)) result;
    do {
        result = work(source);
    } while (--count);
    return result;
}

template <class Work> long call(Factory *make, std::size_t count, Work work) {
    return repeat(Owned(make(1)).get(), count, work);
}

template <class Target> long cast(Factory *make, std::size_t count) {
    Owned object(make(1));
    void *found = repeat(object.get(), count, [](First *from) {
        // Rust casts a reference, so it has no null to check for either.
        if (!from) __builtin_unreachable();
        return dynamic_cast<Target *>(from);
    });
    return found ? static_cast<char *>(found) - reinterpret_cast<char *>(object.get()) : -1;
}

} // namespace

#define LOOP(name) extern "C" long name(Factory *make, std::size_t count)

LOOP(cpp_nothing) {
    return repeat(make, count, [](Factory *input) { return input; }) == make;
}

LOOP(cpp_first) {
    return call(make, count, [](First *object) { return object->first(7); });
}

LOOP(cpp_triple) {
    return call(make, count, [](First *object) { return object->triple(7).y; });
}

LOOP(cpp_forward) {
    return call(make, count, [](First *object) { return object->forward(7); });
}

LOOP(cpp_second) {
    Owned object(make(1));
    return repeat(dynamic_cast<Second *>(object.get()), count,
                  [](Second *second) { return second->second(7); });
}

LOOP(cpp_delete) {
    return repeat(make, count, [](Factory *make) {
        First *object = make(1);
        // An `Owned` in Rust is never null.
        if (!object) __builtin_unreachable();
        delete object;
        return 0;
    });
}

LOOP(cpp_to_level_1) { return cast<Level<1>>(make, count); }
LOOP(cpp_to_level_4) { return cast<Level<4>>(make, count); }
LOOP(cpp_to_level_8) { return cast<Level<8>>(make, count); }
LOOP(cpp_to_joined_2) { return cast<Joined<2>>(make, count); }
LOOP(cpp_to_second) { return cast<Second>(make, count); }
