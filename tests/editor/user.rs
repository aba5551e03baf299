//! A file in an editor. It has one real mistake.

use objects::prelude::*;
use vtable_standalone::{Extent, Figure};

#[class(crate = objects)]
pub struct Square {
    #[base]
    figure: Figure,
}

#[methods]
impl Square {
    #[overrides]
    fn extent(&self) -> Extent {
        Extent { width: direct!(self.figure.sides()).into(), height: 1 }
    }
}

pub fn show() {
    stack!(let square = ctor!(Square { figure: Figure::new() }));
    square.extent();
    square.sides(1);
}
