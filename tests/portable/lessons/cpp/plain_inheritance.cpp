// The twin of examples/plain_inheritance.rs.

#include "twin.h"

namespace twin::plain_inheritance {

struct CBase {
    explicit CBase(int number) : number(number) {}
    int number;
};

struct CChild : CBase {
    CChild() : CBase(0), number_child(0) {}
    void show_number(int value) {
        number = value;
        number_child = value + 1;
        print("number = %d, number_child = %d\n", number, number_child);
    }
    int number_child;
};

struct CHolder {
    CHolder() : member(23), number_child(24) {}
    CBase member;
    int number_child;
};

template <class T>
void print_bytes(const char* label, const T& object) {
    auto* bytes = reinterpret_cast<const unsigned char*>(&object);
    print("%s [%d", label, bytes[0]);
    for (std::size_t index = 1; index < sizeof object; ++index) print(", %d", bytes[index]);
    print("]\n");
}

extern "C" void plain_inheritance_twin() {
    CChild child;
    CHolder holder;
    layout("CChild", child,
           {{static_cast<CBase*>(&child), "base CBase"},
            {&child.number, "  number: Cell<i32>"},
            {&child.number_child, "number_child: Cell<i32>"}});
    print("\n");
    layout("CHolder", holder,
           {{&holder.member, "member: CBase"},
            {&holder.member.number, "  number: Cell<i32>"},
            {&holder.number_child, "number_child: i32"}});
    print("\n");

    child.show_number(23);
    print("CChild at %#llx%s\n\n", address(&child), __is_polymorphic(CChild) ? "" : ": no vptr");
    print_bytes("bytes of CChild: ", child);
    print_bytes("bytes of CHolder:", holder);
}

}  // namespace twin::plain_inheritance
