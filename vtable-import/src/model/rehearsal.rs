//! Lays out the classes as the macros will, to find those whose bases would not be where clang's are.
//!
//! C++ keeps empty objects apart, and the macros see none in a field that Rust holds as bytes or
//! among the bases of a plain struct.

use super::{
    Form, Model,
    parts::{Part, Placed, measure},
    standard::recognise,
};
use crate::{
    ast::{is_destructor, objects_in, type_of},
    naming::methods::signature,
};
use clang::{Entity, EntityKind};
use std::collections::HashMap;
use vtable_abi::{
    ClassId, DESTRUCTOR, Dispatch, Hierarchy, Method,
    layout::{self, Base, Field, Parts, Record, Shape, VirtualBase},
    names::Name,
    tables::{self, Tables},
};

impl<'tu> Model<'_, 'tu> {
    /// Gives private fields their types where that helps, and makes the other such classes opaque.
    pub fn keep_bases_in_place(&mut self) {
        while let Some(class) = self.first_misplaced() {
            let known = self.typed_privately.len();
            self.typed_privately.extend(self.ancestors(class).into_iter().chain([class]));
            if self.typed_privately.len() == known {
                let reason = "the place of a base would differ from clang's, as when Rust has an \
                              empty object only as bytes";
                self.set_form(class, Form::Opaque(reason.into()));
                self.apply_obstacles();
            }
        }
    }

    fn first_misplaced(&self) -> Option<Entity<'tu>> {
        let is_at_risk = |class: &Entity<'tu>| {
            self.is_class(*class)
                && (self[*class].bases.len() > 1 || self[*class].has_virtual_bases)
                && self.ancestors(*class).iter().any(|base| self[*base].is_empty)
        };
        let mut at_risk = self.order.iter().copied().filter(is_at_risk).peekable();
        at_risk.peek()?;
        let mut rehearsal = Rehearsal::new(self);
        at_risk.find(|&class| {
            let (rust, cpp) = (rehearsal.record(class), &self[class]);
            let direct = cpp.bases.iter().zip(&cpp.base_offsets).filter(|it| !it.0.is_virtual);
            let mut shared: Vec<_> = rust.virtual_bases.iter().map(|it| it.base.offset).collect();
            shared.sort_unstable();
            !direct.map(|it| *it.1).eq(rust.bases.iter().map(|it| it.offset))
                || shared != cpp.virtual_base_offsets
        })
    }
}

struct Rehearsal<'a, 'tu> {
    model: &'a Model<'a, 'tu>,
    /// Each by its id in the hierarchy.
    classes: Vec<Entity<'tu>>,
    hierarchy: Hierarchy,
    tables: Vec<Tables>,
    /// They refer to one another, and are few enough to leak.
    records: HashMap<Entity<'tu>, &'static Record<'static>>,
}

fn id(classes: &[Entity<'_>], class: Entity<'_>) -> ClassId {
    classes.iter().position(|it| *it == class).expect("the model has it")
}

impl<'a, 'tu> Rehearsal<'a, 'tu> {
    fn new(model: &'a Model<'a, 'tu>) -> Self {
        let (mut hierarchy, mut classes) = (Hierarchy::default(), model.order.clone());
        classes.retain(|it| model.is_class(*it) || model.is_plain(*it));
        for &class in &classes {
            let (record, is_plain) = (&model[class], model.is_plain(class));
            let base = |it: &crate::ast::Base<'tu>| vtable_abi::Base {
                class: id(&classes, it.class),
                is_virtual: it.is_virtual,
            };
            let method = |it: &Entity<'tu>| {
                let key = if is_destructor(*it) { DESTRUCTOR.into() } else { signature(*it) };
                let dispatch =
                    if it.is_pure_virtual_method() { Dispatch::Pure } else { Dispatch::Virtual };
                Method { name: key.clone(), key, dispatch, result: 0 }
            };
            let virtuals = record.members.iter().filter(|it| it.is_virtual_method());
            hierarchy.add(vtable_abi::Class {
                name: Name::parse("any").expect("it is a name"),
                bases: record.bases.iter().filter(|_| !is_plain).map(base).collect(),
                has_fields: !model.parts(class, is_plain).is_empty(),
                has_constructor: model.has_structors(class),
                methods: virtuals.map(method).collect(),
            });
        }
        let tables = tables::build(&hierarchy, model.ast.target.abi);
        Self { model, classes, hierarchy, tables, records: HashMap::new() }
    }

    fn record(&mut self, class: Entity<'tu>) -> &'static Record<'static> {
        if let Some(known) = self.records.get(&class) {
            return known;
        }
        let (model, id) = (self.model, id(&self.classes, class));
        let parts = model.parts(class, model.is_plain(class));
        let fields = Vec::from_iter(parts.iter().map(|it| self.field(class, it))).leak();
        let direct = self.hierarchy[id].bases.clone().into_iter().filter(|it| !it.is_virtual);
        let bases = Vec::from_iter(direct.map(|it| self.base(it.class))).leak();
        let shared = self.tables[id].virtual_bases.clone();
        let virtual_base = |it: tables::VirtualBase| VirtualBase {
            base: self.base(it.class),
            position: None,
            rank: self.hierarchy.construction_rank(id, it.class),
            entry: it.entry,
            shares: it.shares,
            has_vtordisp: it.has_vtordisp,
        };
        let virtual_bases = Vec::from_iter(shared.into_iter().map(virtual_base)).leak();
        let (min_align, packing) = model.stated_alignment(class, &parts);
        let shape = Shape {
            has_vptr: self.tables[id].tables.first().is_some_and(|table| table.subobject == 0),
            is_empty: self.hierarchy.is_empty(id),
            is_pod: model.is_plain(class),
            min_align: min_align.unwrap_or(1),
            packing,
            ..self.shape()
        };
        let record = place(id, shape, Parts { bases, virtual_bases, fields });
        self.records.insert(class, record);
        record
    }

    fn base(&mut self, id: ClassId) -> Base<'static> {
        Base { record: self.record(self.classes[id]), instance: 0, offset: 0 }
    }

    fn field(&mut self, class: Entity<'tu>, placed: &Placed<'tu>) -> Field<'static> {
        let (model, &Placed { size, align, .. }) = (self.model, placed);
        let bytes =
            Field { name: "", type_name: "", size, align, record: None, instance: 0, offset: 0 };
        let held = match placed.part {
            Part::Field(field) if !model.hides(class, field) => objects_in(type_of(field)),
            Part::Base(base) => Some(base),
            _ => None,
        };
        let record = held.and_then(|held| match model.form(held) {
            Some(Form::Opaque(_)) => None,
            Some(Form::Plain { .. })
                if held.get_kind() == EntityKind::UnionDecl || model.packing(held).is_some() =>
            {
                None
            }
            Some(Form::Class | Form::Plain { .. }) => Some(self.record(held)),
            None if recognise(held, model.ast.target).is_none() => None,
            Some(Form::Sealed) | None => {
                let fields = vec![Field { size: measure(type_of(held)).0, ..bytes }].leak();
                Some(place(
                    0,
                    self.shape(),
                    Parts { bases: &mut [], virtual_bases: &mut [], fields },
                ))
            }
        });
        Field { record, ..bytes }
    }

    /// That of a class of bytes.
    fn shape(&self) -> Shape {
        let target = self.model.ast.target;
        Shape {
            abi: target.abi,
            pointer_size: target.pointer_size(),
            has_vptr: false,
            is_empty: false,
            is_pod: false,
            min_align: 1,
            packing: None,
        }
    }
}

fn place(id: ClassId, shape: Shape, parts: Parts<'static, 'static>) -> &'static Record<'static> {
    let Parts { bases, virtual_bases, fields } = parts;
    let metrics = layout::place(shape, Parts { bases, virtual_bases, fields });
    Box::leak(Box::new(Record { name: "", id: id as u64, metrics, bases, virtual_bases, fields }))
}
