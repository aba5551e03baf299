use vtable_rt::prelude::*;

#[class(export, name = "Members")]
struct Members {}

#[methods]
impl Members {
    pub fn parse(_code: u8) -> impl Ctor<Self, u8> {
        ctor!(Self {})
    }
    pub fn label(&self) -> String {
        String::new()
    }
    pub fn show<T>(&self, _value: T) {}
    pub fn delete(&self) {}
    #[virt]
    fn fill(&self, _list: *mut Vec<u8>) {}
    #[virt(signature = "void(int)")]
    fn resize(&self, _width: i32, _height: i32) {}
}

type Id = u32;

#[class(export, name = "Aliased")]
struct Aliased {}

#[methods]
impl Aliased {
    #[virt]
    fn find(&self, _id: Id) {}
}

#[class(export, name = "Stated")]
struct Stated {}

#[methods]
impl Stated {
    #[virt(signature = "void(int")]
    fn unfinished(&self, _value: i32) {}
}

#[class(export, name = "Lying")]
struct Lying {}

#[methods]
impl Lying {
    #[method(signature = "void(const char*)")]
    pub fn say(&self, _text: &str) {}
}

fn main() {}
