// The twin of examples/same_index.rs.

#include "twin.h"

namespace twin::same_index {

void report(const char* body, const void* self) {
    if (!probed(body, self)) print("%s\n", body);
}

struct Parent {
    virtual void eat() { report("Parent::eat", this); }
    virtual void speak() { report("Parent::speak", this); }
};

struct Child : Parent {
    void speak() override { report("Child::speak", this); }
};

void speak(Parent& object, int index) {
    const void* const* table = vptr(&object);
    print("table %#llx, index %d: %#llx->", address(table), index, address(table[index]));
    object.speak();
}

extern "C" void same_index_twin() {
    Parent parent;
    Child child;
    print("Parent at %#llx\n", address(&parent));
    dump_table(parent, parent, "Parent");
    print("\nChild at %#llx\n", address(&child));
    dump_table(child, child, "Child, Parent");
    print("\n");

    speak(parent, index_of(&Parent::speak));
    speak(child, index_of(&Child::speak));
}

}  // namespace twin::same_index
