//! Objects and plain structs by value.

#![forbid(unsafe_code)]

use crate::runtime::{ByValue, CppType, Ctor, Either, class, ctor, direct, methods, stack};
use ::core::{assert_eq, cell::Cell};

/// A plain struct.
#[derive(CppType)]
#[cpp(crate = crate::runtime, name = "bank::Sum")]
#[repr(C)]
pub struct Sum {
    /// The amount.
    pub cents: u32,
}

/// A plain enum.
#[derive(CppType)]
#[cpp(crate = crate::runtime)]
#[repr(u8)]
pub enum Side {
    /// The first.
    Heads,
    /// The second.
    Tails,
}

/// Has a destructor.
#[class(crate = crate::runtime, name = "bank::Token", custom_copy)]
pub struct Token {
    number: Cell<u32>,
}

#[methods]
impl Token {
    /// Makes one.
    pub fn new(number: u32) -> impl Ctor<Self> {
        ctor!(Self { number: Cell::new(number) })
    }
    fn drop(&self) {
        self.number.set(0);
    }
}

/// Trades tokens.
#[class(crate = crate::runtime)]
pub struct Desk {}

#[methods]
impl Desk {
    /// The token after this one.
    #[virt]
    pub fn trade(&self, token: ByValue<'_, Token>, side: Side) -> impl Ctor<Token> {
        Token::new(token.number.get() + side as u32)
    }
    /// What a token is worth.
    #[virt]
    pub fn price(&self, token: ByValue<'_, Token>) -> Sum {
        Sum { cents: token.number.get() }
    }
}

/// Has a plain base, and an object as a field.
#[class(crate = crate::runtime)]
pub struct Till {
    #[base]
    sum: Sum,
    #[base]
    desk: Desk,
    is_open: bool,
    spare: Token,
}

#[methods]
impl Till {
    #[overrides]
    fn trade(&self, token: ByValue<'_, Token>, side: Side) -> impl Ctor<Token> {
        if self.is_open {
            Either::Left(direct!(self.desk.trade(Token::new(token.number.get()), side)))
        } else {
            Either::Right(Token::new(self.spare.number.get()))
        }
    }
}

pub(super) fn check() {
    let sum = Sum { cents: 1 };
    stack!(let till = ctor!(Till { sum, desk: ctor!(Desk {}), is_open: true, spare: Token::new(9) }));
    assert_eq!(till.desk.price(till.desk.trade(Token::new(4), Side::Tails)).cents, 5);
}
