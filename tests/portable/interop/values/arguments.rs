//! Objects among arguments and results of every other kind, in registers and on the stack.

use super::objects::{Anchor, sorted};
use crate::journal::note;
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn values_mix(mixer: &Mixer);
}

#[derive(CppType, Clone, Copy)]
#[repr(C)]
struct Pair(f32, f32);

#[derive(CppType, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Wide(pub i64, pub i64, pub i64);

#[class(unsafe(extern), struct, trivial_copy, name = "values::Byte")]
struct Byte {
    value: u8,
}

#[methods]
impl Byte {
    fn new(value: u8) -> impl Ctor<Self> {
        ctor!(Self { value })
    }
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "values::Mixer")]
struct Mixer {}

#[methods]
impl Mixer {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    #[allow(clippy::too_many_arguments)]
    fn crowded(
        &self,
        a: i8,
        b: f64,
        c: ByValue<Anchor>,
        d: i64,
        e: Pair,
        f: Wide,
        g: i32,
        h: i32,
        i: i32,
        j: ByValue<Byte>,
        k: f32,
        l: i32,
        m: ByValue<Anchor>,
    ) -> impl Ctor<Anchor>;
    #[virt]
    fn tiny(&self) -> impl Ctor<Byte>;
    #[virt(stdcall)]
    fn wide(&self, a: i32, b: ByValue<Anchor>) -> Wide;
    #[virt(cdecl)]
    fn real(&self, a: ByValue<Byte>, b: ByValue<Anchor>) -> f64;
    #[virt]
    fn large(&self, a: ByValue<Anchor>, b: i64) -> i64;
}

/// Does in Rust what `Mixer` does in C++.
#[class]
struct Twin {
    #[base]
    mixer: Mixer,
}

#[methods]
impl Twin {
    #[overrides]
    #[allow(clippy::too_many_arguments)]
    fn crowded(
        &self,
        a: i8,
        b: f64,
        c: ByValue<Anchor>,
        d: i64,
        e: Pair,
        f: Wide,
        g: i32,
        h: i32,
        i: i32,
        j: ByValue<Byte>,
        k: f32,
        l: i32,
        m: ByValue<Anchor>,
    ) -> impl Ctor<Anchor> {
        let before = [a.into(), b as i32, c.id, d as i32, e.0 as i32, e.1 as i32];
        let after =
            [f.0 as i32, f.1 as i32, f.2 as i32, g, h, i, j.value.into(), k as i32, l, m.id];
        let all = before.into_iter().chain(after);
        Anchor::new(all.fold(0, |hash, value| (hash * 31 + value) % 1_000_003))
    }
    #[overrides]
    fn tiny(&self) -> impl Ctor<Byte> {
        Byte::new(9)
    }
    #[overrides]
    fn wide(&self, a: i32, b: ByValue<Anchor>) -> Wide {
        Wide(a.into(), b.id.into(), (a + b.id).into())
    }
    #[overrides]
    fn real(&self, a: ByValue<Byte>, b: ByValue<Anchor>) -> f64 {
        f64::from(a.value) + f64::from(b.id) / 2.0
    }
    #[overrides]
    fn large(&self, a: ByValue<Anchor>, b: i64) -> i64 {
        i64::from(a.id) + b
    }
}

/// What `values_mix` does.
fn mix(mixer: &Mixer) {
    let (c, j, m) = (Anchor::new(3), Byte::new(13), Anchor::new(16));
    stack!(let hash = mixer.crowded(1, 2.0, c, 4, Pair(5.0, 6.0), Wide(7, 8, 9), 10, 11, 12, j, 14.0, 15, m));
    note(format!("crowded {}", hash.id));
    note(format!("tiny {}", Owned::new(mixer.tiny()).value));
    note(format!("wide {}", mixer.wide(20, Anchor::new(21)).2));
    note(format!("real {}", 2.0 * mixer.real(Byte::new(22), Anchor::new(23))));
    note(format!("large {}", mixer.large(Anchor::new(24), 25 << 32) >> 32));
}

#[test]
fn either_language_on_either_side_does_what_cpp_alone_does() {
    stack!(let cpp = Mixer::new());
    stack!(let rust = ctor!(Twin { mixer: Mixer::new() }));
    let expected = sorted(|| values_mix(cpp));
    assert_eq!(expected.len(), 14, "{expected:?}");
    assert_eq!(sorted(|| values_mix(rust)), expected);
    assert_eq!(sorted(|| mix(cpp)), expected);
    assert_eq!(sorted(|| mix(rust)), expected);
}

#[test]
fn random_arguments_reach_both_languages_alike() {
    stack!(let cpp = Mixer::new());
    stack!(let rust = ctor!(Twin { mixer: Mixer::new() }));
    for seed in 0..50 {
        let hash = |mixer: &Mixer| {
            let mut random = fastrand::Rng::with_seed(seed);
            let [a, b, c, d, e, f, g, h] = [(); 8].map(|()| random.u8(..128));
            let (pair, wide) = (Pair(e.into(), f.into()), Wide(g.into(), h.into(), a.into()));
            let (first, last) = (Anchor::new(c.into()), Anchor::new(h.into()));
            stack!(let hash = mixer.crowded(a as i8, b.into(), first, d.into(), pair, wide, b.into(), c.into(), d.into(), Byte::new(e), f.into(), g.into(), last));
            hash.id
        };
        assert_eq!(hash(rust), hash(cpp), "seed {seed}");
    }
}
