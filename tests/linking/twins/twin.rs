//! Classes whose names stay the same from version to version, and whose layouts do not.

use common::{Node, Shared};
use vtable_rt::prelude::*;

const VERSION: u8 = env!("CARGO_PKG_VERSION_MAJOR").as_bytes()[0] - b'0';
const LAST: usize = VERSION as usize * 100;

macro_rules! twin {
    ($module:ident, $($options:tt)*) => {
        pub mod $module {
            use super::*;

            #[class($($options)*)]
            pub struct Twin {
                #[base]
                node: Node,
                bytes: [u8; LAST + 1],
            }

            #[methods]
            impl Twin {
                #[method(rust)]
                pub fn create() -> Owned<Node> {
                    let bytes = [VERSION; LAST + 1];
                    Owned::upcast(Owned::new(ctor!(Self { node: ctor!(Node {}), bytes })))
                }
                #[overrides]
                fn version(&self) -> u8 {
                    if self.bytes[LAST] == VERSION { VERSION } else { 0 }
                }
            }
        }
    };
}

twin!(private,);
twin!(named, name = "Named");
#[cfg(feature = "symbols")]
twin!(last, final, name = "Last");
#[cfg(feature = "symbols")]
twin!(exported, export, name = "Exported");

type Kind = (fn() -> Owned<Node>, fn(&Node) -> bool);

const KINDS: &[Kind] = &[
    (private::Twin::create, is::<private::Twin>),
    (named::Twin::create, is::<named::Twin>),
    #[cfg(feature = "symbols")]
    (last::Twin::create, is::<last::Twin>),
    #[cfg(feature = "symbols")]
    (exported::Twin::create, is::<exported::Twin>),
    #[cfg(feature = "symbols")]
    (|| Owned::upcast(Owned::new(Shared::new(VERSION))), is::<Shared>),
];

fn is<T: vtable_rt::CastTarget>(node: &Node) -> bool {
    node.dynamic_cast::<T>().is_some()
}

/// An object of the class with this number, if there is one.
#[unsafe(export_name = concat!("create", env!("CARGO_PKG_VERSION_MAJOR")))]
pub extern "C" fn create(kind: usize) -> Option<Owned<Node>> {
    KINDS.get(kind).map(|(create, _)| create())
}

#[unsafe(export_name = concat!("recognise", env!("CARGO_PKG_VERSION_MAJOR")))]
pub extern "C" fn recognise(kind: usize, node: &Node) -> bool {
    KINDS[kind].1(node)
}
