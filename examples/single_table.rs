//! Lesson 3: single inheritance needs one table.
//!
//! The child's table starts as a copy of its base's. An override replaces a slot, and a new virtual
//! method adds one at the end.

use vtable_rt::prelude::*;

#[class]
struct Car {
    wheels: i32,
}

#[methods]
impl Car {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { wheels: 4 })
    }

    #[virt]
    fn test1(&self) {
        println!("Car::test1");
    }

    #[virt]
    fn test2(&self) {
        println!("Car::test2, {} wheels", self.wheels);
    }
}

#[class]
struct Nio {
    #[base]
    car: Car,
    battery: i32,
}

#[methods]
impl Nio {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { car: Car::new(), battery: 75 })
    }

    #[overrides]
    fn test1(&self) {
        println!("Nio::test1");
    }

    #[virt]
    fn test3(&self) {
        println!("Nio::test3, {} kWh", self.battery);
    }
}

/// Calls every slot of the object's table.
fn walk(car: &Car) {
    for slot in &vtables(car)[0].slots {
        print!("[{}]:{:p}->", slot.index, slot.address);
        // SAFETY: no virtual method in this lesson has a parameter or a result.
        unsafe { slot.call() };
    }
}

pub(crate) fn main() {
    // With 64-bit pointers `Car` ends in padding. The Itanium ABI puts `battery` there.
    println!("{}\n", layout::<Car>());
    println!("{}\n", layout::<Nio>());

    stack!(let car = Car::new());
    stack!(let nio = Nio::new());

    let nio_as_car: &Car = nio;
    print!("Dynamic binding follows the object: ");
    nio_as_car.test1();
    print!("Static binding follows the type:    ");
    direct!(nio_as_car.test1()); // C++ writes `nio_as_car.Car::test1()`.

    println!("\nThe table of Car:");
    walk(car);
    println!("\nThe table of Nio:");
    walk(nio);
}
