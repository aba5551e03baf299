//! What `cargo vtable header` reads: a description of each type, in a section of the object file.
//!
//! A description is lines of `kind\tkey=value\t…`. Each [`NUMBER`] in it stands for the next of the
//! numbers before it, which rustc computes for the target. `__N` is the type whose id is N.

use super::{Namer, declarations, spell, standard};
use crate::{
    errors::Errors,
    model::Model,
    parse::{Kind, Member},
    tokens::{bare, is_marker, name_of, replace_idents},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::fmt::Display;
use syn::{Attribute, Data, DeriveInput, Expr, ExprLit, Lit, Type, Visibility};
use vtable_abi::names::{self, Argument, Keyword, Name, Part};

const NUMBER: char = '\u{1}';
const LINE_BREAK: &str = "\u{2}";

/// Only the tool sets the variable, in a build of its own.
pub fn is_wanted() -> bool {
    std::env::var_os("VTABLE_DESCRIBE").is_some()
}

struct Writer<'a> {
    runtime: &'a TokenStream,
    /// The type that `Self` stands for.
    own: TokenStream,
    text: String,
    numbers: Vec<TokenStream>,
    /// The types that `__0`, `__1` and so on stand for until they are written.
    unnamed: Vec<TokenStream>,
}

impl Namer for Writer<'_> {
    fn name(&mut self, ty: &Type) -> names::Type {
        let arguments = standard::pointee(ty, self).map(|pointee| vec![Argument::Type(pointee)]);
        let path = vec![Part {
            arguments,
            ..Part::plain(&format!("{NUMBER}{}{NUMBER}", self.unnamed.len()))
        }];
        self.unnamed.push(self.in_static(ty));
        names::Type::Named(Name { path, private: None, keyword: Keyword::Class })
    }
}

impl<'a> Writer<'a> {
    fn new(
        runtime: &'a TokenStream,
        own: TokenStream,
        id: u64,
        name: &Name,
        attrs: &[Attribute],
    ) -> Self {
        let text = format!("{}\ttool={}", name.keyword.spelling(), env!("CARGO_PKG_VERSION"));
        let mut writer = Self { runtime, own, text, numbers: Vec::new(), unnamed: Vec::new() };
        writer.value("id", id).value("name", name).doc(attrs);
        writer.flag("named", name.private.is_none());
        writer
    }

    fn in_static(&self, tokens: impl ToTokens) -> TokenStream {
        replace_idents(tokens.into_token_stream(), &|ident, is_lifetime| match is_lifetime {
            true => Some(quote!(static)),
            false => (ident == "Self").then(|| self.own.clone()),
        })
    }

    fn line(&mut self, kind: &str) -> &mut Self {
        self.text += &format!("\n{kind}");
        self
    }

    fn value(&mut self, key: &str, value: impl Display) -> &mut Self {
        self.text += &format!("\t{key}={value}");
        self
    }

    fn flag(&mut self, key: &str, is_set: bool) -> &mut Self {
        if is_set { self.value(key, "") } else { self }
    }

    fn number(&mut self, key: &str, value: TokenStream) -> &mut Self {
        self.numbers.push(value);
        self.value(key, NUMBER)
    }

    fn id_of(&self, ty: &TokenStream) -> TokenStream {
        let runtime = self.runtime;
        quote!(#runtime::Identify::<#ty>::ID)
    }

    fn ty(&mut self, key: &str, ty: &names::Type) -> &mut Self {
        let mut text = String::new();
        for (at, piece) in ty.to_string().split(NUMBER).enumerate() {
            match piece.parse::<usize>().ok().filter(|_| at % 2 == 1) {
                Some(index) => {
                    self.numbers.push(self.id_of(&self.unnamed[index]));
                    text += &format!("__{NUMBER}");
                }
                None => text += piece,
            }
        }
        self.value(key, text)
    }

    fn doc(&mut self, attrs: &[Attribute]) -> &mut Self {
        let text = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        };
        let docs: Vec<_> =
            attrs.iter().filter(|it| it.path().is_ident("doc")).filter_map(text).collect();
        let docs = docs.join("\n");
        let lines: Vec<_> = docs.lines().map(|line| line.replace(char::is_control, " ")).collect();
        self.value("doc", lines.join(LINE_BREAK))
    }

    fn size_of(&mut self, ty: &TokenStream) -> &mut Self {
        self.number("size", quote!(::core::mem::size_of::<#ty>()));
        self.number("align", quote!(::core::mem::align_of::<#ty>()))
    }

    fn field(
        &mut self,
        name: &str,
        member: TokenStream,
        ty: &Type,
        attrs: &[Attribute],
        vis: &Visibility,
    ) {
        let (own, whole) = (self.own.clone(), self.in_static(ty));
        self.line("field").value("name", name).doc(attrs).size_of(&whole);
        self.number("offset", quote!(::core::mem::offset_of!(#own, #member)));
        // A length may be any constant.
        let mut element = ty;
        while let Type::Array(array) = bare(element) {
            self.number("length", self.in_static(&array.len));
            element = &array.elem;
        }
        let spelled = spell(element, self);
        self.ty("type", &spelled.ty).flag("cell", spelled.is_cell);
        self.flag("public", matches!(vis, Visibility::Public(_)));
    }

    /// `header` is that of an `impl Described`.
    fn finish(self, id: u64, header: TokenStream) -> TokenStream {
        let Self { runtime, text, numbers, .. } = self;
        let word =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let words: Vec<_> = text.as_bytes().chunks(8).map(word).collect();
        let (count, length) = (numbers.len() as u64, text.len() as u64);
        let total = 2 + numbers.len() + words.len();
        quote! {
            #[allow(warnings)]
            const _: () = {
                use #runtime::Undescribed as _;
                #[doc(hidden)]
                #header { const ID: u64 = #id; }
                #[used]
                #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,.vtable"))]
                #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".vtable"))]
                static DESCRIPTION: [u64; #total] = [#count, #length, #((#numbers) as u64,)* #(#words),*];
            };
        }
    }
}

fn own_type(
    ident: &Ident,
    generics: &syn::Generics,
    runtime: &TokenStream,
) -> (TokenStream, TokenStream) {
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let statics = generics.lifetimes().map(|_| quote!('static));
    (
        quote!(#ident<#(#statics),*>),
        quote!(impl #parameters #runtime::Described for #ident #arguments #bounds),
    )
}

pub fn class(model: &Model) -> Option<TokenStream> {
    let Model { class, runtime, .. } = model;
    (!class.is_template()).then_some(())?;
    let (own, header) = own_type(&class.ident, &class.generics, runtime);
    let (summary, abi_class) = (model.own(), &model.ancestry.hierarchy[model.id]);
    let flags = summary.flags;
    let mut writer = Writer::new(runtime, own.clone(), summary.id, &abi_class.name, &class.attrs);
    let metrics = quote!(<#own as #runtime::Storage>::RECORD.metrics);
    writer.number("size", quote!(#metrics.size)).number("align", quote!(#metrics.align));
    writer.number("natural", quote!(::core::mem::align_of::<u64>()));
    writer.value("alignas", class.min_align);
    writer.flag("object", true).flag("final", flags.is_final).flag("extern", flags.is_extern);
    writer.flag("exported", flags.is_exported).flag("microsoft", flags.is_microsoft);
    if flags.is_extern {
        return Some(writer.finish(summary.id, header));
    }
    for ((Member { ty, .. }, _), base) in model.bases.iter().zip(&abi_class.bases) {
        let id = writer.id_of(&writer.in_static(ty));
        writer.line("base").number("id", id).flag("virtual", base.is_virtual);
    }
    for Member { ident, ty, attrs, vis, .. } in class.data() {
        writer.field(&name_of(ident), quote!(#ident), ty, attrs, vis);
    }
    methods(model, &mut writer);
    Some(writer.finish(summary.id, header))
}

fn methods(model: &Model, writer: &mut Writer<'_>) {
    let declared = declarations(model, writer, &mut Errors::default());
    for (index, method) in model.block.methods.iter().enumerate() {
        let summary = &model.resolved[index].summary;
        match declared.iter().find(|it| it.index == index) {
            Some(it) => {
                writer
                    .line(&format!("{:?}", it.role))
                    .value("access", format!("{:?}", it.access()));
                writer.ty("signature", &names::Type::Function(it.cpp_signature.clone().into()));
                for parameter in &it.signature.parameters {
                    writer.value("parameter", name_of(&parameter.name));
                }
                writer.flag("const", it.is_const()).flag("rust", it.flags.is_rust);
                if model.target.convention(it.flags.convention())
                    != model.target.convention(Default::default())
                {
                    writer.value("convention", format!("{:?}", it.flags.convention()));
                }
            }
            None if method.is_destructor() => {
                writer.line("Destructor").value("access", format!("{:?}", method.options.access));
            }
            None => _ = writer.line("Hidden"),
        }
        writer.value("name", &summary.cpp_name).doc(&method.attrs);
        writer
            .flag("new", method.kind == Kind::New)
            .flag("override", method.kind == Kind::Override);
        writer.flag("pure", summary.flags.is_pure).flag("final", summary.flags.is_final);
    }
    if model.destructor().is_none() {
        writer.line("Destructor").flag("override", model.has_virtual_destructor());
    }
}

/// Another name for a C++ type.
pub fn alias(
    runtime: &TokenStream,
    ident: &Ident,
    generics: &syn::Generics,
    id: u64,
    ty: &names::Type,
) -> TokenStream {
    let (own, header) = own_type(ident, generics, runtime);
    let name = Name {
        path: vec![Part::plain(&name_of(ident))],
        private: Some(id),
        keyword: Keyword::Class,
    };
    let mut writer = Writer::new(runtime, own, id, &name, &[]);
    writer.ty("wraps", ty);
    writer.finish(id, header)
}

/// A `#[derive(CppType)]`. `wrapped` is what a transparent struct holds.
pub fn cpp_type(
    input: &DeriveInput,
    runtime: &TokenStream,
    (id, name): (u64, &Name),
    wrapped: Option<&Type>,
    repr: TokenStream,
) -> TokenStream {
    let (own, header) = own_type(&input.ident, &input.generics, runtime);
    let mut writer = Writer::new(runtime, own.clone(), id, name, &input.attrs);
    writer.size_of(&own).value("repr", crate::tokens::display(repr));
    let fields: Vec<_> = match (&input.data, wrapped) {
        (_, Some(wrapped)) => {
            let ty = spell(wrapped, &mut writer).ty;
            writer.ty("wraps", &ty);
            Vec::new()
        }
        (Data::Struct(data), _) => data.fields.iter().collect(),
        (Data::Union(data), _) => data.fields.named.iter().collect(),
        (Data::Enum(data), _) => {
            for syn::Variant { ident, attrs, .. } in &data.variants {
                writer.line("variant").value("name", name_of(ident)).doc(attrs);
                writer.number("value", quote!(<#own>::#ident as i128));
            }
            Vec::new()
        }
    };
    for (index, field) in fields.iter().enumerate().filter(|(_, field)| !is_marker(&field.ty)) {
        let (name, member) = match &field.ident {
            Some(ident) => (name_of(ident), quote!(#ident)),
            None => (format!("field{index}"), syn::Index::from(index).into_token_stream()),
        };
        writer.field(&name, member, &field.ty, &field.attrs, &field.vis);
    }
    writer.finish(id, header)
}
