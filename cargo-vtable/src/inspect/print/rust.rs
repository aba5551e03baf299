//! Partial Rust declarations to start from.
//!
//! A binary has no result types, and a stripped one no parameters, so every method is `unsafe`.

use std::collections::{HashMap, HashSet};
use std::io::{Result, Write};

use heck::{ToSnakeCase, ToUpperCamelCase};
use vtable_abi::names::{Keyword, Name};
use vtable_abi::{Arch, Os, Target};

use crate::inspect::model::{Abi, Binary, Class, ClassId, Slot, SlotKind, Table};
use crate::inspect::names::{self, last_outside_brackets};

/// Rust's keywords, and the names that a class or the prelude already has.
const RESERVED: &str = "abstract as async await become box break const continue crate do drop dyn \
    dynamic_cast else enum extern false final fn for gen if impl in let loop macro match mod move \
    mut new override priv pub ref return self static struct super trait true try type typeof unsafe \
    unsized upcast use virtual where while yield Self Ctor Owned CppType Class";

pub fn print(out: &mut dyn Write, binary: &Binary, classes: &[&Class]) -> Result<()> {
    let family = binary.with_bases(classes);
    let mut printer = Printer {
        binary,
        slots: known_slots(binary),
        derived: derived_tables(binary),
        names: HashMap::new(),
        methods: HashMap::new(),
    };
    let mut taken = HashSet::new();
    for class in &family {
        printer.names.insert(class.id, unique(type_name(&class.name), &mut taken));
    }
    writeln!(
        out,
        "// The classes of an {} {} file, as far as it tells.",
        binary.architecture, binary.format
    )?;
    writeln!(out, "// Give a method its parameters and result before you call it.\n")?;
    writeln!(out, "use vtable_rt::prelude::*;")?;
    for class in family {
        printer.structure(out, class)?;
        printer.methods(out, class)?;
    }
    Ok(())
}

struct Printer<'b> {
    binary: &'b Binary,
    /// The slots of each class's first table.
    slots: Vec<&'b [Slot]>,
    derived: Vec<Vec<&'b Table>>,
    names: HashMap<ClassId, String>,
    /// The methods that each class has declared.
    methods: HashMap<ClassId, Vec<String>>,
}

impl<'b> Printer<'b> {
    fn structure(&self, out: &mut dyn Write, class: &Class) -> Result<()> {
        writeln!(out, "\n/// `{}`", class.name)?;
        let mut options = vec!["unsafe(extern)".to_owned()];
        if class.abi == Abi::Microsoft {
            options.extend(class.type_name.starts_with(".?AU").then(|| "struct".into()));
            // This changes nothing on an MSVC target, and lets a MinGW program use the class.
            let is_root = class.bases.is_empty() && self.binary.pointer_size == 8;
            options.extend(is_root.then(|| "abi = \"msvc\"".into()));
        }
        match self.spelling(class) {
            Some(name) => options.push(format!("name = {name:?}")),
            None => {
                writeln!(out, "// `name` cannot spell this class. RTTI has {}", class.type_name)?
            }
        }
        options.extend(class.size.map(|size| format!("size = {size:#x}")));
        writeln!(out, "#[class({})]", options.join(", "))?;
        write!(out, "pub struct {} {{", self.names[&class.id])?;
        let mut fields = HashSet::new();
        for base in &class.bases {
            let name = &self.names[&base.class];
            let field = unique(name.to_snake_case(), &mut fields);
            let place = base
                .offset
                .map_or("#[base(virtual)]".into(), |at| format!("#[at({at:#x})] #[base]"));
            let access = if base.is_public { "pub " } else { "" };
            write!(out, "\n    {place} {access}{field}: {name},")?;
        }
        writeln!(out, "{}}}", if class.bases.is_empty() { "" } else { "\n" })
    }

    /// The `name` from which the macros derive this very type name.
    fn spelling(&self, class: &Class) -> Option<String> {
        let (abi, text) = match class.abi {
            Abi::Itanium => {
                // The demangler gives this one class by its typedef.
                let stream = "std::basic_ostream<char, std::char_traits<char>>";
                (
                    vtable_abi::Abi::Itanium,
                    if class.type_name == "So" { stream } else { &class.name }.into(),
                )
            }
            Abi::Microsoft => (vtable_abi::Abi::Microsoft, names::with_keywords(&class.type_name)?),
        };
        let arch = if self.binary.pointer_size == 4 { Arch::X86 } else { Arch::X86_64 };
        let os = if self.binary.format == "PE" { Os::Windows } else { Os::Linux };
        let keyword = Keyword::of_class(class.type_name.starts_with(".?AU"));
        let name = Name { keyword, ..Name::parse(&text).ok()? };
        (name.type_name(Target { abi, arch, os }) == class.type_name).then_some(text)
    }

    fn methods(&mut self, out: &mut dyn Write, class: &Class) -> Result<()> {
        let ancestors = || class.parts[1..].iter().map(|part| part.class);
        let mut taken: HashSet<_> =
            ancestors().flat_map(|it| &self.methods[&it]).cloned().collect();
        let inherits_destructor = taken.contains("drop");
        let inherited: HashSet<_> = (ancestors().flat_map(|it| self.slots[it]))
            .filter_map(|slot| slot.member().map(|it| (&it.method, &it.signature)))
            .collect();
        let first_new =
            class.bases_at(0).map(|part| self.slots[part.class].len()).max().unwrap_or(0);
        let (slots, destructor) = (self.slots[class.id], self.destructor(class));
        let destructor_slots = if class.abi == Abi::Itanium { 2 } else { 1 };

        let (mut lines, mut declared) = (Vec::new(), Vec::new());
        for (index, slot) in slots.iter().enumerate().skip(first_new) {
            // A pure method has no symbol, but its override may.
            let overrides =
                || self.derived[class.id].iter().filter_map(|table| table.slots.get(index));
            let named = [slot].into_iter().chain(overrides()).find(|slot| slot.member().is_some());
            let member = named.and_then(Slot::member);
            if destructor == Some(index) {
                let attribute = format!("#[virt(slot = {index})]");
                let attribute = if inherits_destructor { "#[overrides]" } else { &attribute };
                lines.push(format!("{attribute} fn drop(&self);"));
                declared.push("drop".into());
            } else if destructor
                .is_some_and(|first| (first..first + destructor_slots).contains(&index))
            {
                continue;
            } else if member.is_some_and(|it| inherited.contains(&(&it.method, &it.signature))) {
                lines.push(format!("// Slot {index} overrides a base's method: {}", slot.label()));
            } else {
                let name = member.map(|it| identifier(&it.method).to_snake_case());
                let name = name.filter(|name| !name.is_empty() && name != "operator");
                let name = unique(name.unwrap_or_else(|| format!("slot_{index}")), &mut taken);
                let parameters = member.and_then(|it| parameters(&it.signature));
                lines.push(match (member, slot.address) {
                    (Some(it), _) => format!("/// `{}{}`", it.method, it.signature),
                    (None, Some(at)) if slot.label().is_empty() => format!("/// At {at:#x}"),
                    (None, _) => format!("/// `{}`", slot.label()),
                });
                let parameters =
                    parameters.unwrap_or_else(|| " /* and unknown parameters */".into());
                lines.push(format!(
                    "#[virt(slot = {index})] pub unsafe fn {name}(&self{parameters});"
                ));
                declared.push(name);
            }
        }
        self.methods.insert(class.id, declared);
        write!(out, "\n#[methods]\nimpl {} {{", self.names[&class.id])?;
        lines.iter().try_for_each(|line| write!(out, "\n    {line}"))?;
        writeln!(out, "{}}}", if lines.is_empty() { "" } else { "\n" })
    }

    /// The destructor's first slot. An abstract class's table may not show it, but a subclass's does.
    fn destructor(&self, class: &Class) -> Option<usize> {
        let find = |slots: &[Slot]| {
            let deleting =
                slots.iter().position(|slot| slot.kind == SlotKind::DeletingDestructor)?;
            deleting.checked_sub(usize::from(class.abi == Abi::Itanium))
        };
        let derived = self.derived[class.id].iter().map(|table| &*table.slots);
        [self.slots[class.id]].into_iter().chain(derived).find_map(find)
    }
}

/// For each class, the tables of subclasses that extend its first table.
fn derived_tables(binary: &Binary) -> Vec<Vec<&Table>> {
    let mut tables = vec![Vec::new(); binary.classes.len()];
    for class in &binary.classes {
        for table in &class.tables {
            class.bases_at(table.offset).for_each(|part| tables[part.class].push(table));
        }
    }
    tables
}

/// The slots of each class. An optimiser drops the table of a class that is only ever a base, and
/// then a subclass's table stands in: all of it for a later base, and for a first base the one
/// entry that it must have.
fn known_slots(binary: &Binary) -> Vec<&[Slot]> {
    let own = binary.classes.iter().map(|class| class.table_at(0).map_or(&[][..], |it| &it.slots));
    let mut slots: Vec<_> = own.collect();
    for class in &binary.classes {
        for table in class.tables.iter().filter(|table| table.offset != 0) {
            let part =
                class.bases_at(table.offset).find(|it| Some(&it.name) == table.part.as_ref());
            if let Some(part) = part.filter(|part| slots[part.class].is_empty()) {
                slots[part.class] = &table.slots;
            }
        }
    }
    // Itanium's first base may be empty instead, and is right either way when declared so.
    for class in binary.classes.iter().rev().filter(|class| class.abi == Abi::Microsoft) {
        let first = class.bases.iter().find(|base| base.offset == Some(0));
        if let Some(base) = first.filter(|base| slots[base.class].is_empty()) {
            slots[base.class] = slots[class.id].get(..1).unwrap_or_default();
        }
    }
    slots
}

/// The parameters after `&self`, unless one is passed by value and of a type that needs a header.
fn parameters(signature: &str) -> Option<String> {
    let mut rest = signature.strip_prefix('(')?.rsplit_once(')')?.0;
    let mut types = Vec::new();
    while !rest.is_empty() {
        let comma = last_outside_brackets(rest, ",");
        types.push(rust_type(rest[comma.map_or(0, |at| at + 1)..].trim())?);
        rest = &rest[..comma.unwrap_or(0)];
    }
    Some(types.iter().rev().enumerate().map(|(index, it)| format!(", arg{index}: {it}")).collect())
}

fn rust_type(cpp: &str) -> Option<&'static str> {
    Some(match cpp {
        "bool" => "bool",
        "char" => "core::ffi::c_char",
        "signed char" => "i8",
        "unsigned char" => "u8",
        "short" => "i16",
        "unsigned short" => "u16",
        "int" => "i32",
        "unsigned int" => "u32",
        "long" => "core::ffi::c_long",
        "unsigned long" => "core::ffi::c_ulong",
        "long long" | "int64_t" => "i64",
        "unsigned long long" | "uint64_t" => "u64",
        "float" => "f32",
        "double" => "f64",
        "char const*" => "*const core::ffi::c_char",
        _ if cpp.ends_with("::*") => return None,
        _ if cpp.ends_with("const*") || cpp.ends_with("const&") => "*const core::ffi::c_void",
        _ if cpp.ends_with(['*', '&']) => "*mut core::ffi::c_void",
        _ => return None,
    })
}

/// The class's own name if Rust allows it, and else the words in it.
fn type_name(qualified: &str) -> String {
    let name = &qualified[last_outside_brackets(qualified, "::").map_or(0, |at| at + 2)..];
    let is_camel_case = name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric());
    let name = if is_camel_case { name.into() } else { identifier(name).to_upper_camel_case() };
    if name.is_empty() { "Unnamed".into() } else { name }
}

/// Keeps what an identifier can hold.
fn identifier(text: &str) -> String {
    let text = text.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    text.chars().take(64).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect()
}

fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let is_reserved = RESERVED.split(' ').any(|word| word == name);
    let mut candidate = if is_reserved { format!("{name}_") } else { name.clone() };
    let mut number = 1;
    while !taken.insert(candidate.clone()) {
        number += 1;
        candidate = format!("{name}{number}");
    }
    candidate
}
