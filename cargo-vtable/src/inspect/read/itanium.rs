//! Finds Itanium's `type_info` records for classes (Itanium C++ ABI, section 2.9.5).

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::hierarchy::{DEEPEST, Hierarchy, MOST_PARTS};
use crate::inspect::image::{Image, Word};
use crate::inspect::model::{Abi, Base, ClassId};
use crate::inspect::names;

const VIRTUAL_BASE: i64 = 1;
const PUBLIC_BASE: i64 = 2;

/// The class of each record, by its address.
pub type Records = HashMap<u64, ClassId>;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    NoBases,
    SingleBase,
    ListedBases,
    /// Describes a pointer, and not a class.
    Pointer,
    /// The vptr is a weak reference that nothing defined, as in a MinGW Rust program before it starts.
    Unbound,
}

pub fn read<'a>(image: &Image<'a>, hierarchy: &mut Hierarchy<'_, 'a>) -> Result<Records> {
    let mut reader = Reader { image, hierarchy, records: Records::new(), open: Vec::new() };
    for &(at, _) in &image.pointers {
        let record = image.step(at, -1);
        if class_record(image, record).is_some() {
            reader.class(record)?;
        }
    }
    Ok(reader.records)
}

/// The form of the `type_info` at `record`, which is told by the class that its vptr belongs to.
pub fn form(image: &Image<'_>, record: u64) -> Option<Form> {
    let named = |name: &str| match name.strip_prefix("N10__cxxabiv1")? {
        "17__class_type_infoE" => Some(Form::NoBases),
        "20__si_class_type_infoE" => Some(Form::SingleBase),
        "21__vmi_class_type_infoE" => Some(Form::ListedBases),
        "19__pointer_type_infoE" | "29__pointer_to_member_type_infoE" => Some(Form::Pointer),
        _ => None,
    };
    let prefix = 2 * image.word as i64;
    match image.read(record)? {
        Word::Import(table, addend) if addend == prefix => named(table.strip_prefix("_ZTV")?),
        Word::Number(number) if number == prefix => Some(Form::Unbound),
        Word::Local(table, _) if !image.is_code(table) || !image.is_pe => {
            let class = image.pointer(image.step(table, -1))?;
            let name = |class| image.text(image.pointer(image.step(class, 1))?);
            // libstdc++ derives the form of one of its exceptions from a standard one.
            named(name(class)?).or_else(|| named(name(image.pointer(image.step(class, 2))?)?))
        }
        _ => None,
    }
}

/// The form and name of the record at this address, if there is one and it describes a class.
fn class_record<'a>(image: &Image<'a>, record: u64) -> Option<(Form, &'a str)> {
    let form = form(image, record).filter(|&form| form != Form::Pointer)?;
    let name = match image.read(image.step(record, 1))? {
        Word::Local(name, _) => image.text(name)?,
        Word::Import(symbol, 0) => symbol.strip_prefix("_ZTS")?,
        _ => return None,
    };
    let is_name = match form {
        // A 16 before a pointer is common, so here the name has to prove itself.
        Form::Unbound => {
            name.starts_with(|first| matches!(first, '1'..='9' | 'N' | '*'))
                && names::class(Abi::Itanium, name).is_some()
        }
        _ => name.starts_with(|first| matches!(first, '1'..='9' | 'N' | 'S' | 'Z' | '*')),
    };
    is_name.then_some((form, name))
}

struct Reader<'r, 'i, 'a> {
    image: &'r Image<'a>,
    hierarchy: &'r mut Hierarchy<'i, 'a>,
    records: Records,
    /// The records whose bases are being read.
    open: Vec<u64>,
}

impl Reader<'_, '_, '_> {
    fn class(&mut self, record: u64) -> Result<ClassId> {
        if let Some(&id) = self.records.get(&record) {
            return Ok(id);
        }
        let place = self.image.relative(record);
        let (form, name) = class_record(self.image, record)
            .with_context(|| format!("the base at {place:#x} is not a class's type_info"))?;
        ensure!(!self.open.contains(&record), "the class at {place:#x} is its own base");
        ensure!(
            self.open.len() < DEEPEST,
            "a class has more than {DEEPEST} levels of bases, down to {place:#x}"
        );
        self.open.push(record);
        let rest = self.image.step(record, 2);
        let bases = match if form == Form::Unbound { self.guess_form(rest) } else { form } {
            Form::SingleBase => {
                let class = self.base_class(rest)?;
                vec![self.hierarchy.base(class, Some(0), true)?]
            }
            Form::ListedBases => self.listed_bases(rest, place)?,
            _ => Vec::new(),
        };
        self.open.pop();
        let id = self.hierarchy.add(Abi::Itanium, name, Some(record), bases)?;
        self.records.insert(record, id);
        Ok(id)
    }

    /// Tells the form by what follows the name.
    fn guess_form(&self, rest: u64) -> Form {
        let leads_to_class = |at| match self.image.read(at) {
            Some(Word::Local(record, _)) => class_record(self.image, record).is_some(),
            Some(Word::Import(symbol, _)) => symbol.starts_with("_ZTI"),
            _ => false,
        };
        match (self.image.int(rest), self.image.int(rest + 4)) {
            _ if leads_to_class(rest) => Form::SingleBase,
            (Some(0..4), Some(1..)) if leads_to_class(rest + 8) => Form::ListedBases,
            _ => Form::NoBases,
        }
    }

    fn listed_bases(&mut self, rest: u64, place: u64) -> Result<Vec<Base>> {
        let cut_short = || format!("the class at {place:#x} is cut short");
        let count = self.image.int(rest + 4).with_context(cut_short)? as u32;
        ensure!((count as usize) < MOST_PARTS, "the class at {place:#x} claims {count} bases");
        (0..i64::from(count))
            .map(|index| {
                let entry = self.image.step(rest + 8, 2 * index);
                let class = self.base_class(entry)?;
                let flags = self.image.number(self.image.step(entry, 1)).with_context(cut_short)?;
                let (offset, is_virtual) = (flags >> 8, flags & VIRTUAL_BASE != 0);
                let fixed = (!is_virtual).then_some(offset);
                let base = self.hierarchy.base(class, fixed, flags & PUBLIC_BASE != 0)?;
                Ok(Base { offset_entry: is_virtual.then_some(offset), ..base })
            })
            .collect()
    }

    fn base_class(&mut self, at: u64) -> Result<ClassId> {
        match self.image.read(at) {
            Some(Word::Local(record, _)) => self.class(record),
            Some(Word::Import(symbol, _)) if let Some(name) = symbol.strip_prefix("_ZTI") => {
                self.hierarchy.add(Abi::Itanium, name, None, Vec::new())
            }
            _ => bail!("the word at {:#x} does not point to a base", self.image.relative(at)),
        }
    }
}
