//! The C++ name of a `#[derive(CppType)]`.

use super::{Namer, spell};
use crate::tokens::name_of;
use syn::{Data, DeriveInput, Type};
use vtable_abi::names::{self, Keyword, Name, Part};

/// The name that was given, or else the Rust name. A named wrapper is how Rust holds an enum whose
/// value may be any number.
pub fn name_of_cpp_type(input: &DeriveInput, given: Option<Name>, is_wrapper: bool) -> Name {
    let keyword = match input.data {
        Data::Struct(_) if !is_wrapper => Keyword::Struct,
        Data::Union(_) => Keyword::Union,
        _ => Keyword::Enum,
    };
    match given {
        Some(given) => Name { keyword, ..given },
        None => Name { path: vec![Part::plain(&name_of(&input.ident))], private: Some(0), keyword },
    }
}

/// What the type means in a signature, unless that takes the name of yet another.
pub fn meaning(name: &Name, wrapped: Option<&Type>) -> Option<names::Type> {
    struct Refusal(bool);

    impl Namer for Refusal {
        fn name(&mut self, _: &Type) -> names::Type {
            self.0 = true;
            names::Type::VOID
        }
    }

    let Some(wrapped) = wrapped.filter(|_| name.private.is_some()) else {
        return Some(names::Type::Named(Name { private: None, ..name.clone() }));
    };
    let mut refusal = Refusal(false);
    Some(spell(wrapped, &mut refusal).ty).filter(|_| !refusal.0)
}
