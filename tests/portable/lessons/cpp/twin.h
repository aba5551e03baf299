// What the twins share. It reports in the words of `layout` and `dump`, but learns every number
// from the compiler and what each slot holds by calling it.
#pragma once

#include <cstddef>
#include <typeinfo>

#include "../../../../examples/cpp/console.h"

#ifdef __clang__
#define UNCHECKED_VPTR __attribute__((no_sanitize("vptr")))
#else
#define UNCHECKED_VPTR
#endif

#if defined(_WIN32) && !defined(_WIN64)
#define THISCALL __thiscall
#else
#define THISCALL
#endif

namespace twin {

using console::print;

// For "%#llx".
unsigned long long address(const void* pointer);

int distance(const void* from, const void* to);
const void* const* vptr(const void* object);

// Calls a slot whose method has no parameters and no result.
void call_slot(void* object, int index);

// Every virtual body starts with this. It returns true if `dump` is only asking who is there.
bool probed(const char* body, const void* self);

// An object whose slots do nothing but set what `called_index` returns.
void* index_recorder();
int called_index();

// The index that the compiler uses to call `method`.
template <class T>
UNCHECKED_VPTR int index_of(void (T::*method)()) {
    (static_cast<T*>(index_recorder())->*method)();
    return called_index();
}

template <class T>
struct Extended : T {
    virtual void end() {}
};

// The length of the first table of `T`: the index that a new method would get.
template <class T>
int slot_count() {
    return index_of(&Extended<T>::end);
}

struct Part {
    const void* start;
    const char* text;
};

template <class T, std::size_t count>
void layout(const char* name, const T& object, const Part (&parts)[count]) {
    print("%s: size %d, align %d\n", name, int(sizeof(T)), int(alignof(T)));
    for (const Part& part : parts) print("%6d | %s\n", distance(&object, part.start), part.text);
}

// The lines of one table, up to its RTTI.
void dump_header(const void* object, const std::type_info& type, const void* base,
                 const char* classes);
void dump_slot(void* base, int index);

template <class T, class Base>
void dump_table(T& object, Base& base, const char* classes) {
    dump_header(&object, typeid(T), &base, classes);
    for (int index = 0; index < slot_count<Base>(); ++index) dump_slot(&base, index);
}

}  // namespace twin
