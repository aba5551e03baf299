//! Follows bases, fields and signatures from the classes that were asked for.

use super::{
    Form, Level, Record,
    standard::{Standard, recognise},
};
use crate::{
    ast::{
        Ast, fields, is_accessible, is_deleted, is_destructor, is_function, names, objects_in,
        record_of, template_of, type_of,
    },
    error::{Error, Result},
};
use clang::{Entity, EntityKind, Type, TypeKind};
use std::collections::{HashMap, HashSet, VecDeque};

type Records<'tu> = HashMap<Entity<'tu>, Record<'tu>>;

struct Search<'a, 'tu> {
    ast: &'a Ast<'tu>,
    records: Records<'tu>,
    queue: VecDeque<(Entity<'tu>, Level)>,
}

/// The records, and their order with bases first.
pub fn records<'tu>(ast: &Ast<'tu>, opaque: &[String]) -> Result<(Records<'tu>, Vec<Entity<'tu>>)> {
    let roots = ast.roots.iter().filter_map(|root| record_of(type_of(*root)));
    let queue = roots.map(|root| (root, Level::Named)).collect();
    let mut search = Search { ast, records: HashMap::new(), queue };
    let (mut found, mut unmatched) = (Vec::new(), opaque.iter().collect::<Vec<_>>());
    while let Some((class, level)) = search.queue.pop_front() {
        if search.records.get(&class).is_some_and(|known| known.level <= level)
            || !ast.complete(class)
        {
            continue;
        }
        let is_meant = |name: &String| {
            format!("::{}", names::qualified(class)).ends_with(&format!("::{name}"))
        };
        unmatched.retain(|name| !is_meant(name));
        let mut record = blank(level);
        record.form = match opaque.iter().any(is_meant) {
            true => Form::Opaque("it was asked to be".into()),
            false => search.visit(class, &mut record),
        };
        search.records.insert(class, record);
        found.push(class);
    }
    if let Some(name) = unmatched.first().filter(|_| !ast.needs_probes()) {
        return Err(Error::new(format!("cannot make `{name}` opaque: no such class is imported")));
    }
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    for class in found {
        bases_first(class, &mut search.records, &mut seen, &mut order);
    }
    Ok((search.records, order))
}

fn blank<'tu>(level: Level) -> Record<'tu> {
    Record {
        level,
        form: Form::Class,
        bases: Vec::new(),
        base_offsets: Vec::new(),
        virtual_base_offsets: Vec::new(),
        base_size: 0,
        members: Vec::new(),
        is_dynamic: false,
        has_virtual_bases: false,
        is_empty: false,
    }
}

/// Also hands down what a class inherits.
fn bases_first<'tu>(
    class: Entity<'tu>,
    records: &mut Records<'tu>,
    seen: &mut HashSet<Entity<'tu>>,
    order: &mut Vec<Entity<'tu>>,
) {
    if !seen.insert(class) {
        return;
    }
    let Some(mut record) = records.remove(&class) else { return };
    record.is_dynamic = record.members.iter().any(Entity::is_virtual_method);
    record.is_empty = fields(class).is_empty();
    for base in record.bases.clone() {
        bases_first(base.class, records, seen, order);
        match records.get(&base.class).filter(|it| matches!(it.form, Form::Class)) {
            Some(inherited) => {
                record.has_virtual_bases |= base.is_virtual || inherited.has_virtual_bases;
                record.is_dynamic |= base.is_virtual || inherited.is_dynamic;
                record.is_empty &= inherited.is_empty;
            }
            None => {
                record.form =
                    Form::Opaque(format!("so is its base `{}`", names::spelled(base.class)));
            }
        }
    }
    record.is_empty &= !record.is_dynamic;
    records.insert(class, record);
    order.push(class);
}

impl<'tu> Search<'_, 'tu> {
    fn visit(&mut self, class: Entity<'tu>, record: &mut Record<'tu>) -> Form {
        let (ast, level) = (self.ast, record.level);
        let is_trivial = ast.traits(class).is_trivial();
        if level == Level::Data && !is_trivial {
            record.members = match template_of(class) {
                Some(_) => ast.instance(class).and_then(|it| it.destructor).into_iter().collect(),
                None => ast.declared(class).to_vec(),
            };
            record.members.retain(|member| is_destructor(*member));
            return Form::Sealed;
        }
        let members = if level == Level::Data { Some(Vec::new()) } else { ast.members(class) };
        let (Some(bases), Some(members)) = (ast.bases(class), members) else {
            return Form::Opaque("libclang does not show all of this template instance".into());
        };
        self.queue.extend(bases.iter().map(|base| (base.class, level)));
        for field in fields(class) {
            let objects = objects_in(type_of(field));
            // Asked now, while probes can still answer.
            let traits = objects.map(|member| ast.traits(member));
            let is_trivial_field = traits.is_none_or(|traits| traits.is_trivial());
            if is_accessible(field) && (is_trivial_field || !objects.is_some_and(is_library)) {
                self.reach(type_of(field), true, level);
            } else if is_trivial {
                self.reach(type_of(field), true, Level::Data);
            }
        }
        // The writer will ask these too, when it is too late for probes.
        if level != Level::Data {
            ast.has_trivial_default(class);
            if !ast.declares_constructors(class) {
                ast.can_generate_default(class);
            }
        }
        for &member in &members {
            self.visit_member(member, level);
        }
        (record.bases, record.members) = (bases, members);
        Form::Class
    }

    fn visit_member(&mut self, member: Entity<'tu>, level: Level) {
        let is_usable = is_accessible(member) && !is_deleted(member);
        if member.get_kind() == EntityKind::VarDecl && is_usable {
            self.reach(type_of(member), false, level);
        }
        if !is_function(member) || !(is_usable || member.is_virtual_method()) {
            return;
        }
        self.reach(type_of(member), true, level);
        let pointee = |method: Entity<'tu>| {
            record_of(method.get_result_type()?.get_canonical_type().get_pointee_type()?)
        };
        // A covariant result is converted between the two classes, which takes their bases.
        for overridden in member.get_overridden_methods().unwrap_or_default() {
            if let (Some(own), Some(inherited)) = (pointee(member), pointee(overridden))
                && own != inherited
            {
                self.queue.extend([(own, Level::Needed), (inherited, Level::Needed)]);
            }
        }
    }

    /// Queues the classes in a type that a class of level `from` uses.
    fn reach(&mut self, ty: Type<'tu>, by_value: bool, from: Level) {
        let ty = ty.get_canonical_type();
        match ty.get_kind() {
            TypeKind::Pointer | TypeKind::LValueReference | TypeKind::RValueReference => {
                ty.get_pointee_type().into_iter().for_each(|ty| self.reach(ty, false, from));
            }
            TypeKind::ConstantArray | TypeKind::IncompleteArray => {
                ty.get_element_type().into_iter().for_each(|ty| self.reach(ty, by_value, from));
            }
            TypeKind::FunctionPrototype => {
                let types =
                    ty.get_argument_types().into_iter().flatten().chain(ty.get_result_type());
                types.for_each(|ty| self.reach(ty, true, from));
            }
            _ => {
                record_of(ty).into_iter().for_each(|class| self.reach_class(class, by_value, from))
            }
        }
    }

    fn reach_class(&mut self, class: Entity<'tu>, by_value: bool, from: Level) {
        match recognise(class, self.ast.target) {
            Some((Standard::String | Standard::StringView, _)) => return,
            Some((Standard::UniquePtr(owned) | Standard::SharedPtr(owned), _))
                if !is_library(owned) && owned.is_definition() && from != Level::Data =>
            {
                if by_value || from == Level::Named {
                    self.queue.push_back((owned, Level::Needed));
                }
                // A class is never trivial, so this is enough to know that it will be one.
                if !self.ast.traits(owned).is_trivial() {
                    return;
                }
            }
            _ => {}
        }
        let level = match (by_value, is_library(class) || from == Level::Data) {
            (true, true) => Level::Data,
            (true, false) => Level::Needed,
            (false, false) if from == Level::Named => Level::Needed,
            (false, _) => return,
        };
        self.queue.push_back((class, level));
    }
}

/// Whether its methods come only on request. Those of a template may not compile for every argument.
fn is_library(class: Entity<'_>) -> bool {
    class.get_template().is_some() || names::is_standard(class) || !names::is_nameable(class)
}
