//! Ways for generated code to name a subobject: its class, its place, and the thunk to it.

use super::number;
use crate::model::Model;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use vtable_abi::{
    Abi, Object,
    tables::{Member, Thunk},
};

/// A Microsoft vtordisp lies just before its virtual base.
const VTORDISP_SIZE: usize = 4;

/// The position of each direct base on a path from the class to a subobject.
fn path_to<'a>(object: &'a Object<'_>, subobject: usize) -> impl Iterator<Item = usize> + 'a {
    let step =
        move |at| object.bases(at).enumerate().find(|&(_, it)| object.contains(it, subobject));
    core::iter::successors(step(0), move |&(_, base)| step(base)).map(|(position, _)| position)
}

impl Model {
    /// The type of a subobject. The path by which its own subclass named it may not be in scope.
    pub(super) fn class_of(&self, subobject: usize) -> TokenStream {
        let runtime = &self.runtime;
        let step = |ty, index| quote!(<#ty as #runtime::DirectBase<Self, #index>>::Class);
        path_to(&self.object(), subobject).fold(quote!(Self), step)
    }

    /// Our number for a subobject of a direct base, given that of the base's class.
    pub(super) fn subobject_within(&self, base: usize, inner: usize) -> usize {
        let object = self.object();
        object.bases(0).nth(base).map_or(0, |base| object.embed(base, inner))
    }

    /// The type of such a subobject.
    pub(super) fn class_within(&self, base: usize, inner: usize) -> TokenStream {
        self.class_of(self.subobject_within(base, inner))
    }

    /// The type of a subobject where there is no `Self`. Only a base's type is free of type parameters.
    pub(super) fn static_class_of(&self, subobject: usize) -> TokenStream {
        let (runtime, object) = (&self.runtime, self.object());
        let mut path = path_to(&object, subobject);
        let first = match path.next() {
            Some(base) => self.as_static(&self.bases[base].0.ty),
            None => self.as_static(quote!(Self)),
        };
        path.fold(first, |ty, index| quote!(<#ty as #runtime::DirectBase<(), #index>>::Class))
    }

    /// The offset of a subobject in a complete object, as a constant expression.
    pub(super) fn offset_of(&self, subobject: usize) -> TokenStream {
        let runtime = &self.runtime;
        match subobject {
            0 => quote!(0),
            _ => quote!(const { <Self as #runtime::Storage>::RECORD.offset_of(#subobject) }),
        }
    }

    /// The `Route` to a subobject of any object of the class.
    pub(super) fn route_to(&self, subobject: usize) -> TokenStream {
        let runtime = &self.runtime;
        match subobject {
            0 => quote!(#runtime::Route::HERE),
            _ => quote!(const { #runtime::Route::of::<Self>(#subobject) }),
        }
    }

    /// The `Route` to where a complete object has a subobject.
    pub(super) fn fixed_route_to(&self, subobject: usize) -> TokenStream {
        let runtime = &self.runtime;
        match subobject {
            0 => quote!(#runtime::Route::HERE),
            _ => quote!(const { #runtime::Route::complete::<Self>(#subobject) }),
        }
    }

    /// An expression for the layout in which no parameter counts. A class with type parameters has
    /// it only in its `const _` block.
    fn shared_record(&self) -> TokenStream {
        let (runtime, own) = (&self.runtime, self.as_static(quote!(Self)));
        match self.class.is_template() {
            true => quote!(__class::Shared::RECORD),
            false => quote!(<#own as #runtime::Storage>::RECORD),
        }
    }

    /// The `Thunk` type that leads to the class from where a complete object has a subobject.
    pub(super) fn step_back(&self, subobject: usize) -> TokenStream {
        let (runtime, record) = (&self.runtime, self.shared_record());
        match subobject {
            0 => quote!(#runtime::Shift<0>),
            _ => quote!(#runtime::Shift<{ #runtime::distance(#record, #subobject, 0) }>),
        }
    }

    /// The `Thunk` type that leads from a table's subobject to an overrider's. `None` if they are
    /// at one address.
    pub(super) fn thunk(
        &self,
        object: &Object<'_>,
        from: usize,
        overrider: Member,
        thunk: Thunk,
    ) -> Option<TokenStream> {
        let (runtime, record, to) = (&self.runtime, self.shared_record(), overrider.subobject);
        // Itanium crosses into a virtual base by a fixed distance only where they share a vptr.
        let is_zero = |from: usize, to: usize| {
            from == to || (self.target.abi == Abi::Itanium && object[from].root != object[to].root)
        };
        let distance = |from: usize, to: usize| match is_zero(from, to) {
            true => quote!(0),
            false => quote!({ #runtime::distance(#record, #from, #to) }),
        };
        let vtordisp = || {
            let size = number(VTORDISP_SIZE);
            quote!({ #record.locate(#from).1 + #size })
        };
        Some(match thunk {
            Thunk::Unused => return None,
            Thunk::Fixed if is_zero(from, to) => return None,
            Thunk::Fixed => {
                let distance = distance(from, to);
                quote!(#runtime::Shift<#distance>)
            }
            Thunk::Virtual { base, word } => {
                let (fixed, word) = (distance(from, base), Literal::isize_unsuffixed(word));
                quote!(#runtime::Adjust<0, #fixed, 0, { #word }, 0>)
            }
            Thunk::Vtordisp => {
                let (vtordisp, fixed) = (vtordisp(), distance(from, to));
                quote!(#runtime::Adjust<#vtordisp, #fixed, 0, 0, 0>)
            }
            Thunk::VtordispEx => {
                let (vtordisp, fixed) = (vtordisp(), distance(from, 0));
                let entry = self.tables().virtual_base(object[to].root)?.entry as i32;
                quote!(#runtime::Adjust<#vtordisp, #fixed, { #record.metrics.vbptr }, #entry, { #record.locate(#to).1 }>)
            }
        })
    }
}
