use vtable_rt::prelude::*;

#[class]
pub struct Tag<T>
where
    T: 'static,
{
    value: T,
}

#[methods]
impl<T> Tag<T> {}

macro_rules! side {
    ($module:ident $ty:ty) => {
        mod $module {
            use vtable_rt::prelude::*;

            type Value = $ty;

            #[class]
            pub struct Side {
                #[base(virtual)]
                tag: super::Tag<Value>,
            }

            #[methods]
            impl Side {}
        }
    };
}

side!(left u64);
side!(right &'static u8);

// The two `Tag<Value>`s are spelt alike.
#[class]
struct Both {
    #[base]
    left: left::Side,
    #[base]
    right: right::Side,
}

#[methods]
impl Both {}

#[class]
struct Reader {}

#[methods]
impl Reader {
    #[virt]
    fn open(&self) {}
}

#[class]
struct Writer {}

#[methods]
impl Writer {
    #[virt]
    fn open(&self, _append: bool) {}
}

#[class]
struct File {
    #[base]
    reader: Reader,
    #[base]
    writer: Writer,
}

#[methods]
impl File {}

#[class]
struct Log {
    #[base(virtual)]
    file: File,
}

#[methods]
impl Log {}

fn main() {}
