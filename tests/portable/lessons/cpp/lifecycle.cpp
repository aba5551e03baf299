// The twin of examples/lifecycle.rs.

#include "twin.h"

namespace twin::lifecycle {

struct Base;
void go_print(Base& object);
void show_vptr(const char* level, Base& object);

struct Base {
    Base() { show_vptr("Base()", *this); }
    virtual ~Base() {
        show_vptr("~Base()", *this);
        go_print(*this);
    }
    virtual void print() { twin::print("  Base::print\n"); }
};

struct Son : Base {
    Son() { show_vptr("Son()", *this); }
    ~Son() override { show_vptr("~Son()", *this); }
    void print() override { twin::print("  Son::print\n"); }
};

struct Daughter : Base {
    Daughter() { show_vptr("Daughter()", *this); }
    ~Daughter() override { show_vptr("~Daughter()", *this); }
    void print() override { twin::print("  Daughter::print\n"); }
};

void go_print(Base& object) { object.print(); }

void show_vptr(const char* level, Base& object) {
    const std::type_info& type = typeid(object);
    const char* name = type == typeid(Son) ? "Son" : type == typeid(Daughter) ? "Daughter" : "Base";
    print("  %-11s vptr = %#llx, the table of %s\n", level, address(vptr(&object)), name);
}

extern "C" void lifecycle_twin() {
    print("Construction starts at the base:\n");
    Base* son = new Son;
    Base* daughter = new Daughter;

    print("\ngo_print(&Base) reaches each child:\n");
    go_print(*son);
    go_print(*daughter);

    print("\nDestruction ends at the base, where go_print reaches only the base:\n");
    delete son;
    delete daughter;
}

}  // namespace twin::lifecycle
