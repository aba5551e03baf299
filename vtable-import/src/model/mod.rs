//! The classes to import, and the form that each takes in Rust.

mod discover;
mod families;
mod forms;
mod numbers;
pub mod parts;
mod rehearsal;
pub mod standard;

use crate::{
    ast::{Ast, Base, is_accessible, is_destructor, objects_in, type_of},
    error::Result,
};
use clang::Entity;
pub use families::MethodName;
use std::collections::{HashMap, HashSet};

pub struct Model<'a, 'tu> {
    pub ast: &'a Ast<'tu>,
    records: HashMap<Entity<'tu>, Record<'tu>>,
    /// Bases come before the classes that derive from them.
    order: Vec<Entity<'tu>>,
    /// clang's slot index for each virtual method.
    pub slots: HashMap<Entity<'tu>, usize>,
    /// One more than the last index that clang prints for each class.
    slot_ends: HashMap<Entity<'tu>, usize>,
    pub names: HashMap<Entity<'tu>, MethodName<'tu>>,
    /// The classes in which a private object keeps its type, if that is imported anyway.
    typed_privately: HashSet<Entity<'tu>>,
}

/// How much of a class is wanted, most first. A class without a level is opaque.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It was asked for, or is a base of one that was. What its members point to comes too.
    Named,
    /// All of it, but what its members point to may stay opaque.
    Needed,
    /// Enough to hold a value of it.
    Data,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Form {
    /// A `#[class]`.
    Class,
    /// A `#[derive(CppType)]` struct or union. C++ may change a shared one behind a `&`.
    Plain { is_shared: bool },
    /// A `#[class]` of bytes and a destructor.
    Sealed,
    /// Bytes, for this reason.
    Opaque(String),
}

pub struct Record<'tu> {
    pub level: Level,
    pub form: Form,
    pub bases: Vec<Base<'tu>>,
    /// The offset of each base in a complete object.
    pub base_offsets: Vec<usize>,
    /// Those of its direct and indirect virtual bases, sorted.
    virtual_base_offsets: Vec<usize>,
    /// The bytes that it takes as a base.
    pub base_size: usize,
    pub members: Vec<Entity<'tu>>,
    pub is_dynamic: bool,
    pub has_virtual_bases: bool,
    pub is_empty: bool,
}

impl<'a, 'tu> Model<'a, 'tu> {
    /// `None` until the probes have answered every question. `opaque` holds qualified names.
    pub fn new(ast: &'a Ast<'tu>, opaque: &[String]) -> Result<Option<Self>> {
        let (records, order) = discover::records(ast, opaque)?;
        if ast.needs_probes() {
            return Ok(None);
        }
        let mut model = Self {
            ast,
            records,
            order,
            slots: HashMap::new(),
            slot_ends: HashMap::new(),
            names: HashMap::new(),
            typed_privately: HashSet::new(),
        };
        model.read_numbers()?;
        model.choose_forms();
        model.names = families::method_names(&model);
        Ok(Some(model))
    }

    pub fn record(&self, class: Entity<'tu>) -> Option<&Record<'tu>> {
        self.records.get(&class)
    }

    pub fn form(&self, class: Entity<'tu>) -> Option<&Form> {
        self.record(class).map(|record| &record.form)
    }

    pub fn is_plain(&self, class: Entity<'tu>) -> bool {
        matches!(self.form(class), Some(Form::Plain { .. }))
    }

    pub fn is_class(&self, class: Entity<'tu>) -> bool {
        self.form(class) == Some(&Form::Class)
    }

    /// Whether it is a plain struct that Rust may copy and assume unchanged.
    pub fn is_value(&self, class: Entity<'tu>) -> bool {
        self.form(class) == Some(&Form::Plain { is_shared: false })
    }

    /// Whether a field of the class is an object that Rust has only as bytes.
    pub fn hides(&self, class: Entity<'tu>, field: Entity<'tu>) -> bool {
        let keeps_type = |held| {
            self.typed_privately.contains(&class) && (self.is_class(held) || self.is_plain(held))
        };
        !is_accessible(field)
            && !self.is_plain(class)
            && objects_in(type_of(field)).is_some_and(|held| !keeps_type(held))
    }

    /// Whether it declares a constructor or destructor.
    pub fn has_structors(&self, class: Entity<'tu>) -> bool {
        self.ast.declares_constructors(class)
            || self[class].members.iter().any(|it| is_destructor(*it))
    }

    pub fn inherits_virtual_destructor(&self, class: Entity<'tu>) -> bool {
        let bases = self.ancestors(class).into_iter().filter_map(|base| self.record(base));
        let mut members = bases.flat_map(|base| &base.members);
        members.any(|member| is_destructor(*member) && member.is_virtual_method())
    }

    /// Its direct and indirect bases, each once.
    pub fn ancestors(&self, class: Entity<'tu>) -> Vec<Entity<'tu>> {
        let (mut all, mut next) = (vec![class], 0);
        while let Some(class) = all.get(next).copied() {
            for base in self.record(class).into_iter().flat_map(|record| &record.bases) {
                if !all.contains(&base.class) {
                    all.push(base.class);
                }
            }
            next += 1;
        }
        all.split_off(1)
    }
}

impl<'tu> std::ops::Index<Entity<'tu>> for Model<'_, 'tu> {
    type Output = Record<'tu>;

    fn index(&self, class: Entity<'tu>) -> &Record<'tu> {
        &self.records[&class]
    }
}
