//! Derives from the library's classes. An argument picks a way to go wrong.

use objects::prelude::*;
use vtable_standalone::{Extent, Figure, Named, Shape};

#[class(crate = objects)]
struct Square {
    #[base]
    figure: vtable_standalone::Figure,
    side: u32,
}

#[methods]
impl Square {
    fn new(figure: impl Ctor<Figure>, side: u32) -> impl Ctor<Self> {
        ctor!(Self { figure, side })
    }
    #[overrides]
    fn extent(&self) -> Extent {
        Extent { width: self.side, height: self.side }
    }
    #[overrides]
    fn sides(&self) -> u8 {
        direct!(self.figure.sides()) + 3
    }
    #[overrides]
    fn name(&self) -> &'static str {
        "square"
    }
}

#[class(crate = objects, unsafe(extern), name = "host::Task")]
struct Task {}

#[methods]
impl Task {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    fn run(&self, fail: bool);
}

#[class(crate = objects)]
struct Failing {
    #[base]
    task: Task,
}

#[methods]
impl Failing {
    #[overrides]
    fn run(&self, fail: bool) {
        assert!(!fail, "in run");
    }
    #[overrides]
    fn drop(&self) {
        panic!("in drop");
    }
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("pure") => {
            drop(Owned::new(Square::new(Figure::new().then(|this| _ = this.extent()), 1)))
        }
        Some(method) => Owned::new(ctor!(Failing { task: ctor!(Task {}) })).run(method == "run"),
        None => {
            let shape = Owned::upcast::<Shape>(Owned::new(Square::new(Figure::new(), 5)));
            let name = shape.dynamic_cast::<Named>().map(Named::name);
            println!("{name:?} {} {}", shape.sides(), shape.extent().width);
        }
    }
}
