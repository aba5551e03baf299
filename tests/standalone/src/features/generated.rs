//! Exported classes that a `macro_rules!` makes from every kind of fragment.

#![forbid(unsafe_code)]

use super::values::{Sum, Token};
use crate::runtime::{ByValue, stack};
use ::core::assert_eq;

macro_rules! family {
    (
        $(#[$meta:meta])* $vis:vis $base:ident($base_name:literal) in $runtime:path,
        $derived:ident($derived_name:literal): $path:ty { $field:ident: $field_type:ty = $value:expr }
        #[$kind:meta] fn $method:ident(&$this:ident, $pattern:tt: $argument:ty) -> $result:ty $body:block
        $extra:item
    ) => {
        $(#[$meta])*
        #[$crate::runtime::class(crate = $crate::runtime, export, name = $base_name)]
        $vis struct $base {
            $field: $field_type,
        }

        #[$crate::runtime::methods]
        impl $base {
            /// Makes one.
            $vis fn new() -> impl $crate::runtime::Ctor<Self> {
                $crate::runtime::ctor!(Self { $field: 2 * $value })
            }
            #[virt]
            fn drop(&self) {}
            /// From the macro's input.
            #[$kind]
            $vis fn $method(&$this, $pattern: $argument) -> $result $body
            /// The object.
            #[virt(const)]
            $vis fn itself(&self) -> &$path {
                self
            }
            $extra
        }

        $(#[$meta])*
        #[$crate::runtime::class(crate = $runtime, export, name = $derived_name)]
        $vis struct $derived {
            #[base(virtual)]
            base: $path,
        }

        #[$crate::runtime::methods]
        impl $derived {
            /// Makes one.
            $vis fn new() -> impl $crate::runtime::Ctor<$derived> {
                $crate::runtime::ctor!($derived { base: <$path>::new() })
            }
            #[overrides]
            fn $method(&self, _: $argument) -> $result {
                $crate::runtime::direct!(self.base.$method(Token::new(0)))
            }
            #[overrides]
            fn itself(&self) -> &$derived {
                self
            }
        }
    };
}

/// Both crates end up in one program, so their symbols must differ.
macro_rules! exported_as {
    ($base:literal, $derived:literal) => {
        family! {
            /// Made by a macro.
            pub Zähler($base) in crate::runtime,
            Meter($derived): self::Zähler { r#type: u32 = 1 + 2 }
            #[virt] fn zähle(&self, _token: ByValue<'_, Token>) -> Sum { Sum { cents: self.r#type } }
            /// Its type.
            pub fn r#type(&self) -> u32 { self.r#type }
        }
    };
}

#[cfg(not(feature = "client"))]
exported_as!("library::Zähler", "library::Meter");
#[cfg(feature = "client")]
exported_as!("client::Zähler", "client::Meter");

pub(super) fn check() {
    stack!(let meter = Meter::new());
    assert_eq!((meter.base.itself().zähle(Token::new(1)).cents, meter.r#type()), (6, 6));
}
