//! The C++ type that a Rust type spells.

use crate::{
    parse::Method,
    tokens::{bare, is_void, last_segment, segment_arguments},
};
use syn::{Expr, ExprLit, GenericArgument, Lit, PathSegment, ReturnType, Type, TypeParamBound};
use vtable_abi::names::{self, Builtin, Qualifiers};

const BUILTINS: [(&str, &str); 27] = [
    ("bool", "bool"),
    ("f32", "float"),
    ("f64", "double"),
    ("i8", "int8_t"),
    ("i16", "int16_t"),
    ("i32", "int32_t"),
    ("i64", "int64_t"),
    ("isize", "ptrdiff_t"),
    ("u8", "uint8_t"),
    ("u16", "uint16_t"),
    ("u32", "uint32_t"),
    ("u64", "uint64_t"),
    ("usize", "size_t"),
    ("c_void", "void"),
    ("c_char", "char"),
    ("c_schar", "signed char"),
    ("c_uchar", "unsigned char"),
    ("c_short", "short"),
    ("c_ushort", "unsigned short"),
    ("c_int", "int"),
    ("c_uint", "unsigned int"),
    ("c_long", "long"),
    ("c_ulong", "unsigned long"),
    ("c_longlong", "long long"),
    ("c_ulonglong", "unsigned long long"),
    ("c_float", "float"),
    ("c_double", "double"),
];

/// Names the types whose spelling says too little.
pub trait Namer {
    /// Announces the method whose types come next.
    fn enter(&mut self, _method: &Method) {}

    /// The type, or a stand-in if it is not known yet or at all.
    fn name(&mut self, ty: &Type) -> names::Type;
}

pub struct Spelled {
    pub ty: names::Type,
    /// Whether it may change behind a shared reference.
    pub is_cell: bool,
}

pub fn spell(ty: &Type, namer: &mut dyn Namer) -> Spelled {
    let plain = |ty| Spelled { ty, is_cell: false };
    match bare(ty) {
        ty if is_void(ty) => plain(names::Type::VOID),
        Type::Reference(it) => {
            plain(names::Type::Reference(referent(&it.elem, it.mutability.is_some(), namer).into()))
        }
        Type::Ptr(it) => {
            let is_mutable = matches!(it.mutability, syn::PointerMutability::Mut(_));
            plain(names::Type::Pointer(referent(&it.elem, is_mutable, namer).into()))
        }
        Type::Array(array) => {
            let Expr::Lit(ExprLit { lit: Lit::Int(length), .. }) = &array.len else {
                return plain(namer.name(ty));
            };
            let element = spell(&array.elem, namer);
            let length = length.base10_parse().unwrap_or_default();
            Spelled { ty: names::Type::Array(element.ty.into(), length), ..element }
        }
        Type::FnPtr(function) if is_c_function(function) => {
            let result = match &function.output {
                ReturnType::Type(_, result) => spell(result, namer).ty,
                ReturnType::Default => names::Type::VOID,
            };
            let parameters = function.inputs.iter().map(|it| spell(&it.ty, namer).ty).collect();
            let is_variadic = function.variadic.is_some();
            let signature = names::Signature { result, parameters, is_variadic };
            plain(names::Type::Pointer(names::Type::Function(signature.into()).into()))
        }
        Type::ImplTrait(it) => match it.bounds.first() {
            Some(TypeParamBound::Trait(bound)) => spell_path(ty, bound.path.segments.last(), namer),
            _ => plain(namer.name(ty)),
        },
        _ => spell_path(ty, last_segment(ty), namer),
    }
}

fn spell_path(ty: &Type, last: Option<&PathSegment>, namer: &mut dyn Namer) -> Spelled {
    let name = last.map(|last| last.ident.to_string()).unwrap_or_default();
    let argument = match segment_arguments(last).collect::<Vec<_>>()[..] {
        [GenericArgument::Type(argument)] => Some(argument),
        _ => None,
    };
    let ty = match (&*name, argument) {
        ("Cell" | "UnsafeCell", Some(inner)) => {
            return Spelled { is_cell: true, ..spell(inner, namer) };
        }
        ("ByValue" | "Ctor" | "ManuallyDrop" | "MaybeUninit", Some(inner)) => {
            return spell(inner, namer);
        }
        ("NonNull", Some(inner)) => names::Type::Pointer(referent(inner, true, namer).into()),
        ("Option", Some(inner)) if is_never_null(inner) => match spell(inner, namer).ty {
            names::Type::Reference(referent) => names::Type::Pointer(referent),
            pointer => pointer,
        },
        _ => {
            let row = BUILTINS.iter().find(|row| row.0 == name);
            let builtin = row.and_then(|row| Builtin::named(row.1));
            builtin.map_or_else(|| namer.name(ty), names::Type::Builtin)
        }
    };
    Spelled { ty, is_cell: name == "CppStringCell" }
}

fn referent(ty: &Type, is_mutable: bool, namer: &mut dyn Namer) -> names::Type {
    let Spelled { ty, is_cell } = spell(ty, namer);
    if is_mutable || is_cell { ty } else { ty.qualified(Qualifiers::CONST) }
}

fn is_never_null(ty: &Type) -> bool {
    matches!(bare(ty), Type::Reference(_) | Type::FnPtr(_))
        || last_segment(ty).is_some_and(|last| last.ident == "NonNull")
}

fn is_c_function(function: &syn::TypeFnPtr) -> bool {
    let is_c = |name: &syn::LitStr| matches!(&*name.value(), "C" | "C-unwind");
    function.abi.as_ref().is_some_and(|abi| abi.name.as_ref().is_none_or(is_c))
}
