//! Partial Rust declarations to start from.
//!
//! A binary has no result types, and a stripped one no parameters, so every method is `unsafe`.

mod declared;
mod spelling;

use std::collections::{HashMap, HashSet};
use std::io::{Result, Write};
use std::ptr;

use heck::ToSnakeCase;
use vtable_abi::names::{Keyword, Name};
use vtable_abi::{Arch, Os, Target};

use self::declared::{Declared, declared};
use self::spelling::{identifier, parameters, type_name, unique};
use crate::inspect::model::{Abi, Binary, Class, ClassId, Slot, SlotKind, Table};
use crate::inspect::names;

pub fn print(out: &mut dyn Write, binary: &Binary, classes: &[&Class]) -> Result<()> {
    let family = binary.with_bases(classes);
    let mut printer = Printer {
        binary,
        declared: declared(binary),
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
    declared: Vec<Declared<'b>>,
    derived: Vec<Vec<&'b Table>>,
    names: HashMap<ClassId, String>,
    /// The methods that each class has declared.
    methods: HashMap<ClassId, Vec<Method>>,
}

struct Method {
    name: String,
    /// Its C++ name and parameters, if it has a symbol.
    cpp: Option<String>,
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
        options.extend(self.extent(class));
        if options.iter().any(|option| option.starts_with("table")) {
            writeln!(out, "#[class(\n    {},\n)]", options.join(",\n    "))?;
        } else {
            writeln!(out, "#[class({})]", options.join(", "))?;
        }
        write!(out, "pub struct {} {{", self.names[&class.id])?;
        let mut fields = HashSet::new();
        for base in &class.bases {
            let name = &self.names[&base.class];
            let Some((_, at)) = self.declared[class.id].bases.iter().find(|it| ptr::eq(it.0, base))
            else {
                let kind = if base.is_virtual { "virtual base" } else { "base" };
                write!(out, "\n    // `dynamic_cast` reaches the {kind} {name}.")?;
                continue;
            };
            let field = unique(name.to_snake_case(), &mut fields);
            let access = if base.is_public { "pub " } else { "" };
            write!(out, "\n    #[at({at:#x})] #[base] {access}{field}: {name},")?;
        }
        writeln!(out, "{}}}", if class.bases.is_empty() { "" } else { "\n" })
    }

    /// The options that let Rust build the class and derive from it, as far as that is safe.
    fn extent(&self, class: &Class) -> Vec<String> {
        let Declared { slots, has_every_slot, vptrs, has_every_base, .. } =
            &self.declared[class.id];
        let has_tables = !vptrs.is_empty()
            && vptrs.len() == class.tables.len()
            && vptrs.iter().all(|&at| class.table_at(at).is_some());
        let is_whole = *has_every_base && (has_tables || class.tables.is_empty());
        let size = class.size.map(|size| format!("size = {size:#x}"));
        let slots = has_every_slot.then(|| format!("slots = {}", slots.len()));
        let table = has_tables.then(|| {
            // Demanglers spell template arguments in different ways.
            let is_plain = class.name.chars().all(|it| it.is_alphanumeric() || "_:".contains(it));
            let name = if is_plain { &*class.name } else { &class.type_name };
            let find = |at: &i64| format!("resolve(vtable_rt::find_table({name:?}, {at:#x}))");
            match &vptrs[..] {
                [only] => format!("table = {}", find(only)),
                _ => format!(
                    "table = [\n{}    ]",
                    String::from_iter(vptrs.iter().map(|at| format!("        {},\n", find(at))))
                ),
            }
        });
        let known: Vec<_> =
            [size, slots, table].into_iter().flatten().filter(|_| is_whole).collect();
        if known.is_empty() { vec!["partial".into()] } else { known }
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
        let Declared { slots, ancestors, .. } = &self.declared[class.id];
        let inherited: Vec<_> = (ancestors.iter())
            .flat_map(|&(base, at)| self.methods[&base].iter().map(move |method| (method, at)))
            .collect();
        let mut taken: HashSet<_> = inherited.iter().map(|(it, _)| it.name.clone()).collect();
        let inherits_destructor = taken.contains("drop");
        let at_start = ancestors.iter().filter(|(_, at)| *at == 0);
        let first_new = at_start.map(|&(it, _)| self.declared[it].slots.len()).max().unwrap_or(0);
        let destructor = self.destructor(class);
        // An override would replace the methods of that name in every base.
        let is_later_base = self.derived[class.id].iter().any(|table| table.offset != 0);
        let prefix = match is_later_base {
            true => format!("{}_slot", self.names[&class.id].to_snake_case()),
            false => "slot".into(),
        };
        let destructor_slots = if class.abi == Abi::Itanium { 2 } else { 1 };

        let (mut lines, mut declared) = (Vec::new(), Vec::new());
        for (index, slot) in slots.iter().enumerate().skip(first_new) {
            // A pure method has no symbol, but its override may.
            let overrides =
                || self.derived[class.id].iter().filter_map(|table| table.slots.get(index));
            let named = [slot].into_iter().chain(overrides()).find(|slot| slot.member().is_some());
            let member = named.and_then(Slot::member);
            let cpp = member.map(|it| format!("{}{}", it.method, it.signature));
            let parameters = member.and_then(|it| parameters(&it.signature));
            let parameters = parameters.unwrap_or_else(|| " /* and unknown parameters */".into());
            if destructor == Some(index) {
                let attribute = if inherits_destructor { "overrides" } else { "virt" };
                lines.push(format!("#[{attribute}(slot = {index})] fn drop(&self);"));
                declared.push(Method { name: "drop".into(), cpp: None });
            } else if destructor
                .is_some_and(|first| (first..first + destructor_slots).contains(&index))
            {
                continue;
            } else if let Some((Method { name, .. }, _)) =
                inherited.iter().find(|(it, _)| cpp.is_some() && it.cpp == cpp)
            {
                // Any other new slot for an old method is for a covariant result.
                let mut namesakes = inherited.iter().filter(|(it, _)| it.name == *name);
                lines.push(
                    match class.abi == Abi::Itanium
                        && namesakes.all(|(it, at)| *at != 0 && it.cpp == cpp)
                    {
                        true => format!(
                            "#[overrides(slot = {index})] pub unsafe fn {name}(&self{parameters});"
                        ),
                        false => {
                            format!("// Slot {index} overrides a base's method: {}", slot.label())
                        }
                    },
                );
            } else {
                let name = member.map(|it| identifier(&it.method).to_snake_case());
                let name = name.filter(|name| !name.is_empty() && name != "operator");
                let name = unique(name.unwrap_or_else(|| format!("{prefix}_{index}")), &mut taken);
                lines.push(match (&cpp, slot.address) {
                    (Some(cpp), _) => format!("/// `{cpp}`"),
                    (None, Some(at)) if slot.label().is_empty() => format!("/// At {at:#x}"),
                    (None, _) => format!("/// `{}`", slot.label()),
                });
                lines.push(format!(
                    "#[virt(slot = {index})] pub unsafe fn {name}(&self{parameters});"
                ));
                declared.push(Method { name, cpp });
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
        [self.declared[class.id].slots].into_iter().chain(derived).find_map(find)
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
