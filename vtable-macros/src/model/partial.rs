//! What it takes to declare a class in part, and to derive from such a class.

use super::Model;
use crate::{
    errors::Errors,
    parse::{ClassOptions, Impl, Struct},
    tokens::display,
};
use proc_macro2::Span;
use vtable_abi::{
    ClassId,
    tables::{Origin, Position, Role},
};

/// Whether the class states a number or address of its own. Only an `extern` class may.
pub fn states_anything(
    options: &ClassOptions,
    class: &Struct,
    block: &mut Impl,
    errors: &mut Errors,
) -> bool {
    let offsets = class.members().filter_map(|member| member.at.as_ref());
    let of_methods = block.methods.iter().flat_map(|it| [&it.options.slot, &it.options.address]);
    let stated = offsets.chain(of_methods.flatten()).map(|it| it.span);
    let first: Option<Span> = options.partial.span.into_iter().chain(stated).next();
    let (Some(span), None) = (first, options.is_extern) else { return first.is_some() };
    errors.at(span, "Rust lays out the classes that it defines; remove this, or add `unsafe(extern)` to `#[class]`");
    for method in &mut block.methods {
        if method.options.address.take().is_some() && method.body.is_none() {
            method.stub_body(errors);
        }
    }
    false
}

impl Model {
    pub fn is_partial(&self) -> bool {
        self.own().flags.is_partial
    }

    /// Whether it or an ancestor is partial, so that its tables have slots which we do not number.
    pub fn has_partial_part(&self) -> bool {
        self.ancestry.summaries().any(|class| class.flags.is_partial)
    }

    /// Whether Rust knows enough of a partial class to build one.
    pub(super) fn is_buildable(&self) -> bool {
        let flags = self.own().flags;
        flags.is_sized && (self.tables().tables.is_empty() || flags.is_named || flags.has_table)
    }

    /// The nearest partial base whose real table one of ours extends.
    pub fn real_origin(&self, table: usize) -> Option<Origin> {
        let object = self.object();
        let further = |near: &Origin| {
            let far = self.all_tables[near.class].tables[near.table].origin?;
            Some(Origin { subobject: object.embed(near.subobject, far.subobject), ..far })
        };
        std::iter::successors(self.tables().tables[table].origin, further)
            .find(|origin| self.ancestry[origin.class].flags.is_partial)
    }

    /// The destructor's slot, if the real table is the only way to a partial class's destructor.
    pub fn destructor_in_table(&self) -> Option<Position> {
        if !self.is_partial() || self.own().flags.has_own_destructor {
            return None;
        }
        self.tables().tables.iter().enumerate().find_map(|(table, contents)| {
            let slot = contents.slots.iter().position(|slot| {
                matches!(slot.role, Role::CompleteDestructor | Role::ScalarDeletingDestructor)
            })?;
            Some(Position { table, slot })
        })
    }

    /// The partial class that leaves the length of a table open, if one does.
    fn open_end(&self, mut class: ClassId, mut table: usize) -> Option<ClassId> {
        while table != 0 || !self.ancestry[class].flags.is_partial {
            Origin { class, table, .. } = self.all_tables[class].tables[table].origin?;
        }
        (!self.ancestry[class].flags.has_length).then_some(class)
    }

    pub(super) fn check_partial(&self, export: Option<Span>, errors: &mut Errors) {
        if !self.has_partial_part() || self.own().flags.is_broken {
            return;
        }
        if self.has_virtual_bases() {
            let direct = self.bases.iter().find(|(base, _)| base.is_virtual);
            let at = direct.map_or(&self.class.ident, |(base, _)| &base.ident);
            errors.on(at, "a class that is known only in part cannot be combined with virtual bases, whose place depends on every member; leave them out and reach them with `dynamic_cast`");
        } else if let Some(span) = export {
            errors.at(
                span,
                "no header can declare a class whose base is known only in part; remove `export`",
            );
        } else if self.is_partial() {
            self.check_offsets(errors);
            self.check_tables(errors);
        } else {
            self.check_partial_bases(errors);
        }
    }

    /// The usual rules can place a member only after parts that they know whole.
    fn check_offsets(&self, errors: &mut Errors) {
        let is_uncertain = (self.bases.iter())
            .any(|(base, class)| base.at.is_some() || self.ancestry[*class].flags.is_partial);
        let bases = self.class.bases.iter().filter(|_| self.bases.len() > 1);
        let members = bases.chain(self.class.data().take(1));
        for member in members.filter(|member| is_uncertain && member.at.is_none()) {
            errors.on(&member.ident, "the offset of this member depends on others that are not declared; state it with `#[at(OFFSET)]`");
        }
    }

    fn check_tables(&self, errors: &mut Errors) {
        let (tables, stated) = (&self.tables().tables, &self.partial.tables);
        if let Some(first) = stated.iter().chain(&self.partial.slots).next()
            && tables.is_empty()
        {
            return errors.at(
                first.span,
                "this class has no table so far; declare one of its virtual methods",
            );
        }
        if let Some(first) = stated.first().filter(|_| stated.len() != tables.len()) {
            let count = tables.len();
            errors.at(first.span, format!("write `table = [resolve(…), …]` with one entry for each vptr, in the order of the bases; this class has {count}"));
        }
        let Some(first) = tables.first() else { return };
        let inherited =
            first.origin.map_or(0, |it| self.all_tables[it.class].tables[0].slots.len());
        if self.destructor().is_none()
            && first.slots[inherited..].iter().any(|slot| slot.role != Role::Method)
        {
            errors.on(&self.class.ident, "the destructor of a later base also has slots in this class's first table; declare `#[overrides(slot = N)] fn drop(&self);`");
        }
    }

    fn check_partial_bases(&self, errors: &mut Errors) {
        for (member, base) in self.bases.iter().filter(|it| self.ancestry[it.1].flags.is_partial) {
            let (name, flags) = (display(&member.ty), self.ancestry[*base].flags);
            let tables = 0..self.all_tables[*base].tables.len();
            let problem = if !flags.is_sized {
                format!("the size of `{name}`; add `size = N` to its `#[class]`")
            } else if let Some(open) = tables.clone().find_map(|it| self.open_end(*base, it)) {
                let open = &self.ancestry[open].rust_name;
                format!("the length of the table of `{open}`; add `slots = N` to its `#[class]`")
            } else if !tables.is_empty() && !flags.is_named && !flags.has_table {
                format!(
                    "the table of `{name}`; add `table = resolve(…)` to its `#[class]`, or a `name` to link it by"
                )
            } else if self.has_pure_slot(*base)
                && self.ancestry.hierarchy.has_virtual_destructor(*base)
                && !flags.has_own_destructor
            {
                format!(
                    "the destructor of `{name}`, which the table of an abstract class lacks; give its `drop` an `address`, a `link_name` or a body"
                )
            } else {
                continue;
            };
            errors.on(&member.ty, format!("a subclass needs {problem}"));
        }
    }
}
