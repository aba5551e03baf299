//! The struct under `#[class]`.

use super::{ClassOptions, Stated};
use crate::{
    cfg,
    errors::Errors,
    tokens::{bare, find_ident, is_ident, is_marker, last_segment, may_be_class, name_of},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{
    Attribute, Data, DataStruct, DeriveInput, Fields, GenericParam, Generics, LitInt, Meta, Path,
    Token, Type, Visibility, punctuated::Punctuated, token::Comma,
};

/// The chain takes one macro call per base, and must fit rustc's default recursion limit.
const MAX_BASES: usize = 64;

pub struct Struct {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub ident: Ident,
    pub generics: Generics,
    pub bases: Vec<Member>,
    pub fields: Vec<Member>,
    /// From `#[repr(align(N))]`.
    pub min_align: usize,
    /// From `#[repr(packed(N))]`.
    pub packing: Option<usize>,
    /// The standard `Debug`, as a `#[derive]` spelt it. It is no longer among `attrs`.
    pub derived_debug: Option<Path>,
    /// The fields of a tuple struct, which are refused and left out.
    pub tuple_fields: Option<TokenStream>,
}

/// A base or a field.
#[derive(Clone)]
pub struct Member {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub ident: Ident,
    pub ty: Type,
    pub is_virtual: bool,
    /// From `#[at(OFFSET)]`.
    pub at: Option<Stated>,
}

impl Member {
    /// The path of a base's carrier: that of its type, without arguments.
    pub fn macro_path(&self) -> TokenStream {
        crate::tokens::macro_path(&self.ty)
    }
}

impl Struct {
    /// `None` if it is no struct at all.
    pub fn parse(item: TokenStream, errors: &mut Errors) -> Option<Self> {
        const EXPECTED: &str = "`#[class]` goes on a struct with named fields";
        let is_struct = item.clone().into_iter().any(|token| is_ident(&token, "struct"));
        let reword = |error: syn::Error| {
            if is_struct { error } else { syn::Error::new(error.span(), EXPECTED) }
        };
        let parsed = syn::parse2(item).map_err(reword);
        let DeriveInput { attrs, vis, ident, generics, data } = errors.keep(parsed)?;
        let Data::Struct(DataStruct { fields, .. }) = data else {
            errors.on(&ident, format!("{EXPECTED}; write `struct {ident} {{ … }}`"));
            return None;
        };
        let mut class = Self {
            attrs: Vec::new(),
            vis,
            ident,
            generics,
            bases: Vec::new(),
            fields: Vec::new(),
            min_align: 1,
            packing: None,
            derived_debug: None,
            tuple_fields: matches!(fields, Fields::Unnamed(_)).then(|| fields.to_token_stream()),
        };
        // Only another crate's `Debug` takes this attribute.
        let mut all = attrs.iter().chain(fields.iter().flat_map(|field| &field.attrs));
        let has_custom_debug = all.any(|attribute| attribute.path().is_ident("debug"));
        for attribute in attrs {
            class.add_attribute(attribute, has_custom_debug, errors);
        }
        for field in fields.into_iter().filter(|field| !cfg::is_removed(&field.attrs)) {
            let (marks, attrs): (Vec<_>, Vec<_>) =
                field.attrs.into_iter().partition(|attribute| attribute.path().is_ident("base"));
            let Some(ident) = field.ident else { continue };
            let (offsets, attrs): (Vec<_>, _) =
                attrs.into_iter().partition(|it| it.path().is_ident("at"));
            if let Some(extra) = offsets.get(usize::from(!is_marker(&field.ty))) {
                errors.on(extra, "a member has one offset, and a marker has none; remove this");
            }
            let at = offsets.first().and_then(|offset| Stated::offset(offset, errors));
            let member =
                Member { attrs, vis: field.vis, ident, ty: field.ty, is_virtual: false, at };
            match marks.first() {
                Some(mark) => class.add_base(member, mark, errors),
                None => class.fields.push(member),
            }
        }
        Some(class)
    }

    fn add_attribute(
        &mut self,
        mut attribute: Attribute,
        has_custom_debug: bool,
        errors: &mut Errors,
    ) {
        if attribute.path().is_ident("repr") {
            errors.keep(attribute.parse_nested_meta(|meta| {
                let is_packed = meta.path.is_ident("packed");
                if is_packed && !meta.input.peek(syn::token::Paren) {
                    self.packing = Some(1);
                } else if is_packed || meta.path.is_ident("align") {
                    let bytes;
                    syn::parenthesized!(bytes in meta.input);
                    let bytes: LitInt = bytes.parse()?;
                    let align: usize = bytes.base10_parse()?;
                    if !align.is_power_of_two() || align > 1 << 16 {
                        return Err(syn::Error::new(bytes.span(), "write a power of two up to 65536"));
                    }
                    match is_packed {
                        true => self.packing = Some(align),
                        false => self.min_align = self.min_align.max(align),
                    }
                } else if !meta.path.is_ident("C") {
                    return Err(meta.error("a class has the C++ layout and takes only `align(N)` and `packed(N)`; remove this"));
                }
                Ok(())
            }));
            return;
        }
        if attribute.path().is_ident("derive")
            && let Ok(derives) =
                attribute.parse_args_with(Punctuated::<Path, Comma>::parse_terminated)
        {
            let makes_values = |path: &Path| {
                path.segments.last().is_some_and(|last| {
                    ["Clone", "Copy", "Default", "CppType"].iter().any(|name| last.ident == name)
                })
            };
            let (refused, mut kept): (Vec<_>, Vec<_>) = derives.into_iter().partition(makes_values);
            if let Some(first) = refused.first() {
                errors.on(first, "an object of a class is never held by value, so it cannot have this derive; write a constructor instead");
            }
            if let Some(at) = kept.iter().position(is_standard_debug).filter(|_| !has_custom_debug)
            {
                self.derived_debug = Some(kept.remove(at));
            }
            attribute = syn::parse_quote!(#[derive(#(#kept),*)]);
        }
        self.attrs.push(attribute);
    }

    fn add_base(&mut self, mut base: Member, mark: &Attribute, errors: &mut Errors) {
        base.is_virtual = mark.parse_args::<Token![virtual]>().is_ok();
        if !base.is_virtual && !matches!(mark.meta, Meta::Path(_)) {
            errors.on(&mark.meta, "write `#[base]` or `#[base(virtual)]`; bases are always public");
        }
        if let Some(field) = self.fields.first() {
            errors.on(
                &base.ident,
                format!("bases come before fields; move `{}` above `{}`", base.ident, field.ident),
            );
        }
        let is_itself = matches!(bare(&base.ty), Type::Path(ty) if ty.path.segments.len() == 1)
            && last_segment(&base.ty)
                .is_some_and(|last| last.ident == self.ident || last.ident == "Self");
        let refusal = match last_segment(&base.ty) {
            None => "a base must be a class, named by its path; write the class here, or remove `#[base]`".into(),
            Some(_) if is_itself => {
                format!("`{}` cannot derive from itself; remove this base", self.ident)
            }
            Some(_) if self.depends_on_parameters(&base.ty) => {
                "a base cannot depend on a type parameter, because its size must be a constant; give it concrete arguments, or hold the value in a field".into()
            }
            Some(_) if self.bases.len() == MAX_BASES => format!("a class can have at most {MAX_BASES} direct bases; group some in a class of their own"),
            Some(_) => return self.bases.push(base),
        };
        errors.on(&base.ty, refusal);
        // As a field, it leaves the code that mentions it nothing more to report.
        let ty =
            if is_itself { syn::parse_quote!(::core::marker::PhantomData<()>) } else { base.ty };
        self.fields.push(Member { ty, ..base });
    }

    pub fn check_options(&self, options: &ClassOptions, errors: &mut Errors) {
        if let (Some((_, span)), true) = (&options.name, self.is_template()) {
            errors.at(*span, "one C++ name cannot stand for every instance of a generic class; remove `name`, or name a non-generic base");
        } else if options.is_extern.is_some() && self.is_template() {
            errors.on(
                &self.generics,
                "an `extern` class mirrors one C++ class; remove the type parameters",
            );
        }
    }

    fn parameters(&self) -> impl Iterator<Item = &Ident> {
        self.generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(parameter) => Some(&parameter.ident),
            GenericParam::Const(parameter) => Some(&parameter.ident),
            GenericParam::Lifetime(_) => None,
        })
    }

    /// The `#[methods]` block that it would have if that were empty.
    pub fn empty_block(&self) -> TokenStream {
        let (name, (generics, arguments, bounds)) = (&self.ident, self.generics.split_for_impl());
        quote!(impl #generics #name #arguments #bounds {})
    }

    /// Whether it has parameters other than lifetimes.
    pub fn is_template(&self) -> bool {
        self.parameters().next().is_some()
    }

    pub fn depends_on_parameters(&self, ty: &Type) -> bool {
        let is_parameter = |ident: &Ident| {
            ident == "Self" || self.parameters().any(|parameter| parameter == ident)
        };
        self.is_template() && find_ident(ty.to_token_stream(), &is_parameter).is_some()
    }

    /// The fields that the C++ class has too.
    pub fn data(&self) -> impl Iterator<Item = &Member> + Clone {
        self.fields.iter().filter(|field| !is_marker(&field.ty))
    }

    /// The fields before the first whose size depends on a parameter.
    pub fn fixed_data(&self) -> impl Iterator<Item = &Member> + Clone {
        self.data().take_while(|field| !self.depends_on_parameters(&field.ty))
    }

    /// The fields that may need a gap before them, with their positions among [`Self::data`].
    pub fn after_gaps(&self) -> impl Iterator<Item = (usize, &Member)> {
        let pairs = self.fixed_data().zip(self.fixed_data().enumerate().skip(1));
        let pairs = pairs.filter(|(before, (_, field))| {
            field.at.is_some() || may_be_class(&before.ty) || may_be_class(&field.ty)
        });
        pairs.map(|(_, field)| field)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.bases.iter().chain(&self.fields)
    }

    pub fn name(&self) -> String {
        name_of(&self.ident)
    }
}

fn is_standard_debug(path: &Path) -> bool {
    let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(|last| last == "Debug") && names.next().is_none_or(|it| it == "fmt")
}
