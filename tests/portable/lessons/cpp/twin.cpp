#include "twin.h"

#include <cstdint>
#include <cstring>

namespace twin {
namespace {

struct Probe {
    const char* body;
    const void* self;
};

thread_local Probe* current_probe;
thread_local int last_index;

template <int index>
void record() {
    last_index = index;
}

#ifdef _MSC_VER
// A Complete Object Locator. Its references are pointers on x86 and relative to the image on x64.
struct Locator {
    std::uint32_t is_relative, offset, constructor_offset, type, hierarchy, self;
};

void dump_rtti(const void* const* table, const std::type_info& type, int offset) {
    auto* locator = static_cast<const Locator*>(table[-1]);
    auto image = locator->is_relative ? address(locator) - locator->self : 0;
    bool fits = image + locator->type == address(&type) && int(locator->offset) == offset;
    print("    [-1] %#llx %s\n", address(locator), fits ? "complete object locator" : "unknown");
}
#else
void dump_rtti(const void* const* table, const std::type_info& type, int) {
    print("    [-2] offset-to-top %d\n", int(reinterpret_cast<std::intptr_t>(table[-2])));
    print("    [-1] %#llx %s\n", address(table[-1]), table[-1] == &type ? "type_info" : "unknown");
}
#endif

}  // namespace

unsigned long long address(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

int distance(const void* from, const void* to) { return int(address(to) - address(from)); }

const void* const* vptr(const void* object) {
    const void* const* table;
    std::memcpy(&table, object, sizeof table);
    return table;
}

void call_slot(void* object, int index) {
    reinterpret_cast<void(THISCALL*)(void*)>(address(vptr(object)[index]))(object);
}

bool probed(const char* body, const void* self) {
    if (current_probe) *current_probe = {body, self};
    return current_probe;
}

void* index_recorder() {
    static void (*const table[])() = {record<0>, record<1>, record<2>, record<3>, record<4>};
    static const void* object = table;
    return &object;
}

int called_index() { return last_index; }

void dump_header(const void* object, const std::type_info& type, const void* base,
                 const char* classes) {
    int offset = distance(object, base);
    print("  vptr at offset %d (%s) -> %#llx\n", offset, classes, address(vptr(base)));
    dump_rtti(vptr(base), type, offset);
}

void dump_slot(void* base, int index) {
    Probe probe{"unknown", base};
    current_probe = &probe;
    call_slot(base, index);
    current_probe = nullptr;

    print("    [%d] %#llx %s", index, address(vptr(base)[index]), probe.body);
    if (probe.self != base) print(" [thunk: this %+d]", distance(base, probe.self));
    print("\n");
}

}  // namespace twin
