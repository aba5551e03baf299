//! Uses the standard type that `TYPE` names, or all, from the library that `LIBRARY` names.
//!
//! It is built as edition 2021, where an `impl Ctor` of the user's would borrow nothing.

use std::fmt::Display;
use vtable_rt::prelude::*;

#[class(name = "Part")]
struct Part {}

#[methods]
impl Part {}

macro_rules! uses {
    ($letter:literal) => {
        const { matches!(env!("TYPE").as_bytes(), [$letter, ..] | b"all") }
    };
}

macro_rules! programs {
    ($($library:ident)*) => {$(
        mod $library {
            use super::*;
            use vtable_rt::$library::*;

            // Generic, so that it has no table unless it is used.
            #[class]
            struct Quoter<T> {
                mark: T,
            }

            #[methods]
            impl<T: Display> Quoter<T> {
                #[virt(rust)]
                fn quote(&self, text: ByValue<CppString>, after: &str) -> impl Ctor<CppString> {
                    CppString::new(after).then(move |_| print!("{0}{text}{0} ", self.mark))
                }
            }

            pub fn run() {
                if uses!(b't') {
                    stack!(let quoter = ctor!(Quoter<char> { mark: '"' }));
                    print!("{}", Owned::new(quoter.quote(CppString::new("x"), "text ")));
                }
                if uses!(b'v') {
                    print!("{}", StringView::new("view "));
                }
                if uses!(b'u') {
                    stack!(let unique = UniquePtr::new(Owned::new(ctor!(Part {}))));
                    print!("{} ", unique.get().is_some());
                }
                if uses!(b's') {
                    stack!(let shared = SharedPtr::new(Owned::new(ctor!(Part {}))));
                    print!("{}", shared.use_count());
                }
            }
        }
    )*};
}

programs!(libcxx libstdcxx);

fn main() {
    if const { matches!(env!("LIBRARY").as_bytes(), b"c++") } { libcxx::run() } else { libstdcxx::run() }
}
