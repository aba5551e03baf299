//! What the spelling of a Rust type shows of it.

use super::declared::{Declared, File};
use syn::{GenericArgument, Path, PathArguments, Type, TypeParamBound};
use vtable_abi::{Os, Target};

/// Types that have the bytes of their argument.
const WRAPPERS: [&str; 9] = [
    "Cell",
    "UnsafeCell",
    "Unaligned",
    "MaybeUninit",
    "ManuallyDrop",
    "Option",
    "Pin",
    "NonZero",
    "Wrapping",
];
/// Aliases may run in a circle, since rustc has not seen the file yet.
const MAX_DEPTH: usize = 32;

pub enum Shape<'a> {
    Bool,
    /// Of so many bytes.
    Integer(usize),
    Float(usize),
    Pointer(Box<Self>),
    Array(Box<Self>),
    /// An object that crosses a call, as a `ByValue` or else as a `Ctor`.
    Object {
        class: Box<Self>,
        is_argument: bool,
    },
    /// A type in the same file.
    Declared(&'a Declared),
    /// Bytes that stand for anything.
    Opaque,
    Unknown,
}

impl Shape<'_> {
    /// Itself, or what an array has in all its dimensions.
    pub fn element(&self) -> &Self {
        if let Self::Array(element) = self { element.element() } else { self }
    }
}

/// Where a type is spelled.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub file: &'a File,
    pub owner: &'a Declared,
    pub target: Target,
}

impl<'a> Scope<'a> {
    pub fn shape(self, spelling: &str) -> Shape<'a> {
        self.parse(spelling, &self.owner.module, 0)
    }

    /// Whether the owner is partial, by itself or through a base in the file.
    pub fn is_partial(self) -> bool {
        let (mut family, mut next) = (vec![self.owner], 0);
        while let Some(&owner) = family.get(next) {
            for base in &owner.bases {
                if let Shape::Declared(base) = (Self { owner, ..self }).shape(&base.ty)
                    && !family.iter().any(|known| std::ptr::eq(*known, base))
                {
                    family.push(base);
                }
            }
            next += 1;
        }
        family.iter().any(|class| class.leaves_gaps)
    }

    fn parse(self, spelling: &str, module: &str, depth: usize) -> Shape<'a> {
        let ty = syn::parse_str(spelling).ok().filter(|_| depth < MAX_DEPTH);
        ty.map_or(Shape::Unknown, |ty| self.of_type(&ty, module, depth))
    }

    fn of_type(self, ty: &Type, module: &str, depth: usize) -> Shape<'a> {
        let inner = |ty: &Type| Box::new(self.of_type(ty, module, depth));
        match ty {
            Type::Ptr(pointer) => Shape::Pointer(inner(&pointer.elem)),
            Type::Reference(reference) => Shape::Pointer(inner(&reference.elem)),
            Type::FnPtr(_) => Shape::Pointer(Box::new(Shape::Unknown)),
            Type::Array(array) => Shape::Array(inner(&array.elem)),
            Type::Paren(parenthesised) => *inner(&parenthesised.elem),
            Type::Path(path) if path.qself.is_none() => self.of_path(&path.path, module, depth),
            Type::ImplTrait(it) => match it.bounds.first() {
                Some(TypeParamBound::Trait(bound)) => self.of_path(&bound.path, module, depth),
                _ => Shape::Unknown,
            },
            _ => Shape::Unknown,
        }
    }

    fn of_path(self, path: &Path, module: &str, depth: usize) -> Shape<'a> {
        if path.is_ident("Self") {
            return Shape::Declared(self.owner);
        }
        let Some(last) = path.segments.last() else { return Shape::Unknown };
        let name = last.ident.to_string();
        let PathArguments::AngleBracketed(list) = &last.arguments else {
            return self.in_file(path, module, depth).unwrap_or_else(|| self.number(&name));
        };
        let argument = || match list.args.first() {
            Some(GenericArgument::Type(ty)) => self.of_type(ty, module, depth),
            _ => Shape::Unknown,
        };
        match &*name {
            _ if WRAPPERS.contains(&&*name) => argument(),
            "NonNull" | "AtomicPtr" => Shape::Pointer(argument().into()),
            "ByValue" | "Ctor" => {
                Shape::Object { class: argument().into(), is_argument: name == "ByValue" }
            }
            "Opaque" => Shape::Opaque,
            _ => Shape::Unknown,
        }
    }

    /// The type or alias that the file defines at this path. It does not follow a `use`.
    fn in_file(self, path: &Path, module: &str, depth: usize) -> Option<Shape<'a>> {
        let mut parts: Vec<_> = module.split_terminator("::").map(String::from).collect();
        for segment in &path.segments {
            match &*segment.ident.to_string() {
                "self" => {}
                "super" => _ = parts.pop()?,
                name => parts.push(name.trim_start_matches("r#").into()),
            }
        }
        let name = parts.pop().filter(|_| path.leading_colon.is_none())?;
        let module: String = parts.iter().map(|part| format!("{part}::")).collect();
        let alias = || self.file.aliases.get(&format!("{module}{name}"));
        match self.file.types.iter().find(|it| it.name == name && it.module == module) {
            Some(declared) => Some(Shape::Declared(declared)),
            None => alias().map(|ty| self.parse(ty, &module, depth + 1)),
        }
    }

    fn number(self, name: &str) -> Shape<'a> {
        let word = self.target.pointer_size();
        let atomic = name.strip_prefix("Atomic").map(str::to_lowercase);
        Shape::Integer(match atomic.as_deref().unwrap_or(name) {
            "bool" => return Shape::Bool,
            "f32" | "c_float" => return Shape::Float(4),
            "f64" | "c_double" => return Shape::Float(8),
            "i8" | "u8" | "c_char" | "c_schar" | "c_uchar" => 1,
            "i16" | "u16" | "c_short" | "c_ushort" => 2,
            "i32" | "u32" | "c_int" | "c_uint" => 4,
            "i64" | "u64" | "c_longlong" | "c_ulonglong" => 8,
            "c_long" | "c_ulong" if self.target.os == Os::Windows => 4,
            "c_long" | "c_ulong" | "isize" | "usize" => word,
            _ => return Shape::Unknown,
        })
    }
}
