//! What `vtable-abi` makes of a program.

use crate::program::{self, Program, Type};
use std::collections::HashMap;
use vtable_abi::layout::{self, Base, Field, Record, Shape};
use vtable_abi::names::{Keyword, Name};
use vtable_abi::rtti::{self, Definer, Request};
use vtable_abi::tables::{self, Tables};
use vtable_abi::{Arch, Class, ClassId, Hierarchy, Os, Target};

pub struct Model<'a> {
    pub program: &'a Program,
    pub target: Target,
    pub hierarchy: Hierarchy,
    pub tables: Vec<Tables>,
    pub layouts: Vec<&'static Record<'static>>,
    /// For each class and table, the label that slot -1 points to.
    pub table_records: Vec<Vec<String>>,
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
                bases: class.base_classes().collect(),
                has_fields: !class.fields.is_empty(),
                methods: class.methods.clone(),
            });
        }
        let mut model = Self {
            program,
            target,
            tables: tables::build(&hierarchy, target.abi),
            hierarchy,
            layouts: Vec::new(),
            table_records: Vec::new(),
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

    fn lay_out(&mut self, id: ClassId) {
        let class = &self.program[id];
        let base = |base| Base { record: self.layouts[base], instance: instance(base), offset: 0 };
        let bases = Vec::from_iter(class.base_classes().map(base)).leak();
        let fields = Vec::from_iter(class.fields.iter().map(|field| self.field(field))).leak();
        let shape = Shape {
            abi: self.target.abi,
            pointer_size: self.target.pointer_size(),
            is_dynamic: self.hierarchy.is_dynamic(id),
            is_empty: self.hierarchy.is_empty(id),
            is_pod: class.is_pod,
            min_align: class.min_align.unwrap_or(1),
        };
        let metrics = layout::place(shape, bases, fields);
        let record = Record { name: "", id: template(id), metrics, bases, fields };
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
            definer: self.definer(class),
            label: &label,
            target: self.target,
        });
        self.table_records.push(rtti.table_records);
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
