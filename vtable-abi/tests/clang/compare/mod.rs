//! Holds the model of one class against clang's output.

mod pointers;
mod rtti;
mod tables;

use crate::model::Model;
use crate::oracle::{Address, Call, Layout, Oracle};
use crate::program::field_name;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;
use vtable_abi::names::{Access, Special};
use vtable_abi::{Abi, ClassId, DESTRUCTOR};

/// The first difference found.
pub type Outcome = Result<(), String>;

/// Our RTTI labels, each with a symbol of clang's that it has been compared to.
pub type Matched = HashSet<(String, String)>;

/// Everything but the layout.
pub fn class(model: &Model<'_>, clang: &Oracle, class: ClassId, matched: &mut Matched) -> Outcome {
    let mut comparison = Comparison { model, clang, class, matched };
    comparison.tables()?;
    comparison.calls()?;
    comparison.symbols()?;
    comparison.constructor()?;
    comparison.vtt()?;
    comparison.type_info()
}

pub fn same<T: PartialEq + Debug>(what: &str, ours: T, theirs: T) -> Outcome {
    if ours == theirs {
        return Ok(());
    }
    Err(format!("{what}\n    ours: {ours:?}\n  theirs: {theirs:?}"))
}

/// What [`Layout::offsets`] calls each subobject.
pub fn paths(model: &Model<'_>, class: ClassId) -> Vec<String> {
    let mut paths = vec![String::new()];
    for subobject in &model.hierarchy.object(class)[1..] {
        let start =
            subobject.parent.map_or("virtual ".into(), |parent| format!("{}/", paths[parent]));
        paths.push(start + &model.program[subobject.class].qualified());
    }
    paths
}

pub fn layout(model: &Model<'_>, clang: &Layout, class: ClassId) -> Outcome {
    let (record, tables, paths) = (model.layouts[class], &model.tables[class], paths(model, class));
    let mut offsets = BTreeMap::new();
    offsets
        .extend((1..paths.len()).map(|number| (paths[number].clone(), record.offset_of(number))));
    let fields = record.fields.iter().enumerate();
    offsets.extend(fields.map(|(index, field)| (field_name(index), field.offset)));

    let (metrics, is_itanium) = (record.metrics, model.target.abi == Abi::Itanium);
    let is_empty_pod = metrics.shape.is_pod && metrics.shape.is_empty;
    let vtordisps = tables.virtual_bases.iter().filter(|base| base.has_vtordisp);
    let ours = Layout {
        size: metrics.size,
        align: metrics.align,
        // Clang prints `sizeof` for any POD, though an empty one takes no room as a base.
        base_size: metrics.base_size + if is_itanium && is_empty_pod { metrics.size } else { 0 },
        // Microsoft aligns a base as if it had its virtual bases.
        base_align: if is_itanium { metrics.base_align } else { metrics.align },
        offsets,
        primary_base: tables.primary_base.map(|base| paths[base].clone()),
        vtordisps: vtordisps.map(|base| paths[base.subobject].clone()).collect(),
    };
    same("layout", &ours, clang)
}

struct Comparison<'a> {
    model: &'a Model<'a>,
    clang: &'a Oracle,
    class: ClassId,
    matched: &'a mut Matched,
}

impl Comparison<'_> {
    fn offset(&self, subobject: usize) -> i64 {
        self.model.layouts[self.class].offset_of(subobject) as i64
    }

    /// The place of a subobject in code that knows the object to be complete.
    fn fixed(&self, subobject: usize) -> Address {
        Address { lookup: None, offset: self.offset(subobject) }
    }

    /// How each method is called, and what it takes as `this`.
    fn calls(&self) -> Outcome {
        let (tables, view) = (&self.model.tables[self.class], self.model.view(self.class, None));
        let methods = &self.model.hierarchy[self.class].methods;
        same("number of call sites", tables.call_sites.len(), methods.len())?;
        for (index, (method, site)) in methods.iter().zip(&tables.call_sites).enumerate() {
            let ours = site.map(|site| {
                let vptr = self.model.address(self.class, tables.tables[site.table].subobject);
                Call { vptr, slot: view.index(site) as i64, this: vptr }
            });
            same(&format!("call of {}", method.key), ours, self.clang.call(self.class, index))?;
            // An implicit destructor has no body to probe.
            if index < self.model.program[self.class].methods.len() {
                let offset = -self.offset(tables.this_of(index, self.model.target.abi));
                let body = self.clang.body(&self.clang.symbols(self.class, Some(index))[0]);
                let ours = Some(Address { lookup: None, offset });
                same(&format!("`this` of {}", method.key), ours, body.this)?;
            }
        }
        Ok(())
    }

    fn symbols(&self) -> Outcome {
        let Model { program, hierarchy, target, .. } = self.model;
        let class = &program[self.class];
        let constructor =
            class.declares_constructor().then_some((Special::DefaultConstructor, None));
        let is_virtual = hierarchy.has_virtual_destructor(self.class);
        let destructor = class.find(DESTRUCTOR);
        let destructor = destructor.map(|at| (Special::Destructor { is_virtual }, Some(at)));
        for (member, method) in constructor.into_iter().chain(destructor) {
            let ours = hierarchy[self.class].name.symbol(member, Access::Public, *target);
            // The variant for a base comes first.
            same(&format!("{member:?}"), &ours, &self.clang.symbols(self.class, method)[0])?;
        }
        Ok(())
    }
}
