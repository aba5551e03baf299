//! A class as C++ declares it, which exported symbols and generated headers both follow.

mod describe;
mod lookup;
mod named;
mod spelling;
mod standard;

pub use describe::{
    class as describe_class, cpp_type as describe_cpp_type, is_wanted as is_description_wanted,
};
pub use lookup::{Lookup, is_type_text, type_text};
pub use named::{meaning, name_of_cpp_type};
use spelling::{Namer, spell};
pub use standard::name_aliases;

use crate::{
    errors::Errors,
    model::{MethodFlags, Model},
    parse::{Kind, Method, Signature},
    tokens::{bare, last_segment, segment_arguments},
};
use syn::{Type, TypeParamBound, Visibility};
use vtable_abi::names::{self, Access, MemberName};

/// What a member function is to C++.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Constructor,
    Static,
    Plain,
    Virtual,
}

/// A member function that C++ can see. The destructor is none, because every class has one.
pub struct Declaration<'a> {
    /// Its position in the `#[methods]` block.
    pub index: usize,
    pub method: &'a Method,
    pub signature: Signature,
    pub flags: MethodFlags,
    pub role: Role,
    pub cpp_name: &'a str,
    pub cpp_signature: names::Signature,
}

impl Declaration<'_> {
    /// A slot that only Rust calls is private.
    pub fn access(&self) -> Access {
        if self.flags.is_rust { Access::Private } else { self.method.options.access }
    }

    pub fn is_const(&self) -> bool {
        self.flags.is_const && matches!(self.role, Role::Plain | Role::Virtual)
    }
}

const KEEP_IN_RUST: &str = "add `#[method(rust)]` to keep it from C++";

/// The virtual methods, and for an exported class also the `pub` functions.
pub fn declarations<'a>(
    model: &'a Model,
    namer: &mut dyn Namer,
    errors: &mut Errors,
) -> Vec<Declaration<'a>> {
    let is_exported = model.own().flags.is_exported;
    let mut found = Vec::new();
    for (index, method) in model.block.methods.iter().enumerate() {
        let summary = &model.resolved[index].summary;
        let (flags, is_virtual) = (summary.flags, method.kind != Kind::Plain);
        let is_offered = matches!(method.vis, Visibility::Public(_)) && !flags.is_rust;
        if method.is_destructor() || !(is_virtual || (is_exported && is_offered)) {
            continue;
        }
        let Some(signature) = errors.keep(signature_of(method, &model.block.self_type)) else {
            continue;
        };
        let role = match () {
            _ if is_virtual => Role::Virtual,
            _ if signature.receiver.is_some() => Role::Plain,
            _ if signature.is_constructor() => Role::Constructor,
            _ => Role::Static,
        };
        let cpp_name = &*summary.cpp_name;
        if is_exported
            && role != Role::Constructor
            && (MemberName::parse(cpp_name).is_none() || names::is_keyword(cpp_name))
        {
            errors.on(
                &method.ident,
                format!("no C++ method can be called `{cpp_name}`; give it another `name = \"…\"`"),
            );
        }
        let cpp_signature = match names::Type::parse(&summary.cpp_signature) {
            // The slot only has to keep its place.
            _ if flags.is_rust => Ok(names::Signature::EMPTY),
            Ok(names::Type::Function(stated)) => complete(*stated, method, &signature, namer),
            _ => complete(unstated(&signature), method, &signature, namer),
        };
        if let Some(cpp_signature) =
            errors.keep(cpp_signature.and_then(|it| check_filled(it, method)))
        {
            found.push(Declaration {
                index,
                method,
                signature,
                flags,
                role,
                cpp_name,
                cpp_signature,
            });
        }
    }
    found
}

fn signature_of(method: &Method, class: &Type) -> syn::Result<Signature> {
    let refuse = |span, problem: &str| {
        syn::Error::new(span, format!("C++ cannot call {problem}; {KEEP_IN_RUST}"))
    };
    let signature = method.parse_signature(class).map_err(|error| {
        refuse(error.span(), "a function that is generic, `const`, `async` or `extern`")
    })?;
    if let Some(Type::ImplTrait(result)) = signature.output.as_ref().map(bare)
        && let Some(TypeParamBound::Trait(ctor)) = result.bounds.first()
        && segment_arguments(ctor.path.segments.last()).count() > 1
    {
        return Err(refuse(method.ident.span(), "a constructor that returns an error"));
    }
    Ok(signature)
}

fn unstated(signature: &Signature) -> names::Signature {
    let parameters = vec![names::Type::placeholder(); signature.parameters.len()];
    names::Signature {
        result: names::Type::placeholder(),
        parameters,
        is_variadic: signature.variadic.is_some(),
    }
}

/// Replaces each `_` with what the Rust type in its place spells.
fn complete(
    mut stated: names::Signature,
    method: &Method,
    signature: &Signature,
    namer: &mut dyn Namer,
) -> syn::Result<names::Signature> {
    let (written, needed) = (stated.parameters.len(), signature.parameters.len());
    if written != needed || stated.is_variadic != signature.variadic.is_some() {
        let span = method.options.signature.as_ref().map_or(method.ident.span(), |it| it.1);
        let message = format!(
            "write one C++ type or `_` for each parameter of `{}`, which has {needed}",
            method.ident
        );
        return Err(syn::Error::new(span, message));
    }
    namer.enter(method);
    for (ty, parameter) in stated.parameters.iter_mut().zip(&signature.parameters) {
        fill(ty, &parameter.ty, namer);
    }
    match &signature.output {
        _ if signature.is_constructor() => stated.result = names::Type::VOID,
        Some(output) => fill(&mut stated.result, output, namer),
        None => fill(&mut stated.result, &syn::parse_quote!(()), namer),
    }
    Ok(stated)
}

fn check_filled(signature: names::Signature, method: &Method) -> syn::Result<names::Signature> {
    let mut is_filled = true;
    for ty in signature.parameters.iter().chain([&signature.result]) {
        ty.visit_names(&mut |name| is_filled &= name.path != [names::Part::plain("_")]);
    }
    let message = "a `_` in `signature` stands for a whole type, or for what one `*` or `&` points to; spell out the others";
    if is_filled { Ok(signature) } else { Err(syn::Error::new(method.ident.span(), message)) }
}

/// `_` is the whole type, and the `_` of `_&` or `const _*` is what it points to.
fn fill(stated: &mut names::Type, rust: &Type, namer: &mut dyn Namer) {
    use names::Type::{Pointer, Reference, RvalueReference};
    match stated {
        _ if stated.is_placeholder() => *stated = spell(rust, namer).ty,
        Pointer(to) | Reference(to) | RvalueReference(to)
            if to.unqualified().1.is_placeholder() =>
        {
            let pointee = match spell(rust, namer).ty {
                Pointer(pointee) | Reference(pointee) => *pointee,
                other => other,
            };
            **to = pointee.unqualified().1.clone().qualified(to.unqualified().0);
        }
        _ => {}
    }
}

/// Whether the type is written as the class itself.
fn is_own(model: &Model, ty: &Type) -> bool {
    matches!(bare(ty), Type::Path(it) if it.path.segments.len() == 1)
        && last_segment(ty).is_some_and(|it| it.ident == "Self" || it.ident == model.class.ident)
}

/// Refuses the ancestors whose symbols a C++ subclass would miss.
pub fn check_ancestors(model: &Model, errors: &mut Errors) {
    for (member, base) in &model.bases {
        let subobjects = model.ancestry.hierarchy.object(*base);
        let mut classes = subobjects.iter().map(|subobject| &model.ancestry[subobject.class]);
        let problem = classes.find_map(|class| match class.flags {
            flags if flags.is_exported || flags.is_pod => None,
            flags if !flags.is_extern => Some((class, "`export` and a `name`")),
            flags => (!flags.is_named).then_some((class, "a `name`")),
        });
        if let Some((class, missing)) = problem {
            errors.on(&member.ty, format!("C++ needs every base of an exported class; give the `#[class]` of `{}` {missing}", class.name));
        }
    }
}
