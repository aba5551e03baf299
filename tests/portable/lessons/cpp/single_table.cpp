// The twin of examples/single_table.rs.

#include "twin.h"

namespace twin::single_table {

struct Car {
    virtual void test1() { print("Car::test1\n"); }
    virtual void test2() { print("Car::test2, %d wheels\n", wheels); }
    int wheels = 4;
};

struct Nio : Car {
    void test1() override { print("Nio::test1\n"); }
    virtual void test3() { print("Nio::test3, %d kWh\n", battery); }
    int battery = 75;
};

template <class T>
void walk(T& object) {
    for (int index = 0; index < slot_count<T>(); ++index) {
        print("[%d]:%#llx->", index, address(vptr(&object)[index]));
        call_slot(&object, index);
    }
}

extern "C" void single_table_twin() {
    Car car;
    Nio nio;
    Car& nio_as_car = nio;
    layout("Car", car, {{&car, "vptr"}, {&car.wheels, "wheels: i32"}});
    print("\n");
    layout("Nio", nio,
           {{&nio_as_car, "base Car"},
            {&nio_as_car, "  vptr"},
            {&nio.wheels, "  wheels: i32"},
            {&nio.battery, "battery: i32"}});

    print("\nDynamic binding follows the object: ");
    nio_as_car.test1();
    print("Static binding follows the type:    ");
    nio_as_car.Car::test1();

    print("\nThe table of Car:\n");
    walk(car);
    print("\nThe table of Nio:\n");
    walk(nio);
}

}  // namespace twin::single_table
