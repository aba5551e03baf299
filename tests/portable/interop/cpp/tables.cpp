// Twins of the classes in tables.rs, and readers of raw tables that take an object of either kind.
#include <cstdint>
#include <cstring>
#include <typeinfo>

#include "journal.h"

namespace tables::twin {

struct Draw { virtual int draw() { return ink + 1; } virtual int both() { return ink + 2; } int ink = 10; };
struct Save {
    virtual int save() { return disk + 1; }
    virtual ~Save() {}
    virtual int both() { return disk + 2; }
    virtual int kept() { return disk + 3; }
    int disk = 20;
};
struct Doc : Draw, Save { virtual int edit() { return words + 1; } int words = 30; };
struct Memo : Doc {
    virtual int send() { return pages + 1; }
    int save() override { return pages + 2; }
    int both() override { return pages + 3; }
    int pages = 40;
};

struct Count { Count() {} int count = 50; };
struct Counted : Count { virtual int total() { return count; } };
struct Sketch : Draw {};
struct Album : Sketch, Counted, Memo { int draw() override { return 60; } };

extern "C" void* tables_memo() { static Memo memo; return &memo; }
extern "C" void* tables_album() { static Album album; return &album; }
extern "C" ptrdiff_t tables_save_offset() {
    Memo memo;
    return distance(&memo, static_cast<Save*>(&memo));
}

}  // namespace tables::twin

namespace tables {

static const void* const* table_of(const void* subobject) {
    return *static_cast<const void* const* const*>(subobject);
}

extern "C" int tables_call(void* subobject, size_t slot) {
#if defined(_WIN32) && defined(_M_IX86)
    using Method = int(__thiscall*)(void*);
#else
    using Method = int (*)(void*);
#endif
    return reinterpret_cast<Method>(const_cast<void*>(table_of(subobject)[slot]))(subobject);
}

#ifdef _MSC_VER

extern "C" const char __ImageBase;

template <class T> struct Reference {
    uint32_t value;
    const T* get() const {
        uintptr_t image = sizeof(void*) == 8 ? reinterpret_cast<uintptr_t>(&__ImageBase) : 0;
        return reinterpret_cast<const T*>(image + value);
    }
};

struct Hierarchy;
struct Base { Reference<type_info> type; int32_t below, offset, vbptr, vbtable, attributes; Reference<Hierarchy> hierarchy; };
struct Hierarchy { int32_t signature, attributes, count; Reference<Reference<Base>> bases; };
struct Locator { int32_t signature, offset, vtordisp; Reference<type_info> type; Reference<Hierarchy> hierarchy; Reference<Locator> self; };

static void note_hierarchy(const Hierarchy& hierarchy) {
    note("signature", hierarchy.signature);
    note("attributes", hierarchy.attributes);
    for (int index = 0; index < hierarchy.count; index++) {
        const Base& base = *hierarchy.bases.get()[index].get();
        note(base.type.get()->raw_name(), base.offset);
        note("bases below", base.below);
        note("vbptr", base.vbptr);
        note("vbtable", base.vbtable);
        note("attributes", base.attributes);
        if (index > 0) note_hierarchy(*base.hierarchy.get());
    }
}

extern "C" void tables_note_rtti(const void* subobject) {
    auto locator = static_cast<const Locator*>(table_of(subobject)[-1]);
    note("offset to top", -locator->offset);
    note(locator->type.get()->name());
    note("signature", locator->signature);
    note("vtordisp", locator->vtordisp);
    if (sizeof(void*) == 8) note("distance to self", distance(locator, locator->self.get()));
    note_hierarchy(*locator->hierarchy.get());
}

#else

struct Base { const std::type_info* type; intptr_t offset_and_flags; };
struct SingleBase { const void *vptr, *name; const std::type_info* base; };
struct AnyBases { const void *vptr, *name; uint32_t flags, count; };

static void note_type(const std::type_info& type) {
    const char* form = typeid(type).name();
    note(type.name());
    note(form);
    if (strstr(form, "__si_")) {
        note_type(*reinterpret_cast<const SingleBase&>(type).base);
    } else if (strstr(form, "__vmi_")) {
        auto& record = reinterpret_cast<const AnyBases&>(type);
        auto bases = reinterpret_cast<const Base*>(&record + 1);
        note("flags", record.flags);
        for (uint32_t index = 0; index < record.count; index++) {
            note("offset and flags", bases[index].offset_and_flags);
            note_type(*bases[index].type);
        }
    }
}

extern "C" void tables_note_rtti(const void* subobject) {
    note("offset to top", reinterpret_cast<ptrdiff_t>(table_of(subobject)[-2]));
    note_type(*static_cast<const std::type_info*>(table_of(subobject)[-1]));
}

#endif

}  // namespace tables
