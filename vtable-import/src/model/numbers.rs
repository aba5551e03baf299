//! Takes base offsets and slot indices from what clang prints.

use super::{Form, Model};
use crate::{
    ast::{
        dumps::{key, print_indices},
        is_destructor, is_override,
        names::{name, spelled},
        type_of,
    },
    error::{Error, Result},
};
use clang::{Entity, RefQualifier};
use vtable_abi::Abi;

impl<'tu> Model<'_, 'tu> {
    pub(super) fn read_numbers(&mut self) -> Result<()> {
        let classes: Vec<_> = self.order.iter().copied().filter(|it| self.is_class(*it)).collect();
        let mut printed = Vec::new();
        for &class in &classes {
            _ = type_of(class).get_sizeof();
            let mut members = self[class].members.iter().copied();
            if let Some(method) = members.find(|it| it.is_virtual_method() && !is_destructor(*it)) {
                print_indices(method);
                printed.push(class);
            }
        }
        let (layouts, indices) = self.ast.dumps.read()?;
        let unread =
            |what: &str| Error::new(format!("cannot read clang's {what}; please report this"));

        for class in classes {
            let missing = || unread(&format!("layout of `{}`", spelled(class)));
            let record = self.records.get_mut(&class).ok_or_else(missing)?;
            let Some(layout) = layouts.get(&key(&spelled(class))) else {
                record.form = Form::Opaque("clang prints no layout for it".into());
                continue;
            };
            record.base_size = layout.base_size;
            record
                .virtual_base_offsets
                .extend(layout.bases.iter().filter(|it| it.2).map(|it| it.1));
            record.virtual_base_offsets.sort_unstable();
            for base in &record.bases {
                let wanted = (key(&spelled(base.class)), base.is_virtual);
                let found = layout.bases.iter().find(|it| (&it.0, it.2) == (&wanted.0, wanted.1));
                record.base_offsets.push(found.ok_or_else(missing)?.1);
            }
        }

        // A heading lacks the template arguments, but the blocks come in the order that we asked.
        let mut blocks = indices.iter();
        for class in printed {
            let ending = format!("::{}", name(class).unwrap_or_default());
            let block = blocks.find(|block| format!("::{}", block.class).ends_with(&ending));
            let end = block.and_then(|block| block.slots.iter().map(|row| row.0 + 1).max());
            self.slot_ends.extend(end.map(|end| (class, end)));
            let virtuals = self.records[&class].members.iter().filter(|it| it.is_virtual_method());
            for &method in virtuals {
                let index = block.and_then(|block| index_of(method, &block.slots));
                let what = || {
                    format!("slot of `{}::{}`", spelled(class), name(method).unwrap_or_default())
                };
                self.slots.insert(method, index.ok_or_else(|| unread(&what()))?);
            }
        }
        Ok(())
    }

    /// The number of slots in its first table, where the indices settle that.
    pub fn table_length(&self, class: Entity<'tu>) -> Option<usize> {
        let record =
            self.record(class).filter(|it| self.is_class(class) && !it.has_virtual_bases)?;
        let (is_itanium, end) = (self.ast.target.abi == Abi::Itanium, self.slot_ends.get(&class));
        let mut dynamic = record.bases.iter().filter(|base| self[base.class].is_dynamic);
        let inherited = dynamic.next().map_or(Some(0), |base| self.table_length(base.class))?;
        // Microsoft's indices run through all the tables.
        if dynamic.next().is_some() && !(is_itanium && end.is_some()) {
            return None;
        }
        // Without indices, its only virtual method is a destructor.
        let is_new = |it: &Entity<'_>| it.is_virtual_method() && !is_override(*it);
        let added = usize::from(record.members.iter().any(is_new)) * if is_itanium { 2 } else { 1 };
        Some(end.map_or(inherited + added, |end| inherited.max(*end)))
    }
}

/// Finds the method among rows such as `int ns::Box<int>::get(T) const [T = int]`.
fn index_of(method: Entity<'_>, rows: &[(usize, String)]) -> Option<usize> {
    if is_destructor(method) {
        return rows.iter().find(|(_, row)| row.contains("::~")).map(|row| row.0);
    }
    let start = format!("::{}(", method.get_name()?);
    let named: Vec<_> = rows.iter().filter(|(_, row)| row.contains(&start)).collect();
    if let [only] = named[..] {
        return Some(only.0);
    }
    let declared = method.get_template().unwrap_or(method);
    let parameters = declared.get_display_name()?.split_off(declared.get_name()?.len());
    let head = format!("::{}{parameters}", method.get_name()?);
    let ty = type_of(method);
    let is_volatile =
        ty.get_canonical_type().get_display_name().rsplit(')').next()?.contains("volatile");
    let qualifiers = [
        (method.is_const_method(), "const"),
        (is_volatile, "volatile"),
        (ty.get_ref_qualifier() == Some(RefQualifier::LValue), "&"),
        (ty.get_ref_qualifier() == Some(RefQualifier::RValue), "&&"),
    ];
    let is_method = |row: &str| {
        row.split_once(&head).is_some_and(|(_, rest)| {
            let written: Vec<_> =
                rest.split([')', '[']).next().unwrap_or(rest).split(' ').collect();
            qualifiers.iter().all(|(applies, word)| written.contains(word) == *applies)
        })
    };
    named.iter().find(|(_, row)| is_method(row)).map(|row| row.0)
}
