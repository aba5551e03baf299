//! What constructors store in vptrs and vbptrs, and the VTT that they take it from.

use super::{Comparison, Outcome, same};
use crate::model::Model;
use crate::oracle::{Address, Body, Value};
use std::collections::BTreeMap;
use vtable_abi::Abi;
use vtable_abi::names::{self, TableSymbol};

impl Comparison<'_> {
    pub fn constructor(&mut self) -> Outcome {
        let Model { program, hierarchy, target, .. } = self.model;
        if program[self.class].is_pod {
            return Ok(());
        }
        let bodies = self.clang.constructors(program, self.class);
        let takes_vtt =
            target.abi == Abi::Itanium && !hierarchy.virtual_bases(self.class).is_empty();
        for body in &bodies {
            if takes_vtt && !body.vtt_stores.is_empty() {
                self.base_constructor(body)?;
            } else {
                self.complete_constructor(body)?;
            }
        }
        Ok(())
    }

    fn complete_constructor(&mut self, body: &Body) -> Outcome {
        let Model { hierarchy, tables, table_records, target, .. } = self.model;
        let (own, view) = (&tables[self.class], self.model.view(self.class, None));
        let (vbptrs, vptrs): (BTreeMap<_, _>, BTreeMap<_, _>) =
            body.stores.iter().cloned().partition(|(_, table)| table.symbol.starts_with("??_8"));
        let symbols = names::table_symbols(hierarchy, tables, self.class, *target);
        let ours = symbols.into_iter().enumerate().map(|(index, mut table)| {
            let subobject = own.tables[index].subobject;
            if target.abi == Abi::Microsoft {
                return (self.model.address(self.class, subobject), table);
            }
            table.address_point = view.renumber(table.address_point);
            (self.fixed(subobject), table)
        });
        let ours: Vec<_> = ours.collect();
        same("vptrs", &BTreeMap::from_iter(ours.clone()), &vptrs)?;
        same("number of table records", table_records[self.class].len(), ours.len())?;
        for (index, (_, table)) in ours.iter().enumerate() {
            self.prefix(table, &view.offsets(index), &table_records[self.class][index])?;
        }
        // Only the constructor of a complete object sets vbptrs.
        if !self.model.program.is_abstract(self.class) {
            self.vbtables(&vbptrs)?;
        }
        if target.abi == Abi::Itanium {
            self.sub_vtts(body, true)?;
        }
        Ok(())
    }

    fn base_constructor(&self, body: &Body) -> Outcome {
        let entry =
            |&(at, index): &(usize, usize)| (self.model.address(self.class, at), index as i64);
        let ours: Vec<_> = self.model.tables[self.class].vtt_entries.iter().map(entry).collect();
        same("vptrs from the VTT", &ours, &body.vtt_stores)?;
        self.sub_vtts(body, false)
    }

    fn sub_vtts(&self, body: &Body, is_complete: bool) -> Outcome {
        let tables = &self.model.tables[self.class];
        let built =
            tables.sub_vtts.iter().filter(|it| is_complete || tables.virtual_base(it.0).is_none());
        let ours: Vec<_> = built.map(|&(base, index)| (self.fixed(base), index as i64)).collect();
        let mut theirs = body.sub_vtts.clone();
        theirs.sort_by_key(|&(_, index)| index);
        same("sub-VTTs", ours, theirs)
    }

    fn vbtables(&self, vbptrs: &BTreeMap<Address, TableSymbol>) -> Outcome {
        let object = self.model.hierarchy.object(self.class);
        let mut ours = BTreeMap::new();
        for table in &self.model.tables[self.class].vbtables {
            let owner = self.model.layouts[object[table.subobject].class];
            let offset = self.offset(table.subobject) + owner.metrics.vbptr as i64;
            let entry = |&at: &usize| Value::Number { bytes: 4, value: self.offset(at) - offset };
            let entries = [&table.subobject].into_iter().chain(&table.bases).map(entry);
            ours.insert(Address { lookup: None, offset }, Vec::from_iter(entries));
        }
        let theirs =
            vbptrs.iter().map(|(at, table)| (at, &self.clang.data.global(&table.symbol).values));
        same("vbtables", Vec::from_iter(&ours), theirs.collect())
    }

    pub fn vtt(&mut self) -> Outcome {
        let Model { hierarchy, constructions, table_records, group_records, target, .. } =
            self.model;
        if target.abi == Abi::Microsoft {
            return Ok(());
        }
        let name = hierarchy[self.class].name.type_name(*target);
        let (ours, theirs) =
            (&constructions[self.class].vtt, self.clang.data.vtt(&format!("_ZTT{name}")));
        same("length of the VTT", ours.len(), theirs.len())?;
        for (index, (entry, theirs)) in ours.iter().zip(&theirs).enumerate() {
            let view = self.model.view(self.class, entry.group);
            let (start, records) = match entry.group {
                None => (format!("_ZTV{name}"), &table_records[self.class]),
                Some(group) => {
                    (format!("_ZTC{name}{}_", view.offset(0)), &group_records[self.class][group])
                }
            };
            same(
                &format!("VTT entry {index}"),
                (Some(&*start), view.address_point(entry.table)),
                (theirs.symbol.get(..start.len()), theirs.address_point),
            )?;
            self.prefix(theirs, &view.offsets(entry.table), &records[entry.table])?;
        }
        Ok(())
    }

    /// The words that clang emitted before slot 0.
    fn prefix(&mut self, table: &TableSymbol, offsets: &[i64], label: &str) -> Outcome {
        let prefix = self.clang.data.words_before(table, offsets.len() + 1);
        let Some((Value::Pointer(symbol, 0), theirs)) = prefix.split_last() else {
            return Err(format!("clang has no RTTI pointer before {table:?}"));
        };
        let ours: Vec<Value> = offsets.iter().map(|&offset| self.word(offset)).collect();
        same("offsets before a table", &ours[..], theirs)?;
        self.record(label, symbol)
    }
}
