//! Raw and non-ASCII identifiers in every position.

#![forbid(unsafe_code)]
#![allow(non_camel_case_types)]

use crate::runtime::{ByValue, Cast, Ctor, class, ctor, direct, layout, methods, stack};
use ::core::{assert, assert_eq};

/// Holds a base.
pub mod r#mod {
    use crate::runtime::{class, methods};

    /// Named with keywords.
    #[class(crate = crate::runtime)]
    #[derive(::core::fmt::Debug)]
    pub struct r#struct {
        /// A field.
        pub r#type: u8,
    }

    #[methods]
    impl r#struct {
        /// A keyword in every edition.
        #[virt]
        pub fn r#match(&self, r#in: u8) -> u8 {
            self.r#type + r#in
        }
        /// A keyword since 2024.
        #[virt]
        pub fn r#gen(&self) -> &r#struct {
            self
        }
    }
}

/// Named in German.
#[class(crate = crate::runtime, name = "maße::Größe")]
#[derive(::core::fmt::Debug)]
pub struct Größe {
    #[base(virtual)]
    r#ref: r#mod::r#struct,
    höhe: u8,
}

#[methods]
impl Größe {
    #[virt]
    fn drop(&self) {}
    /// Adds the height.
    #[overrides]
    pub fn r#match(&self, r#in: u8) -> u8 {
        direct!(self.r#ref.r#match(r#in)) + self.höhe
    }
    /// Itself.
    #[overrides]
    pub fn r#gen(&self) -> &Größe {
        self
    }
    /// The height.
    #[virt(pure)]
    pub fn 高さ(&self, r#box: ByValue<'_, super::values::Token>) -> u8;
}

/// Named in Japanese.
#[class(crate = crate::runtime)]
pub struct 箱 {
    #[base]
    pub(super) größe: Größe,
}

#[methods]
impl 箱 {
    /// Makes one.
    pub fn r#static(r#type: u8, höhe: u8) -> impl Ctor<Self> {
        ctor!(Self {
            größe: ctor!(Größe { höhe }),
            virtual r#mod::r#struct: ctor!(r#mod::r#struct { r#type }),
        })
    }
    #[overrides]
    fn 高さ(&self, _: ByValue<'_, super::values::Token>) -> u8 {
        self.höhe
    }
}

pub(super) fn check() {
    stack!(let r#let = 箱::r#static(1, 2));
    let base = r#let.größe.r#ref.r#gen();
    assert_eq!(base.r#match(4), 7);
    assert_eq!(base.dynamic_cast::<Größe>().unwrap().高さ(super::values::Token::new(0)), 2);
    assert!(layout::<r#mod::r#struct>().offset_of("type").is_some());
}
