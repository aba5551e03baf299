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

// Works on the object's `T`.
template <class T, class Work> long with(Factory *make, std::size_t count, Work work) {
    return repeat(dynamic_cast<T *>(Owned(make(1)).get()), count, work);
}

template <class T, class Base> long upcast(Factory *make, std::size_t count) {
    Owned object(make(1));
    T *from = dynamic_cast<T *>(object.get());
    Base *base = repeat(from, count, [](T *from) { return &static_cast<Base &>(*from); });
    return reinterpret_cast<char *>(base) - reinterpret_cast<char *>(from);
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
    return with<Second>(make, count, [](Second *second) { return second->second(7); });
}

LOOP(cpp_upcast) { return upcast<Joined<2>, Second>(make, count); }
LOOP(cpp_virtual_upcast) { return upcast<Right, Level<1>>(make, count); }

LOOP(cpp_field) {
    return with<Level<8>>(make, count, [](Level<8> *object) { return object->Level<1>::value; });
}

LOOP(cpp_direct) {
    return with<Joined<2>>(make, count, [](Joined<2> *it) { return it->Joined<2>::second(7); });
}

LOOP(cpp_final) {
    return with<Sealed>(make, count, [](Sealed *object) { return object->first(7); });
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
LOOP(cpp_to_right) { return cast<Right>(make, count); }
LOOP(cpp_to_tagged) { return cast<Tagged<char>>(make, count); }
LOOP(cpp_to_diamond) { return cast<Diamond>(make, count); }

// Rust has a loop of its own for each, whose target is C++'s class rather than its twin.
LOOP(cpp_to_named_right) { return cast<Right>(make, count); }
LOOP(cpp_to_named_1) { return cast<Level<1>>(make, count); }
LOOP(cpp_to_named_4) { return cast<Level<4>>(make, count); }
LOOP(cpp_to_named_8) { return cast<Level<8>>(make, count); }
