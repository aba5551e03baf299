//! C++ types as Rust types.

use super::{Writer, marks::foreign, modules::is_reserved_for_types};
use crate::{
    ast::{is_accessible, is_record, names, record_of},
    model::{
        Form,
        parts::measure,
        standard::{Standard, recognise},
    },
};
use clang::{CallingConvention, Entity, Type, TypeKind};

/// Typedefs that Rust has a type for on every target.
const KNOWN: [(&str, &str); 13] = [
    ("size_t", "usize"),
    ("ssize_t", "isize"),
    ("ptrdiff_t", "isize"),
    ("uintptr_t", "usize"),
    ("intptr_t", "isize"),
    ("int8_t", "i8"),
    ("int16_t", "i16"),
    ("int32_t", "i32"),
    ("int64_t", "i64"),
    ("uint8_t", "u8"),
    ("uint16_t", "u16"),
    ("uint32_t", "u32"),
    ("uint64_t", "u64"),
];
/// `CppType` covers function pointers with up to this many parameters.
const MAX_CALLBACK_PARAMETERS: usize = 8;

pub fn is_reference(ty: Type<'_>) -> bool {
    matches!(
        ty.get_canonical_type().get_kind(),
        TypeKind::LValueReference | TypeKind::RValueReference
    )
}

pub fn void_pointer() -> String {
    format!("*mut {}", foreign("core::ffi::c_void"))
}

pub fn opaque_bytes(size: usize, align: usize) -> String {
    format!("{}<{size}, {align}>", foreign("vtable_rt::imported::Opaque"))
}

/// A number, `bool` or `void`.
pub fn builtin(ty: Type<'_>) -> Option<String> {
    use TypeKind::*;
    let c = |name: &str| foreign(&format!("core::ffi::c_{name}"));
    let ty = ty.get_canonical_type();
    Some(match ty.get_kind() {
        Void => c("void"),
        Bool => "bool".into(),
        CharS | CharU => c("char"),
        SChar => "i8".into(),
        UChar => "u8".into(),
        Short => "i16".into(),
        UShort | Char16 => "u16".into(),
        Int => "i32".into(),
        UInt | Char32 => "u32".into(),
        Long => c("long"),
        ULong => c("ulong"),
        LongLong => "i64".into(),
        ULongLong => "u64".into(),
        WChar => if measure(ty).0 == 2 { "u16" } else { "i32" }.into(),
        Float => "f32".into(),
        Double | LongDouble if measure(ty).0 == 8 => "f64".into(),
        Nullptr => void_pointer(),
        _ if ty.get_display_name().ends_with("char8_t") => "u8".into(),
        _ => return None,
    })
}

/// One step from a name towards the type that it stands for.
fn desugared(ty: Type<'_>) -> Option<Type<'_>> {
    match ty.get_kind() {
        TypeKind::Elaborated => ty.get_elaborated_type(),
        TypeKind::Typedef => ty.get_declaration()?.get_typedef_underlying_type(),
        TypeKind::Unexposed | TypeKind::Auto => {
            Some(ty.get_canonical_type()).filter(|it| *it != ty)
        }
        _ => None,
    }
}

/// The type as written, past any names for the whole of it.
pub fn structure(ty: Type<'_>) -> Type<'_> {
    desugared(ty).map_or(ty, structure)
}

pub fn is_const(ty: Type<'_>) -> bool {
    let ty = ty.get_canonical_type();
    ty.is_const_qualified() || ty.get_element_type().is_some_and(is_const)
}

impl<'tu> Writer<'_, 'tu> {
    /// The type of a value in memory. A reference is a pointer there.
    pub fn stored(&mut self, ty: Type<'tu>) -> String {
        self.stored_as(ty, is_const(ty))
    }

    pub fn stored_as(&mut self, ty: Type<'tu>, is_const: bool) -> String {
        let canonical = ty.get_canonical_type();
        if matches!(ty.get_kind(), TypeKind::Typedef | TypeKind::Unexposed)
            && canonical.is_integer()
        {
            let name = ty.get_display_name();
            let known =
                KNOWN.iter().find(|(known, _)| name.rsplit([':', ' ']).next() == Some(known));
            if let Some((_, rust)) = known {
                return (*rust).into();
            }
        }
        if let Some(typedef) = self.kept_typedef(ty) {
            return self.path(typedef);
        }
        if let Some(inner) = desugared(ty) {
            return self.stored_as(inner, is_const);
        }
        if let Some(pointee) =
            ty.get_pointee_type().filter(|_| ty.get_kind() != TypeKind::MemberPointer)
        {
            return self.pointer_to(pointee);
        }
        if let Some(class) = record_of(ty) {
            return self.standard(class, is_const).unwrap_or_else(|| self.path(class));
        }
        let (size, align) = measure(ty);
        match (ty.get_kind(), ty.get_element_type(), ty.get_declaration()) {
            (TypeKind::ConstantArray | TypeKind::IncompleteArray, Some(element), _) => {
                format!("[{}; {}]", self.stored_as(element, is_const), ty.get_size().unwrap_or(0))
            }
            (TypeKind::Enum, _, Some(declaration)) if size <= 8 => {
                self.path(declaration.get_definition().unwrap_or(declaration))
            }
            _ => builtin(ty).unwrap_or_else(|| opaque_bytes(size, align)),
        }
    }

    /// The typedef, if it is the library's own and means the same wherever it stands.
    fn kept_typedef(&self, ty: Type<'tu>) -> Option<Entity<'tu>> {
        let typedef = ty.get_declaration().filter(|_| ty.get_kind() == TypeKind::Typedef)?;
        let (name, canonical) = (typedef.get_name()?, ty.get_canonical_type());
        let same_name =
            canonical.get_declaration().and_then(names::name).is_some_and(|it| it == name);
        let is_in_instance =
            |scope: &Entity<'_>| is_record(*scope) && scope.get_template().is_some();
        let is_kept = !same_name
            && is_accessible(typedef)
            && !is_reference(ty)
            && !is_reserved_for_types(&name)
            && !names::is_standard(typedef)
            && !names::scopes(typedef).iter().any(is_in_instance)
            && !matches!(canonical.get_kind(), TypeKind::FunctionPrototype | TypeKind::Void)
            && record_of(ty).is_none_or(|class| recognise(class, self.model.ast.target).is_none());
        is_kept.then(|| typedef.get_canonical_entity())
    }

    /// The type of `vtable-rt` for a class of the standard library.
    fn standard(&mut self, class: Entity<'tu>, is_const: bool) -> Option<String> {
        let (kind, library) = self.standard_kind(class)?;
        let name = |name: &str| foreign(&format!("vtable_rt::{library}::{name}"));
        Some(match kind {
            Standard::String => name(if is_const { "CppString" } else { "CppStringCell" }),
            Standard::StringView => format!("{}<'static>", name("StringView")),
            Standard::UniquePtr(owned) => format!("{}<{}>", name("UniquePtr"), self.path(owned)),
            Standard::SharedPtr(owned) => format!("{}<{}>", name("SharedPtr"), self.path(owned)),
        })
    }

    pub fn standard_kind(&self, class: Entity<'tu>) -> Option<(Standard<'tu>, &'static str)> {
        let found =
            recognise(class, self.model.ast.target).filter(|_| self.model.record(class).is_none());
        found.filter(|(kind, _)| match kind {
            Standard::UniquePtr(owned) | Standard::SharedPtr(owned) => self.model.is_class(*owned),
            Standard::String | Standard::StringView => true,
        })
    }

    pub fn pointer_to(&mut self, pointee: Type<'tu>) -> String {
        if pointee.get_canonical_type().get_kind() == TypeKind::FunctionPrototype {
            return self.callback(structure(pointee)).unwrap_or_else(void_pointer);
        }
        format!("*{} {}", if is_const(pointee) { "const" } else { "mut" }, self.stored(pointee))
    }

    fn callback(&mut self, function: Type<'tu>) -> Option<String> {
        let abi = match function.get_calling_convention()? {
            CallingConvention::Cdecl => "C-unwind",
            CallingConvention::Stdcall => "system-unwind",
            _ => return None,
        };
        let (parameters, result) = (function.get_argument_types()?, function.get_result_type()?);
        // Only the macros know how a target passes a struct that is not C's.
        let is_foreign = |ty: &Type<'tu>| record_of(*ty).is_some() && !ty.is_pod();
        if function.is_variadic()
            || parameters.len() > MAX_CALLBACK_PARAMETERS
            || parameters.iter().chain([&result]).any(is_foreign)
        {
            return None;
        }
        let parameters: Result<Vec<_>, _> =
            parameters.into_iter().map(|ty| self.passed(ty)).collect();
        let (parameters, result) = (parameters.ok()?.join(", "), self.result(result).ok()?);
        let option = foreign("core::prelude::v1::Option");
        Some(format!("{option}<unsafe extern \"{abi}\" fn({parameters}){result}>"))
    }

    /// Whether it is a `string_view`, of which C++ does not say how long it is valid.
    pub fn is_view(&self, ty: Type<'tu>) -> bool {
        matches!(
            record_of(ty).and_then(|it| self.standard_kind(it)),
            Some((Standard::StringView, _))
        )
    }

    /// Whether it is a class that crosses a call by being constructed in place.
    pub fn is_object(&self, ty: Type<'tu>) -> bool {
        record_of(ty).is_some_and(|class| match self.model.form(class) {
            Some(Form::Class | Form::Sealed) => {
                !self.model.ast.traits(class).is_trivial() && !class.is_abstract_record()
            }
            _ => self.standard_kind(class).is_some() && !self.is_view(ty),
        })
    }

    /// Whether its Rust type is `Copy`.
    pub fn is_copy(&self, ty: Type<'tu>) -> bool {
        let ty = ty.get_canonical_type();
        match (ty.get_kind(), record_of(ty)) {
            (_, Some(class)) => self.model.is_value(class),
            (TypeKind::ConstantArray | TypeKind::IncompleteArray, _) => {
                ty.get_element_type().is_some_and(|element| self.is_copy(element))
            }
            (TypeKind::Pointer | TypeKind::LValueReference | TypeKind::RValueReference, _) => true,
            (TypeKind::Enum, _) => measure(ty).0 <= 8,
            _ => builtin(ty).is_some(),
        }
    }
}

/// Whether its Rust type, or that inside an enum, is signed.
pub fn is_signed(ty: Type<'_>) -> bool {
    let ty = ty.get_canonical_type();
    match ty.get_declaration().and_then(|it| it.get_enum_underlying_type()) {
        Some(underlying) => is_signed(underlying),
        None => ty.is_signed_integer() && !(ty.get_kind() == TypeKind::WChar && measure(ty).0 == 2),
    }
}
