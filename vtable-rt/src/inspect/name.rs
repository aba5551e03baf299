//! The name of an object's dynamic class.

use super::vtables::{Inspect, Maker};
use alloc::string::String;
use vtable_abi::Abi;

/// The name of the most derived class of the object, as C++ source spells it. Rust need not have
/// declared that class. `None` if C++ made the object without RTTI.
///
/// Without the `demangle` feature, the name of a class that C++ made is as RTTI spells it.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class] struct Shape {}
/// # #[methods] impl Shape { #[virt] fn draw(&self) {} }
/// #[class(name = "geo::Square")]
/// struct Square {
///     #[base]
///     shape: Shape,
/// }
/// # #[methods] impl Square {}
///
/// stack!(let square = ctor!(Square { shape: ctor!(Shape {}) }));
/// assert_eq!(vtable_rt::type_name(square.upcast::<Shape>()).unwrap(), "geo::Square");
/// ```
pub fn type_name<Via>(object: &impl Inspect<Via>) -> Option<String> {
    let object = object.__object();
    match &object.maker {
        Maker::Rust => Some(object.class.name.into()),
        Maker::Cpp(name) => Some(readable(name.as_ref()?, object.class.abi)),
    }
}

/// A name from RTTI as source, or as it is if it cannot be decoded.
#[inline]
pub(crate) fn readable(name: &str, abi: Abi) -> String {
    // g++ marks a class that has internal linkage.
    let name = name.trim_start_matches('*');
    demangled(name, abi).unwrap_or_else(|| name.into())
}

/// The decoders take symbols, so each gets one that names just the class.
#[cfg_attr(not(feature = "demangle"), allow(unused_variables))]
#[inline]
fn demangled(name: &str, abi: Abi) -> Option<String> {
    match abi {
        #[cfg(all(feature = "demangle", not(target_env = "msvc")))]
        Abi::Itanium => {
            let symbol = cpp_demangle::Symbol::new(alloc::format!("_ZTI{name}")).ok()?;
            Some(symbol.demangle().ok()?.strip_prefix("typeinfo for ")?.into())
        }
        #[cfg(all(feature = "demangle", windows))]
        Abi::Microsoft => {
            use msvc_demangler::{DemangleFlags, demangle};
            let symbol = alloc::format!("??_7{}6B@", name.get(".?AV".len()..)?);
            let text =
                demangle(&symbol, DemangleFlags::llvm() | DemangleFlags::NO_CLASS_TYPE).ok()?;
            Some(text.strip_prefix("const ")?.strip_suffix("::`vftable'")?.into())
        }
        #[cfg(not(all(feature = "demangle", windows, not(target_env = "msvc"))))]
        _ => None,
    }
}
