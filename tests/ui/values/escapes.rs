use std::cell::Cell;
use vtable_rt::{libstdcxx::*, prelude::*};

#[class]
struct Keeper {
    kept: Cell<Option<&'static CppString>>,
}

#[methods]
impl Keeper {
    #[virt]
    fn keep(&self, text: ByValue<CppString>) {
        self.kept.set(Some(&*text));
    }
    #[virt]
    fn move_out(&self, text: ByValue<CppString>) {
        let _moved = *text;
    }
    #[virt]
    fn read_after_moving(&self, text: ByValue<CppString>) -> u8 {
        let bytes = text.as_bytes();
        stack!(let _moved = text);
        bytes[0]
    }
}

fn main() {}
