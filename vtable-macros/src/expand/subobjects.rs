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

/// The position of each direct base on a path from one subobject to another.
pub fn path_to<'a>(
    object: &'a Object<'_>,
    from: usize,
    to: usize,
) -> impl Iterator<Item = usize> + 'a {
    let step = move |at| object.bases(at).enumerate().find(|&(_, it)| object.contains(it, to));
    core::iter::successors(step(from), move |&(_, base)| step(base)).map(|(position, _)| position)
}

impl Model {
    /// The type at the end of a path of `BaseAt` numbers.
    pub(super) fn follow(
        &self,
        start: TokenStream,
        path: impl IntoIterator<Item = usize>,
        asker: &TokenStream,
    ) -> TokenStream {
        path.into_iter().fold(start, |ty, index| {
            let base_at = self.base_at(asker, index);
            quote!(<#ty as #base_at>::Class)
        })
    }

    /// rustc compiles each constant argument as a function, so the default is left out.
    pub(super) fn base_at(&self, asker: &TokenStream, index: usize) -> TokenStream {
        let (runtime, index) = (&self.runtime, (index > 0).then_some(index).into_iter());
        quote!(#runtime::BaseAt<#asker #(, #index)*>)
    }

    /// A path that reaches any virtual base in one step.
    fn short_path_to(&self, subobject: usize) -> Vec<usize> {
        let object = self.object();
        let root = object[subobject].root;
        let shortcut = self.tables().virtual_bases.iter().position(|it| it.subobject == root);
        let shortcut = shortcut.map(|index| object.bases(0).count() + index);
        shortcut.into_iter().chain(path_to(&object, root, subobject)).collect()
    }

    /// The type of a subobject. The path by which its own subclass named it may not be in scope.
    pub(super) fn class_of(&self, subobject: usize) -> TokenStream {
        self.follow(quote!(Self), self.short_path_to(subobject), &quote!(Self))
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
        let object = self.object();
        let path = match self.class.is_template() {
            true => path_to(&object, 0, subobject).collect(),
            false => self.short_path_to(subobject),
        };
        let direct = path.first().and_then(|&first| self.bases.get(first));
        let (start, rest) = match direct {
            Some((base, _)) => (self.as_static(&base.ty), &path[1..]),
            None => (self.as_static(quote!(Self)), &path[..]),
        };
        self.follow(start, rest.iter().copied(), &quote!(()))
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
            0 => quote!(#runtime::Stay),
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
