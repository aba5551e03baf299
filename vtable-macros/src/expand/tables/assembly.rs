//! Writes RTTI with `global_asm!`. Rust statics cannot be weak, refer weakly to a runtime that may
//! be absent, or hold image-relative offsets.

use crate::{model::Model, parse::Kind as MethodKind};
use proc_macro2::TokenStream;
use quote::quote;
use std::{collections::HashMap, fmt::Write};
use vtable_abi::{
    Abi, Arch, ClassId, Os, Target,
    rtti::{self, Datum, Definer, Kind, Number, Record, Request, Rtti},
    tables::Group,
};

/// What the labels of a class's records start with.
pub fn label(model: &Model, class: ClassId) -> String {
    format!("__vtable_rtti_{:016x}", model.ancestry[class].id)
}

pub fn rtti_of(model: &Model, groups: &[Group]) -> Rtti {
    let has_key_function = || {
        model.block.methods.iter().any(|method| {
            method.kind != MethodKind::Plain
                && method.body.is_none()
                && method.options.pure.is_none()
        })
    };
    rtti::build(Request {
        hierarchy: &model.ancestry.hierarchy,
        class: model.id,
        tables: model.tables(),
        groups,
        definer: if model.own().flags.is_extern {
            Definer::Cpp { has_key_function: has_key_function() }
        } else {
            Definer::Us
        },
        label: &|class| label(model, class),
        target: model.target,
    })
}

pub fn expand(
    model: &Model,
    Rtti { records, table_records, group_records }: &Rtti,
    groups: &[Group],
) -> TokenStream {
    let mut writer = Writer {
        target: model.target,
        native_abi: model.native_abi,
        text: String::new(),
        numbers: Vec::new(),
        runtime: model.runtime.clone(),
    };
    // Another class's `ClassInfo` has no path that assembly could use, but it has this symbol.
    let (object, alias) = (model.object(), |class| format!("{}_info", label(model, class)));
    let mut infos: HashMap<_, _> =
        table_records.iter().map(|label| (label, "{info}".into())).collect();
    for (group, labels) in groups.iter().zip(group_records).filter(|it| !it.0.is_detached) {
        let info = writer.symbol(&alias(object[group.subobject].class));
        infos.extend(labels.iter().map(|label| (label, info.clone())));
    }
    for record in records {
        writer.record(record, infos.get(&record.label).map(String::as_str));
    }
    if model.target.abi == Abi::Microsoft && model.has_virtual_bases() && !table_records.is_empty()
    {
        let symbol = writer.symbol(&alias(model.id));
        writer.line(format!(".globl {symbol}\n.set {symbol}, {{info}}"));
    }
    let runtime = &model.runtime;
    let bind = if writer.target.os == Os::Linux {
        // Takes the start-up code out of a `staticlib`.
        writer.line(".globl {bind}");
        Some(quote!(bind = sym #runtime::bind_records,))
    } else {
        writer.is_mingw().then(|| quote!(bind = sym #runtime::bind_type_info,))
    };
    let Writer { text, numbers, .. } = writer;
    let header =
        (!table_records.is_empty()).then(|| quote!(info = sym INFO, mark = const #runtime::MARK,));
    let syntax = (model.target.arch != Arch::Aarch64).then(|| quote!(options(att_syntax)));
    quote!(::core::arch::global_asm!(#text, #(const #numbers,)* #header #bind #syntax);)
}

/// The number by which `vtable_rt::rtti` knows a class of `type_info`, given its table's symbol.
fn form_of(table: &str) -> &str {
    &table["_ZTVN10__cxxabiv1".len()..][..2]
}

/// Symbols hold no quote or backslash, so quotes are enough to keep them text.
pub fn quoted(target: Target, symbol: &str) -> String {
    let prefix = if symbol.starts_with('?') { "" } else { target.symbol_prefix() };
    format!("\"{prefix}{symbol}\"")
}

struct Writer {
    target: Target,
    native_abi: Abi,
    text: String,
    /// The numbered operands.
    numbers: Vec<TokenStream>,
    runtime: TokenStream,
}

impl Writer {
    fn line(&mut self, line: impl std::fmt::Display) {
        let _ = writeln!(self.text, "{line}");
    }

    fn symbol(&self, label: &str) -> String {
        quoted(self.target, label)
    }

    fn word(&self) -> &'static str {
        if self.target.pointer_size() == 8 { ".quad" } else { ".long" }
    }

    fn is_mingw(&self) -> bool {
        (self.target.os, self.target.abi) == (Os::Windows, Abi::Itanium)
    }

    fn record(&mut self, record: &Record, info: Option<&str>) {
        let symbol = self.symbol(&record.label);
        let pointer_size = self.target.pointer_size();
        // Two declarations of one C++ class can end up in one object file.
        let is_shared = record.kind == Kind::Shared;
        if is_shared {
            self.line(format!(".ifndef {symbol}"));
        }
        // `vtable_rt::rtti` completes the vptr of a `type_info` when the program starts.
        let runtime_table = match (&record.data[..], self.target.abi, self.target.os) {
            ([Datum::RuntimePointer(table, _), ..], Abi::Itanium, Os::Linux | Os::Windows) => {
                Some(*table)
            }
            _ => None,
        };
        let kind = match runtime_table {
            Some(table) if self.is_mingw() => {
                self.bind_at_startup(&symbol, table);
                Kind::Writable
            }
            _ => record.kind,
        };
        self.open_section(record, kind, &symbol);
        if let Some(info) = info {
            self.header(record, info);
        } else {
            self.line(format!(".balign {pointer_size}"));
        }
        self.line(format!("{symbol}:"));
        if let (Some(table), Os::Linux) = (runtime_table, self.target.os) {
            self.list_for_startup(&symbol, table, is_shared);
        }
        for datum in &record.data {
            self.datum(datum);
        }
        if self.target.os == Os::Linux {
            self.line(format!(".type {symbol}, @object\n.size {symbol}, . - {symbol}"));
        }
        self.line(".popsection");
        if is_shared {
            self.line(".endif");
        }
    }

    /// Adds an entry for the record that starts here. The linker drops it along with the record.
    fn list_for_startup(&mut self, symbol: &str, table: &str, is_shared: bool) {
        let (flag, group) =
            if is_shared { ("G", format!(", {symbol}, comdat")) } else { ("", String::new()) };
        self.line(format!(
            "2: .pushsection vtable_type_info, \"ao{flag}\", @progbits, {symbol}{group}"
        ));
        self.line(format!(".balign 4\n.long 2b - ., {}\n.popsection", form_of(table)));
    }

    /// Has the C runtime call `bind_type_info`, which says why.
    fn bind_at_startup(&mut self, symbol: &str, table: &str) {
        self.line(format!(".pushsection .rdata, \"dr\"\n2: .asciz \"{table}\"\n.popsection"));
        self.line(".pushsection .text, \"xr\"");
        self.line(format!("3: leaq {symbol}(%rip), %rcx\nleaq 2b(%rip), %rdx"));
        self.line(format!("movl ${}, %r8d\njmp {{bind}}", form_of(table)));
        // The first constructors. Those in `.CRT$X*` would run before imports are relocated.
        self.line(".popsection\n.pushsection .ctors.65535, \"dw\"");
        self.line(".balign 8\n.quad 3b\n.popsection");
    }

    /// A section of its own lets the linker drop each record that nothing uses.
    fn open_section(&mut self, Record { label, data, .. }: &Record, kind: Kind, symbol: &str) {
        let (section, flags) = match data[..] {
            [Datum::Text(_)] => (".rodata", "a"),
            [Datum::RuntimePointer(..), ..] => (".data", "aw"),
            _ => (".data.rel.ro", "aw"),
        };
        self.line(match (self.target.os, kind) {
            (Os::Linux, Kind::Shared) => format!(".pushsection \"{section}.{label}\", \"{flags}G\", @progbits, {symbol}, comdat\n.weak {symbol}"),
            (Os::Linux, _) => format!(".pushsection \"{section}.{label}\", \"{flags}\", @progbits\n.globl {symbol}\n.hidden {symbol}"),
            (Os::Apple, Kind::Shared) => format!(".pushsection __DATA,__const\n.globl {symbol}\n.weak_definition {symbol}"),
            (Os::Apple, _) => format!(".pushsection __DATA,__const\n.globl {symbol}\n.private_extern {symbol}"),
            (Os::Windows, Kind::Shared) => format!(".pushsection \".rdata${label}\", \"dr\", discard, {symbol}\n.globl {symbol}"),
            (Os::Windows, Kind::Unique) => format!(".pushsection \".rdata${label}\", \"dr\", one_only, {symbol}\n.globl {symbol}"),
            (Os::Windows, Kind::Writable) => format!(".pushsection \".data${label}\", \"dw\", one_only, {symbol}\n.globl {symbol}"),
        });
    }

    /// The class's address and the mark, placed as `vtable_rt::rtti::our_class` expects.
    fn header(&mut self, record: &Record, info: &str) {
        self.line(format!(".balign {}", 2 * self.target.pointer_size()));
        if self.target.os == Os::Apple {
            // Otherwise the linker would treat the record and its header as separate blocks.
            let (header, symbol) =
                (self.symbol(&format!("{}_header", record.label)), self.symbol(&record.label));
            self.line(format!("{header}:\n.alt_entry {symbol}"));
        }
        self.line(format!("{} 0, {info}, {{mark}}", self.word()));
    }

    fn datum(&mut self, datum: &Datum) {
        let word = self.word();
        let line = match datum {
            Datum::Pointer(label, bytes) => format!("{word} {} + {bytes:#x}", self.symbol(label)),
            // Microsoft's runtime is not there, and uses this vptr only to delete a `type_info`.
            Datum::RuntimePointer(..) if self.target.abi != self.native_abi => format!("{word} 0"),
            Datum::RuntimePointer(label, bytes) => {
                let symbol = self.symbol(label);
                match (self.target.abi, self.target.os) {
                    // Rust's own unwinding needs the same symbol.
                    (Abi::Microsoft, _) => {}
                    // Apple's linker wants to know the library even of a weak symbol. It is part of the system.
                    (_, Os::Apple) => self.line(".linker_option \"-lc++\""),
                    _ => self.refer_weakly(label),
                }
                format!("{word} {symbol} + {bytes}")
            }
            Datum::ImageRelative(label) => format!(".rva {}", self.symbol(label)),
            Datum::Word(number) => format!("{word} {}", self.number(*number)),
            Datum::Int(number) => format!(".long {}", self.number(*number)),
            Datum::Text(text) => format!(".asciz \"{text}\""),
        };
        self.line(line);
    }

    /// A weak reference takes nothing from a static library, so this also asks for the `type_info`
    /// that lies beside the table. That one may stay undefined, because nothing points to it.
    fn refer_weakly(&mut self, table: &str) {
        let neighbour = self.symbol(&table.replacen("_ZTV", "_ZTI", 1));
        self.line(format!(".weak {}\n.globl {neighbour}", self.symbol(table)));
    }

    fn number(&mut self, number: Number) -> String {
        match number {
            Number::Fixed(value) => value.to_string(),
            Number::Offset { subobject, from, flags, .. } if subobject == from => flags.to_string(),
            Number::Vbptr => self.operand(quote!(Shared::RECORD.metrics.vbptr)),
            Number::Offset { subobject, from, shift, flags } => {
                let runtime = &self.runtime;
                let distance =
                    self.operand(quote!(#runtime::distance(Shared::RECORD, #from, #subobject)));
                format!("({distance} << {shift}) + {flags}")
            }
        }
    }

    fn operand(&mut self, value: TokenStream) -> String {
        self.numbers.push(value);
        format!("{{{}}}", self.numbers.len() - 1)
    }
}
