//! Shadows. Only attaching one is unsafe.

use super::{identifiers::箱, values::Token};
use crate::runtime::{Shadow, stack};
use ::core::assert_eq;

/// The state and its overrides.
pub mod state {
    #![forbid(unsafe_code)]

    use super::{super::identifiers::Größe, Token};
    use crate::runtime::{ByValue, original, shadow};

    /// Adds to results.
    pub struct Zuschlag(pub u8);

    #[shadow(Größe, crate = crate::runtime)]
    impl Zuschlag {
        #[overrides]
        fn r#match(&self, größe: &Größe, r#in: u8) -> u8 {
            original!(größe.r#match(r#in)) + self.0
        }
        #[overrides]
        fn 高さ(&self, _: &Größe, _: ByValue<'_, Token>) -> u8 {
            self.0
        }
    }
}

pub(super) fn check() {
    stack!(let object = 箱::r#static(1, 2));
    // SAFETY: one thread uses the object, which outlives the guard.
    let _guard = unsafe { Shadow::attach(&*object.größe, state::Zuschlag(10)) }.unwrap();
    assert_eq!((object.r#match(4), object.größe.高さ(Token::new(0))), (17, 10));
}
