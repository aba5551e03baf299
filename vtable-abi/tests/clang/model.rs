//! What `vtable-abi` makes of a program.

use crate::oracle::{Address, Lookup};
use crate::program::{self, Program, Type};
use std::collections::HashMap;
use vtable_abi::layout::{self, Base, Field, Parts, Record, Shape, VirtualBase};
use vtable_abi::names::{Keyword, Name};
use vtable_abi::rtti::{self, Definer, Request};
use vtable_abi::tables::{self, Construction, Tables};
use vtable_abi::{Abi, Arch, Class, ClassId, DESTRUCTOR, Hierarchy, Os, Target};

pub struct Model<'a> {
    pub program: &'a Program,
    pub target: Target,
    pub hierarchy: Hierarchy,
    pub tables: Vec<Tables>,
    pub constructions: Vec<Construction>,
    pub layouts: Vec<&'static Record<'static>>,
    /// For each class and table, the label that slot -1 points to.
    pub table_records: Vec<Vec<String>>,
    /// The same for each group of construction tables.
    pub group_records: Vec<Vec<Vec<String>>>,
    /// Every RTTI record by its label, with the class that its offsets refer to.
    pub records: HashMap<String, (ClassId, rtti::Record)>,
}

pub fn label(class: ClassId) -> String {
    format!("class{class}")
}

impl<'a> Model<'a> {
    pub fn new(program: &'a Program, target: Target) -> Self {
        let mut hierarchy = Hierarchy::default();
        for class in &program.classes {
            hierarchy.add(Class {
                name: Name {
                    keyword: Keyword::of_class(class.is_struct),
                    ..Name::parse(&class.qualified()).unwrap()
                },
                bases: class.bases.clone(),
                has_constructor: class.declares_constructor() || class.find(DESTRUCTOR).is_some(),
                has_fields: !class.fields.is_empty(),
                methods: class.methods.clone(),
            });
        }
        let tables = tables::build(&hierarchy, target.abi);
        let construction = |class| tables::construction(&hierarchy, &tables, class, target.abi);
        let mut model = Self {
            program,
            target,
            constructions: program.ids().map(construction).collect(),
            tables,
            hierarchy,
            layouts: Vec::new(),
            table_records: Vec::new(),
            group_records: Vec::new(),
            records: HashMap::new(),
        };
        for class in program.ids() {
            model.lay_out(class);
            model.describe(class);
        }
        model
    }

    /// A class counts as ours where its C++ declaration is the one that Rust's definition implies:
    /// every method declared, and none inline.
    pub fn definer(&self, class: ClassId) -> Definer {
        if self.program[class].is_inline || self.program.has_implicit_virtual_destructor(class) {
            Definer::Cpp { has_key_function: self.program[class].has_key_function() }
        } else {
            Definer::Us
        }
    }

    /// Where code that knows only the static class finds a subobject.
    pub fn address(&self, class: ClassId, subobject: usize) -> Address {
        let record = self.layouts[class];
        let (root, offset) = record.locate(subobject);
        let (pointer, entry_size) = match self.target.abi {
            _ if root.is_none() => (0, 0),
            Abi::Itanium => (0, self.target.pointer_size() as i64),
            Abi::Microsoft => (record.metrics.vbptr as i64, 4),
        };
        let lookup = root.map(|root| Lookup { pointer, byte: root.entry as i64 * entry_size });
        Address { lookup, offset: pointer + offset as i64 }
    }

    fn lay_out(&mut self, id: ClassId) {
        let class = &self.program[id];
        let base = |base| Base { record: self.layouts[base], instance: instance(base), offset: 0 };
        let nonvirtual = class.bases.iter().filter(|it| !it.is_virtual);
        let bases = Vec::from_iter(nonvirtual.map(|it| base(it.class))).leak();
        let tables = &self.tables[id];
        let virtual_base = |it: &tables::VirtualBase| VirtualBase {
            base: base(it.class),
            rank: self.hierarchy.construction_rank(id, it.class),
            entry: it.entry,
            position: class.bases.iter().position(|base| base.is_virtual && base.class == it.class),
            shares: it.shares,
            has_vtordisp: it.has_vtordisp,
        };
        let virtual_bases = Vec::from_iter(tables.virtual_bases.iter().map(virtual_base)).leak();
        let fields = Vec::from_iter(class.fields.iter().map(|field| self.field(field))).leak();
        // A field's alignment does not tell whether it comes from such an `alignas`.
        let weak = class.fields.iter().filter_map(|it| it.min_align).filter(|&bytes| bytes == 8);
        let shape = Shape {
            abi: self.target.abi,
            pointer_size: self.target.pointer_size(),
            has_vptr: tables.tables.first().is_some_and(|table| table.subobject == 0),
            is_empty: self.hierarchy.is_empty(id),
            is_pod: class.is_pod,
            min_align: weak.chain(class.min_align).max().unwrap_or(1),
            packing: None,
        };
        let metrics = layout::place(shape, Parts { bases, virtual_bases, fields });
        let record = Record { name: "", id: template(id), metrics, bases, virtual_bases, fields };
        self.layouts.push(Box::leak(Box::new(record)));
    }

    fn field(&self, field: &program::Field) -> Field<'static> {
        let ((size, align), record, instance) = match field.element {
            Type::Scalar(name) => (scalar_size_and_align(name, self.target), None, 0),
            Type::Class(class) => {
                let record = self.layouts[class];
                ((record.metrics.size, record.metrics.align), Some(record), instance(class))
            }
        };
        Field {
            name: "",
            type_name: "",
            size: size * field.array_length.unwrap_or(1),
            align: align.max(field.min_align.unwrap_or(1)),
            record,
            instance,
            offset: 0,
        }
    }

    fn describe(&mut self, class: ClassId) {
        let rtti = rtti::build(Request {
            hierarchy: &self.hierarchy,
            class,
            tables: &self.tables[class],
            groups: &self.constructions[class].groups,
            definer: self.definer(class),
            label: &label,
            target: self.target,
        });
        self.table_records.push(rtti.table_records);
        self.group_records.push(rtti.group_records);
        for record in rtti.records {
            let earlier = self.records.insert(record.label.clone(), (class, record));
            assert_eq!(earlier, None, "two records have one label");
        }
    }
}

/// Neighbouring classes pose as instances of one template, which must not make them one type.
fn template(class: ClassId) -> u64 {
    class as u64 / 2
}

fn instance(class: ClassId) -> u64 {
    class as u64 % 2
}

fn scalar_size_and_align(name: &str, target: Target) -> (usize, usize) {
    let size = match name {
        "char" => 1,
        "short" => 2,
        "int" => 4,
        "long long" | "double" => 8,
        "void*" => target.pointer_size(),
        _ => panic!("{name} is no scalar"),
    };
    let max_align = if (target.arch, target.os) == (Arch::X86, Os::Linux) { 4 } else { 8 };
    (size, size.min(max_align))
}
