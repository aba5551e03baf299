// The twin of examples/multiple_tables.rs.

#include "twin.h"

namespace twin::multiple_tables {

void report(const char* body, const void* self, int amount = 0, const char* unit = nullptr) {
    if (probed(body, self)) return;
    print("%s, this = %#llx", body, address(self));
    if (unit) print(", %d %s", amount, unit);
    print("\n");
}

struct Nio {
    virtual void test1() { report("Nio::test1", this); }
    virtual void test2() { report("Nio::test2", this, battery, "kWh"); }
    int battery = 75;
};

struct Xpeng {
    virtual void test1() { report("Xpeng::test1", this); }
    virtual void test2() { report("Xpeng::test2", this, range, "km"); }
    int range = 700;
};

struct Nea : Nio, Xpeng {
    void test1() override { report("Nea::test1", this); }
    virtual void test3() { report("Nea::test3", this); }
};

extern "C" void multiple_tables_twin() {
    Nea nea;
    Nio& nio = nea;
    Xpeng& xpeng = nea;
    layout("Nea", nea,
           {{&nio, "base Nio"},
            {&nio, "  vptr"},
            {&nio.battery, "  battery: i32"},
            {&xpeng, "base Xpeng"},
            {&xpeng, "  vptr"},
            {&xpeng.range, "  range: i32"}});

    print("\nNea at %#llx\n", address(&nea));
    dump_table(nea, nea, "Nea, Nio");
    dump_table(nea, xpeng, "Xpeng");

    print("\n&Nio = %#llx, shifted by %d\n", address(&nio), distance(&nea, &nio));
    nio.test1();
    nio.test2();
    nea.test3();

    print("\n&Xpeng = %#llx, shifted by %d\n", address(&xpeng), distance(&nea, &xpeng));
    xpeng.test1();
    xpeng.test2();
}

}  // namespace twin::multiple_tables
