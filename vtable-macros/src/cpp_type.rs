//! `#[derive(CppType)]`.

use crate::{
    chain::{carrier_of, unique_id},
    errors::Errors,
    interface,
    parse::{ClassOptions, Mode},
    tokens::{as_group, find_ident, is_extern_function, is_ident, is_marker, is_scalar, located},
};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Data, DeriveInput, Fields, Type, WherePredicate};

const ENUM_TYPES: [&str; 11] =
    ["C", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// The tokens inside every `#[name(…)]`, with commas between.
fn arguments(attrs: &[Attribute], name: &str) -> TokenStream {
    let lists = attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident(name))
        .filter_map(|attribute| attribute.meta.require_list().ok());
    let lists = lists.map(|list| &list.tokens);
    quote!(#(#lists),*)
}

/// The `N` of each `align(N)` among the arguments of `#[repr]`.
fn requested_alignments(repr: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<_> = repr.into_iter().collect();
    let pairs = tokens.windows(2).filter(|pair| is_ident(&pair[0], "align"));
    pairs.filter_map(|pair| as_group(&pair[1], Delimiter::Parenthesis)).map(Group::stream).collect()
}

pub fn derive(item: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(item.clone())?;
    let DeriveInput { attrs, vis, ident, generics, data } = input.clone();
    let mut errors = Errors::default();
    let options = arguments(&attrs, "cpp");
    let ClassOptions { runtime: public, name, .. } =
        ClassOptions::parse_pod(options.clone(), &mut errors);
    let runtime = quote!(#public::__private);
    let repr: Vec<Ident> = (arguments(&attrs, "repr").into_iter())
        .filter_map(|token| match token {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        })
        .collect();
    let has_repr = |name: &str| repr.iter().any(|ident| ident == name);

    let fields: Vec<&Type> = match &data {
        Data::Struct(data) => {
            data.fields.iter().map(|field| &field.ty).filter(|ty| !is_marker(ty)).collect()
        }
        Data::Union(data) => data.fields.named.iter().map(|field| &field.ty).collect(),
        Data::Enum(data) => {
            if let Some(variant) = data.variants.iter().find(|variant| !variant.fields.is_empty()) {
                errors.on(&variant.fields, "a C++ enum holds no data; remove these fields, or declare a struct with a union");
            } else if !ENUM_TYPES.into_iter().any(has_repr) {
                errors.on(
                    &ident,
                    "add `#[repr(C)]`, or the enum's underlying type as in `#[repr(u8)]`",
                );
            }
            Vec::new()
        }
    };
    let is_enum = matches!(data, Data::Enum(_));
    let wrapped = fields.first().filter(|_| has_repr("transparent"));
    if !is_enum && !has_repr("C") && wrapped.is_none() {
        errors.on(&ident, "add `#[repr(C)]`, so that the fields lie where C++ puts them");
    }
    let is_empty = !is_enum && fields.is_empty();
    if let Some(align) = repr.iter().find(|ident| *ident == "align").filter(|_| is_empty || is_enum)
    {
        errors.on(align, "C++ would pass an over-aligned empty struct or enum differently; use a struct with a byte array of its size");
    }

    let (impl_generics, type_generics, _) = generics.split_for_impl();
    let mut bounds =
        generics.where_clause.clone().map(|clause| clause.predicates).unwrap_or_default();
    // Bounds on the fields rather than the parameters let `*const T` point to anything.
    let is_generic = |ty: &Type| {
        let is_parameter = |name: &Ident| generics.type_params().any(|own| own.ident == *name);
        find_ident(ty.to_token_stream(), &is_parameter).is_some()
    };
    for ty in fields.iter().filter(|ty| is_generic(ty) && !is_scalar(ty)) {
        bounds.push(syn::parse_quote!(#ty: #public::CppField));
        bounds.extend(
            wrapped.map(|_| -> WherePredicate { syn::parse_quote!(#ty: #public::CppType) }),
        );
    }
    let anatomy_of = |ty: &Type, item: TokenStream| {
        if is_extern_function(ty) {
            return quote!(#runtime::Anatomy::integer::<#ty>());
        }
        quote!(<#ty as #public::#item)
    };
    let field_anatomies = fields.iter().map(|ty| anatomy_of(ty, quote!(CppField > ::FIELD)));
    let anatomy = match wrapped {
        Some(inner) => {
            let anatomy = anatomy_of(inner, quote!(CppType > ::ANATOMY));
            quote!({ #(let _ = #field_anatomies;)* #anatomy })
        }
        None if is_enum => quote!(#runtime::Anatomy::integer::<Self>()),
        None => {
            let is_union = matches!(data, Data::Union(_));
            let align = requested_alignments(arguments(&attrs, "repr")).pop().unwrap_or(quote!(1));
            let record = quote!(#runtime::Anatomy::record::<Self>(&[#(#field_anatomies),*], #is_union, #align));
            if is_empty {
                record
            } else {
                let check = located(quote!(#runtime::check_record), ident.span());
                quote_spanned!(ident.span()=> #check(#record))
            }
        }
    };
    let passed = if is_empty { quote!(#runtime::EmptyRecord) } else { quote!(Self) };
    let field_impl = (!is_empty).then(|| {
        quote! {
            unsafe impl #impl_generics #public::CppField for #ident #type_generics where #bounds {
                const FIELD: #runtime::Anatomy = <Self as #public::CppType>::ANATOMY;
            }
        }
    });
    let found = located(quote!(#runtime::Probe::<Self>::DESTRUCTOR), ident.span());
    let check_now = (generics.params.is_empty())
        .then(|| quote!(const _: #runtime::Anatomy = <#ident as #public::CppType>::ANATOMY;));

    let (id, is_template) =
        (unique_id(&item), generics.params.len() > generics.lifetimes().count());
    let name = interface::name_of_cpp_type(&input, name.map(|(name, _)| name), wrapped.is_some());
    let description = (interface::is_description_wanted() && !is_template).then(|| {
        interface::describe_cpp_type(
            &input,
            &runtime,
            (id, &name),
            wrapped.copied(),
            arguments(&attrs, "repr"),
        )
    });
    let base = match &data {
        Data::Struct(data)
            if errors.is_empty()
                && generics.params.is_empty()
                && !matches!(data.fields, Fields::Unnamed(_))
                && has_repr("C")
                && !has_repr("packed") =>
        {
            let (mode, repr) = (Mode::Pod, arguments(&attrs, "repr"));
            let (names, types): (Vec<_>, Vec<_>) =
                data.fields.iter().map(|field| (&field.ident, &field.ty)).unzip();
            quote!(#runtime::with_target! { [] #mode #id (#options) { #[repr(#repr)] #vis struct #ident { #(#names: #types),* } } impl #ident {} })
        }
        // What cannot be a base still tells exported classes its name.
        _ => (interface::meaning(&name, wrapped.copied()).filter(|_| !is_template))
            .map(|ty| carrier_of(&vis, &ident, id, &interface::type_text(&ty)))
            .unwrap_or_default(),
    };
    Ok(quote! {
        #errors
        unsafe impl #impl_generics #public::CppType for #ident #type_generics where #bounds {
            const ANATOMY: #runtime::Anatomy = {
                use #runtime::CppDefaults as _;
                #runtime::must_be_trivial(#found);
                #anatomy
            };
            type Passed = #passed;
        }
        #field_impl
        #check_now
        #base
        #description
    })
}
