// Classes for ownership.rs that free themselves or have their own allocator.
#include <cstdlib>
#include <new>

#include "journal.h"
#include "members.h"

namespace ownership {

struct Tag { virtual int tag() { return 0; } };

struct Counted {
    Counted();
    virtual void retain();
    virtual int release();
    void close() SYMBOL(ownership_close);
    int claims = 1;
protected:
    virtual ~Counted();
};
Counted::Counted() {}
Counted::~Counted() { note("~Counted"); }
void Counted::retain() { ++claims; }
int Counted::release() {
    int left = --claims;
    if (left == 0) delete this;
    return left;
}
void Counted::close() { release(); }

struct Hidden : Tag, Counted { ~Hidden() override { note("~Hidden"); } };
extern "C" Counted* ownership_new_counted() { return new Hidden; }
extern "C" int ownership_release(Counted* object) { return object->release(); }

// Its memory is no start of a block, so no other allocator can free it.
struct Pooled {
    static void* operator new(size_t size) SYMBOL(ownership_allocate);
    static void operator delete(void* memory, size_t size) SYMBOL(ownership_free);
};
void* Pooled::operator new(size_t size) {
    if (size > 1000) throw 1000;
    note("Pooled::new", size);
    return static_cast<char*>(malloc(size + 16)) + 16;
}
void Pooled::operator delete(void* memory, size_t size) {
    note("Pooled::delete", size);
    free(static_cast<char*>(memory) - 16);
}

struct Item : Pooled { Item(); virtual ~Item(); };
Item::Item() {}
Item::~Item() { note("~Item"); }
struct Failing { Failing(); };
Failing::Failing() { throw 1; }

extern "C" void ownership_delete_item(Item* item) { delete item; }
extern "C" void ownership_catch(void (*action)()) {
    try {
        action();
    } catch (int code) {
        note("caught", code);
    }
}

// Both bypass the deleting destructor.
struct Service { virtual ~Service() {} };
struct Point { int x, y; };
// Through a base, clang would give AddressSanitizer the size of that base.
struct Provider : Tag, Service { void* label[2]; };
extern "C" void ownership_global_delete(Provider* provider) { ::delete provider; }
extern "C" void ownership_delete_point(Point* point) { delete point; }
extern "C" Point* ownership_new_point() { return new Point{3, 4}; }

}  // namespace ownership
