//! The summaries of a class and its ancestors, as a `Hierarchy` for `vtable-abi`.

use super::summary::{self, BaseSummary, MethodFlags, MethodSummary, Summary};
use std::{
    collections::{HashMap, HashSet},
    ops::Index,
    rc::Rc,
};
use vtable_abi::{
    Base, Class, ClassId, DESTRUCTOR, Hierarchy, Method,
    names::{Keyword, Name, Part},
};

#[derive(Default)]
pub struct Ancestry {
    pub hierarchy: Hierarchy,
    /// By `ClassId`. Instances of one generic class are separate classes with one summary.
    classes: Vec<(Rc<Summary>, usize)>,
    known: HashMap<u64, Rc<Summary>>,
    instances: HashMap<(u64, u64), ClassId>,
}

impl Ancestry {
    /// Adds what a base's carrier said, and returns that base. `None` if the text is not ours.
    pub fn add_carried(&mut self, text: &str, instance: u64) -> Option<ClassId> {
        let summaries = summary::decode(text)?;
        let base = summaries.last()?.id;
        for summary in summaries {
            // Bases come first, which also rules out cycles.
            summary.bases.iter().all(|base| self.known.contains_key(&base.id)).then_some(())?;
            self.known.entry(summary.id).or_insert_with(|| Rc::new(summary));
        }
        Some(self.instantiate(base, instance))
    }

    /// Adds a class whose bases have been added.
    pub fn add(&mut self, summary: Summary) -> ClassId {
        let id = summary.id;
        self.known.insert(id, Rc::new(summary));
        self.instantiate(id, 0)
    }

    fn instantiate(&mut self, id: u64, instance: u64) -> ClassId {
        if let Some(&class) = self.instances.get(&(id, instance)) {
            return class;
        }
        let summary = Rc::clone(&self.known[&id]);
        let base = |base: &BaseSummary| Base {
            class: self.instantiate(base.id, base.instance),
            is_virtual: base.is_virtual,
        };
        let bases: Vec<_> = summary.bases.iter().map(base).collect();
        let depth = bases.iter().map(|base| self.depth(base.class)).max().unwrap_or(0) + 1;
        let method = |method: &MethodSummary| Method {
            key: method.key.clone(),
            // A stated slot does not move to stand with its overloads.
            name: match method.flags.is_numbered {
                true => format!("#{}", method.key),
                false => method.cpp_name.clone(),
            },
            dispatch: method.flags.dispatch(),
            result: method.result,
        };
        let class = self.hierarchy.add(Class {
            name: cpp_name(&summary),
            bases,
            has_constructor: !summary.flags.lacks_constructor,
            has_fields: summary.flags.has_fields,
            methods: summary.methods.iter().map(method).collect(),
        });
        self.classes.push((summary, depth));
        self.instances.insert((id, instance), class);
        class
    }

    /// Records a mistake that only the tables of the class could show.
    pub fn mark_broken(&mut self, class: ClassId) {
        Rc::make_mut(&mut self.classes[class].0).flags.is_broken = true;
    }

    /// Whether it has a C++ name.
    pub fn is_named(&self, class: ClassId) -> bool {
        self.hierarchy[class].name.private.is_none()
    }

    /// The length of the longest chain of bases, the class included.
    pub fn depth(&self, class: ClassId) -> usize {
        self.classes[class].1
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.classes.iter().map(|(summary, _)| &**summary)
    }

    /// A method by its position in the hierarchy, where a destructor may have been added.
    pub fn method(&self, class: ClassId, method: usize) -> MethodSummary {
        self[class].methods.get(method).cloned().unwrap_or_else(|| MethodSummary {
            key: DESTRUCTOR.into(),
            cpp_name: DESTRUCTOR.into(),
            cpp_signature: String::new(),
            result: 0,
            flags: MethodFlags { is_virtual: true, ..MethodFlags::default() },
        })
    }

    /// The text for the carrier of the class that was added last.
    pub fn encode(&self) -> String {
        let mut seen = HashSet::new();
        summary::encode(self.summaries().filter(|summary| seen.insert(summary.id)))
    }
}

fn cpp_name(Summary { id, name, flags, .. }: &Summary) -> Name {
    let keyword = Keyword::of_class(flags.is_struct);
    match flags.is_named.then(|| Name::parse(name)) {
        Some(Ok(name)) => Name { keyword, ..name },
        _ => Name { path: vec![Part::plain(name)], private: Some(*id), keyword },
    }
}

impl Index<ClassId> for Ancestry {
    type Output = Summary;

    fn index(&self, class: ClassId) -> &Summary {
        &self.classes[class].0
    }
}
