//! Holds the model of one class against clang's output.

use crate::model::{self, Model};
use crate::oracle::{Call, Entry, Layout, Oracle, Value};
use crate::program::field_name;
use crate::source;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;
use vtable_abi::names::{self, Special};
use vtable_abi::rtti::{Datum, Definer, Kind, Number};
use vtable_abi::tables::{Role, Slot};
use vtable_abi::{Abi, ClassId, DESTRUCTOR, Dispatch, Os};

/// The first difference found.
type Outcome = Result<(), String>;

pub fn class(model: &Model<'_>, clang: &Oracle, class: ClassId) -> Outcome {
    let mut comparison = Comparison { model, clang, class, matched: HashSet::new() };
    comparison.layout()?;
    comparison.slots()?;
    comparison.calls()?;
    comparison.symbols()?;
    comparison.vptrs()?;
    comparison.type_info()
}

fn same<T: PartialEq + Debug>(what: &str, ours: T, clang: T) -> Outcome {
    if ours == clang {
        return Ok(());
    }
    Err(format!("{what}\n   ours: {ours:?}\n  clang: {clang:?}"))
}

struct Comparison<'a> {
    model: &'a Model<'a>,
    clang: &'a Oracle,
    class: ClassId,
    /// Our RTTI labels, each with a symbol of clang's that it has been compared to.
    matched: HashSet<(String, String)>,
}

impl Comparison<'_> {
    fn offset(&self, subobject: usize) -> i64 {
        self.model.layouts[self.class].offset_of(subobject) as i64
    }

    fn layout(&self) -> Outcome {
        let Model { program, hierarchy, layouts, target, .. } = self.model;
        let record = layouts[self.class];
        let subobjects = hierarchy.subobjects(self.class);
        let mut offsets = BTreeMap::new();
        let mut paths = vec![String::new()];
        for (number, subobject) in subobjects.iter().enumerate().skip(1) {
            let parent = &paths[subobject.parent.unwrap()];
            paths.push(format!("{parent}/{}", program[subobject.class].qualified()));
            offsets.insert(paths[number].clone(), record.offset_of(number));
        }
        let fields = record.fields.iter().enumerate();
        offsets.extend(fields.map(|(index, field)| (field_name(index), field.offset)));

        let metrics = record.metrics;
        let mut base_size = metrics.base_size;
        // Clang prints `sizeof` for any POD, though an empty one takes no room as a base.
        if target.abi == Abi::Itanium && metrics.shape.is_pod && metrics.shape.is_empty {
            base_size += metrics.size;
        }
        let ours = Layout { size: metrics.size, align: metrics.align, base_size, offsets };
        same("layout", &ours, self.clang.layout(&program[self.class].qualified()))
    }

    fn slots(&self) -> Outcome {
        let ours = &self.model.tables[self.class].tables;
        let theirs = self.clang.tables(&self.model.program[self.class].qualified());
        same("number of tables", ours.len(), theirs.len())?;
        let subobjects = self.model.hierarchy.subobjects(self.class);
        for (index, (table, theirs)) in ours.iter().zip(theirs).enumerate() {
            let entries = table.slots.iter().map(|slot| self.entry(slot, table.subobject));
            same(&format!("slots of table {index}"), &entries.collect(), theirs)?;
            for (number, slot) in table.slots.iter().enumerate() {
                let what = format!("overrider's subobject in table {index}, slot {number}");
                same(&what, subobjects[slot.subobject].class, slot.class)?;
                // An implicit destructor has no body to probe.
                if slot.method < self.model.program[slot.class].methods.len() {
                    let body = self.clang.body(slot.class, Some(slot.method));
                    same(&what, self.offset(slot.subobject) - self.offset(slot.this), body.this)?;
                }
            }
        }
        Ok(())
    }

    fn entry(&self, slot: &Slot, table_subobject: usize) -> Entry {
        let owner = &self.model.program[slot.class];
        let method = &self.model.hierarchy[slot.class].methods[slot.method];
        let mut function = source::signature(owner, method, &format!("{}::", owner.qualified()));
        function += match slot.role {
            Role::Method => "",
            Role::CompleteDestructor => " [complete]",
            Role::DeletingDestructor => " [deleting]",
            Role::ScalarDeletingDestructor => " [scalar deleting]",
        };
        let mut adjustment = self.offset(slot.this) - self.offset(table_subobject);
        if method.dispatch == Dispatch::Pure {
            function += " [pure]";
            if self.model.target.abi == Abi::Itanium {
                adjustment = 0;
            }
        }
        Entry { function, adjustment }
    }

    fn calls(&self) -> Outcome {
        let tables = &self.model.tables[self.class];
        let methods = &self.model.hierarchy[self.class].methods;
        same("number of call sites", tables.call_sites.len(), methods.len())?;
        for (index, (method, site)) in methods.iter().zip(&tables.call_sites).enumerate() {
            let ours = site.map(|site| {
                let vptr = self.offset(tables.tables[site.table].subobject);
                Call { vptr, slot: site.slot as i64, this: vptr }
            });
            same(&format!("call of {}", method.key), ours, self.clang.call(self.class, index))?;
        }
        Ok(())
    }

    fn symbols(&self) -> Outcome {
        let Model { program, hierarchy, target, .. } = self.model;
        let class = &program[self.class];
        let constructor = (!class.is_pod).then_some((Special::DefaultConstructor, None));
        let is_virtual = hierarchy.has_virtual_destructor(self.class);
        let destructor = class.find(DESTRUCTOR);
        let destructor = destructor.map(|at| (Special::Destructor { is_virtual }, Some(at)));
        for (member, method) in constructor.into_iter().chain(destructor) {
            let ours = hierarchy[self.class].name.symbol(
                member,
                vtable_abi::names::Access::Public,
                *target,
            );
            same(&format!("{member:?}"), &ours, &self.clang.body(self.class, method).symbol)?;
        }
        Ok(())
    }

    /// What the constructor stores in each vptr, and the words before that address.
    fn vptrs(&mut self) -> Outcome {
        let Model { program, hierarchy, tables, table_records, target, .. } = self.model;
        if program[self.class].is_pod {
            return Ok(());
        }
        let symbols = names::table_symbols(hierarchy, tables, self.class, *target);
        let offsets = tables[self.class].tables.iter().map(|table| self.offset(table.subobject));
        let ours: Vec<_> = offsets.zip(symbols).collect();
        same("vptrs", &ours, &self.clang.body(self.class, None).vptrs)?;
        same("number of table records", table_records[self.class].len(), ours.len())?;
        for ((offset, table), label) in ours.iter().zip(&table_records[self.class]) {
            let prefix = self.clang.words_before(table, target.abi.table_prefix());
            let Some((Value::Pointer(symbol, 0), rest)) = prefix.split_last() else {
                return Err(format!("clang has no RTTI pointer before {table:?}"));
            };
            let to_top = (target.abi == Abi::Itanium).then(|| self.word(-offset));
            same("offset to top", to_top.as_slice(), rest)?;
            self.record(label, symbol)?;
        }
        Ok(())
    }

    /// What `typeid` gives, which classes without a table have too.
    fn type_info(&mut self) -> Outcome {
        let symbol = self.clang.type_info(self.class);
        let label = model::label(self.class);
        // On Windows, C++ code has its own copy of each record that it uses.
        let is_defined_for_cpp =
            self.model.definer(self.class) == Definer::Us && self.model.target.os != Os::Windows;
        match self.model.target.abi {
            Abi::Itanium if is_defined_for_cpp => {
                self.record(&label, &symbol)?;
                self.record(&symbol, &symbol)
            }
            Abi::Itanium => self.record(&label, &symbol),
            Abi::Microsoft => self.record(&format!("{label}_type"), &symbol),
        }
    }

    /// Compares two RTTI records and all that they point to. Private labels may differ.
    fn record(&mut self, label: &str, symbol: &str) -> Outcome {
        if !self.matched.insert((label.into(), symbol.into())) {
            return Ok(());
        }
        let what = format!("RTTI record {label}, clang's {symbol}");
        let (owner, record) = self.model.records.get(label).ok_or(format!("{what}: missing"))?;
        if record.kind == Kind::Shared {
            same(&what, label, symbol)?;
        }
        let theirs = self.clang.global(symbol);
        same(&format!("{what}: writable"), record.kind == Kind::Writable, theirs.is_writable)?;
        same(&format!("{what}: length"), record.data.len(), theirs.values.len())?;
        let layout = self.model.layouts[*owner];
        for (index, (datum, theirs)) in record.data.iter().zip(&theirs.values).enumerate() {
            let number = |number| match number {
                Number::Fixed(value) => value,
                Number::Offset { subobject, shift, flags } => {
                    ((layout.offset_of(subobject) as i64) << shift) + i64::from(flags)
                }
            };
            let mut follow = |label: &String| match theirs {
                Value::Pointer(symbol, _) | Value::ImageRelative(symbol) => {
                    self.record(label, symbol).map(|()| symbol.clone())
                }
                _ => Ok(label.clone()),
            };
            let ours = match datum {
                Datum::Pointer(label, addend) => Value::Pointer(follow(label)?, *addend),
                Datum::ImageRelative(label) => Value::ImageRelative(follow(label)?),
                Datum::RuntimePointer(symbol, addend) => Value::Pointer((*symbol).into(), *addend),
                Datum::Word(value) => self.word(number(*value)),
                Datum::Int(value) => Value::Number { bytes: 4, value: number(*value) },
                Datum::Text(text) => Value::Text(text.clone()),
            };
            same(&format!("{what}: value {index}"), &ours, theirs)?;
        }
        Ok(())
    }

    fn word(&self, value: i64) -> Value {
        Value::Number { bytes: self.model.target.pointer_size(), value }
    }
}
