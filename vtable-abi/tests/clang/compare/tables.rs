//! The contents of tables and construction tables.

use super::{Comparison, Outcome, same};
use crate::disputes::tables_by_address;
use crate::oracle::{Entry, Table};
use crate::slots::View;
use vtable_abi::Abi;

impl Comparison<'_> {
    pub fn tables(&self) -> Outcome {
        let own = tables_by_address(self.model, self.clang, self.class);
        let own: Vec<&Table> = own.into_iter().map(|(_, table)| table).collect();
        self.group("table", &self.model.view(self.class, None), &own)?;
        // Microsoft's compilers have no construction tables.
        if self.model.target.abi == Abi::Itanium {
            for group in 0..self.model.constructions[self.class].groups.len() {
                let view = self.model.view(self.class, Some(group));
                let name = |class| self.model.program[class].qualified();
                let base = (name(view.class()), view.offset(0));
                let what = format!("construction table of {base:?}, number");
                let theirs = self.clang.tables(name(self.class), Some(base));
                self.group(&what, &view, &Vec::from_iter(theirs))?;
            }
        }
        Ok(())
    }

    fn group(&self, what: &str, view: &View<'_>, theirs: &[&Table]) -> Outcome {
        same(&format!("{what}: how many"), view.tables.len(), theirs.len())?;
        let object = self.model.hierarchy.object(view.class());
        for (index, theirs) in theirs.iter().enumerate() {
            let what = format!("{what} {index}");
            same(&format!("{what}: offsets"), &view.offsets(index), &theirs.offsets)?;
            let ours = view.entries(index);
            same(&format!("{what}: slots"), &ours, &self.essence(&ours, theirs))?;
            same(&format!("{what}: inherited slots"), &view.copied_entries(index), &ours)?;
            for member in view.tables[index].slots.iter().flat_map(|it| [it.overrider, it.declared])
            {
                same(&format!("{what}: {member:?}"), object[member.subobject].class, member.class)?;
            }
        }
        Ok(())
    }

    /// Clang's slots. Its thunk for a result may also add a vcall offset that is 0, where ours
    /// adds nothing.
    fn essence(&self, ours: &[Entry], theirs: &Table) -> Vec<Entry> {
        let mut slots = theirs.slots.clone();
        for (slot, ours) in slots.iter_mut().zip(ours) {
            if let ([0, byte], [], [_, ..]) = (&slot.this[..], &ours.this[..], &slot.result[..]) {
                let word = byte / self.model.target.pointer_size() as i64;
                if theirs.offsets[(theirs.offsets.len() as i64 + 1 + word) as usize] == 0 {
                    slot.this.clear();
                }
            }
        }
        slots
    }
}
