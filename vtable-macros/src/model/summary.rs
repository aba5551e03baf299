//! What a class tells its subclasses, and its text form inside the carrier macro.
//!
//! It holds names and flags, never types: those would resolve where the subclass is written.

use std::fmt::Write;
use vtable_abi::{Abi, Convention, Dispatch};

/// Changes with the text form, and with anything that a subclass assumes of a base's expansion.
const FORMAT: &str = "vtable 4";

/// Defines a struct of flags whose text form is one letter for each that is set.
macro_rules! flags {
    ($name:ident { $($(#[$doc:meta])* $flag:ident = $letter:literal,)* }) => {
        #[derive(Clone, Copy, Default)]
        pub struct $name { $($(#[$doc])* pub $flag: bool,)* }

        impl $name {
            fn encode(self) -> String {
                [$((self.$flag, $letter)),*].into_iter().filter_map(|(is_set, letter)| is_set.then_some(letter)).collect()
            }

            fn decode(letters: &str) -> Self {
                Self { $($flag: letters.contains($letter),)* }
            }
        }
    };
}

flags!(ClassFlags {
    is_named = 'n',
    is_struct = 's',
    is_final = 'f',
    is_extern = 'x',
    is_send = 'S',
    is_sync = 'Y',
    is_microsoft = 'm',
    has_fields = 'd',
    /// C++ declares it `dllimport`.
    is_imported = 'I',
    /// C++ can construct it and derive from it.
    is_exported = 'E',
    /// C++ declares no constructor or destructor for it.
    lacks_constructor = 'V',
    /// It is `extern`, and only some of its members are declared.
    is_partial = 'p',
    /// It states its `size`.
    is_sized = 'z',
    /// It states its `slots`.
    has_length = 'l',
    /// Its `drop` has a body, a symbol or an address.
    has_own_destructor = '~',
    /// The spelling of it and its ancestors shows that destroying it runs no code.
    is_inert = 'i',
    /// It states its `table`.
    has_table = 't',
    /// It is a `CppType`.
    is_pod = 'O',
    /// It has parameters of any kind.
    is_generic = 'g',
    /// It or an ancestor had errors, so its methods may be missing from the summary.
    is_broken = 'b',
});

flags!(MethodFlags {
    is_virtual = 'v',
    is_pure = 'p',
    is_final = 'f',
    is_unsafe = 'u',
    /// It states its `slot`.
    is_numbered = '#',
    /// It takes `this: *mut Self`.
    is_raw = 'R',
    /// It ends in `...`.
    is_variadic = '.',
    /// It, or something that it overrides, is `pub`.
    is_public = 'P',
    is_rust = 'r',
    is_const = 'k',
    is_stdcall = 's',
    is_cdecl = 'c',
    /// An `extern` or exported class declares it, or declared what it overrides.
    is_from_cpp = 'x',
    /// It has the signature of all that it overrides, and so no constant of its own for it.
    repeats_signature = '=',
    /// Its body is in C++, under a symbol that cannot be derived because the class has no name.
    is_unreachable = '?',
});

#[derive(Clone)]
pub struct Summary {
    pub id: u64,
    /// The C++ name, or else the Rust name.
    pub name: String,
    pub rust_name: String,
    pub flags: ClassFlags,
    pub bases: Vec<BaseSummary>,
    pub methods: Vec<MethodSummary>,
}

#[derive(Clone)]
pub struct BaseSummary {
    pub id: u64,
    /// Tells instances of a generic base apart.
    pub instance: u64,
    pub field: String,
    pub is_virtual: bool,
}

#[derive(Clone)]
pub struct MethodSummary {
    /// The Rust name, or `DESTRUCTOR`.
    pub key: String,
    pub cpp_name: String,
    /// The C++ signature that the user stated, or nothing.
    pub cpp_signature: String,
    /// See `vtable_abi::Method::result`.
    pub result: u64,
    pub flags: MethodFlags,
}

impl ClassFlags {
    pub fn abi(self) -> Abi {
        if self.is_microsoft { Abi::Microsoft } else { Abi::Itanium }
    }
}

impl MethodFlags {
    pub fn dispatch(self) -> Dispatch {
        match (self.is_virtual, self.is_pure) {
            (false, _) => Dispatch::Static,
            (true, false) => Dispatch::Virtual,
            (true, true) => Dispatch::Pure,
        }
    }

    pub fn convention(self) -> Convention {
        match (self.is_stdcall, self.is_cdecl) {
            (true, _) => Convention::Stdcall,
            (_, true) => Convention::Cdecl,
            _ => Convention::Thiscall,
        }
    }
}

/// One line per class, base and method, with tabs between the columns.
pub fn encode<'a>(classes: impl Iterator<Item = &'a Summary>) -> String {
    let mut text = FORMAT.to_owned();
    for class in classes {
        let _ = write!(
            text,
            "\nclass\t{:x}\t{}\t{}\t{}",
            class.id,
            class.name,
            class.flags.encode(),
            class.rust_name
        );
        for base in &class.bases {
            let kind = if base.is_virtual { "virtual" } else { "base" };
            let _ = write!(text, "\n{kind}\t{:x}\t{:x}\t{}", base.id, base.instance, base.field);
        }
        for method in &class.methods {
            let _ = write!(
                text,
                "\nfn\t{}\t{}\t{}\t{}\t{:x}",
                method.key,
                method.cpp_name,
                method.flags.encode(),
                method.cpp_signature,
                method.result
            );
        }
    }
    text
}

/// `None` if another version wrote the text.
pub fn decode(text: &str) -> Option<Vec<Summary>> {
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let mut lines = text.lines();
    lines.next().filter(|format| *format == FORMAT)?;
    let mut classes: Vec<Summary> = Vec::new();
    for line in lines {
        let mut columns = line.split('\t');
        match [columns.next()?, columns.next()?, columns.next()?, columns.next()?] {
            ["class", id, name, flags] => classes.push(Summary {
                id: hex(id)?,
                name: name.into(),
                rust_name: columns.next()?.into(),
                flags: ClassFlags::decode(flags),
                bases: Vec::new(),
                methods: Vec::new(),
            }),
            [kind @ ("base" | "virtual"), id, instance, field] => {
                classes.last_mut()?.bases.push(BaseSummary {
                    id: hex(id)?,
                    instance: hex(instance)?,
                    field: field.into(),
                    is_virtual: kind == "virtual",
                });
            }
            ["fn", key, cpp_name, flags] => {
                let method = MethodSummary {
                    key: key.into(),
                    cpp_name: cpp_name.into(),
                    cpp_signature: columns.next()?.into(),
                    result: hex(columns.next()?)?,
                    flags: MethodFlags::decode(flags),
                };
                classes.last_mut()?.methods.push(method);
            }
            _ => return None,
        }
    }
    Some(classes)
}
