//! The twin of `cpp/loops.cpp`.

use crate::{
    classes::{
        CppLevel1, CppLevel4, CppLevel8, CppRight, Diamond, First, Joined2, Level1, Level4, Level8,
        Right, Sealed, Second, Tagged,
    },
    repeat::repeat,
};
use std::{ffi::c_long, ptr};
use vtable_rt::{CastTarget, Upcast, prelude::*};

type Factory = extern "C-unwind" fn(i32) -> Owned<First>;

#[inline(always)]
fn cast<Target: CastTarget>(make: Factory, count: usize) -> c_long {
    let object = make(1);
    let found = repeat(&*object, count, First::dynamic_cast::<Target>);
    found.map_or(-1, |found| distance(&*object, found))
}

fn distance<A, B>(from: &A, to: &B) -> c_long {
    ptr::from_ref(to).addr().wrapping_sub(ptr::from_ref(from).addr()) as _
}

/// Works on the object's `T`.
#[inline(always)]
fn with<T: CastTarget, R: Copy>(make: Factory, count: usize, work: impl Fn(&T) -> R) -> R {
    repeat(make(1).dynamic_cast().expect("the object has that class"), count, work)
}

#[inline(always)]
fn upcast<T: CastTarget + Upcast<B>, B>(make: Factory, count: usize) -> c_long {
    let object = make(1);
    let from: &T = object.dynamic_cast().expect("the object has that class");
    distance(from, repeat(from, count, T::upcast::<B>))
}

macro_rules! loops {
    (|$make:ident, $count:ident| $($name:ident: $body:expr,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C-unwind" fn $name($make: Factory, $count: usize) -> c_long {
            c_long::from($body)
        }
    )*};
}

loops! { |make, count|
    rust_nothing: ptr::fn_addr_eq(repeat(make, count, |input| input), make),
    rust_first: repeat(&*make(1), count, |object| object.first(7)),
    rust_triple: repeat(&*make(1), count, |object| object.triple(7).y),
    rust_forward: repeat(&*make(1), count, |object| object.forward(7)),
    rust_second: with(make, count, |second: &Second| second.second(7)),
    rust_upcast: upcast::<Joined2, Second>(make, count),
    rust_virtual_upcast: upcast::<Right, Level1>(make, count),
    rust_field: with(make, count, |object: &Level8| object.upcast::<Level1>().value),
    rust_direct: with(make, count, |object: &Joined2| direct!(object.second(7))),
    rust_final: with(make, count, |object: &Sealed| object.first(7)),
    rust_dump: repeat(&*make(1), count, |object| dump(object).to_string().is_empty()),
    rust_delete: repeat(make, count, |make| {
        drop(make(1));
        0
    }),
    rust_to_level_1: cast::<Level1>(make, count),
    rust_to_level_4: cast::<Level4>(make, count),
    rust_to_level_8: cast::<Level8>(make, count),
    rust_to_joined_2: cast::<Joined2>(make, count),
    rust_to_tagged: cast::<Tagged<u8>>(make, count),
    rust_to_named_right: cast::<CppRight>(make, count),
    rust_to_named_1: cast::<CppLevel1>(make, count),
    rust_to_named_4: cast::<CppLevel4>(make, count),
    rust_to_named_8: cast::<CppLevel8>(make, count),
    rust_to_right: cast::<Right>(make, count),
    rust_to_diamond: cast::<Diamond>(make, count),
    rust_to_second: cast::<Second>(make, count),
}
