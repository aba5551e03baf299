//! Collects classes, and finds where each base lies in a complete object.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use crate::inspect::image::Image;
use crate::inspect::model::{Abi, Base, Class, ClassId, Part};
use crate::inspect::names;

pub const MOST_PARTS: usize = 4096;
pub const DEEPEST: usize = 256;
/// No offset in an object is this large, so sums of offsets cannot overflow.
pub const LARGEST_OBJECT: i64 = 1 << 40;

pub struct Hierarchy<'i, 'a> {
    image: &'i Image<'a>,
    pub classes: Vec<Class>,
    by_name: HashMap<(Abi, &'a str), ClassId>,
}

impl<'i, 'a> Hierarchy<'i, 'a> {
    pub fn new(image: &'i Image<'a>) -> Self {
        Self { image, classes: Vec::new(), by_name: HashMap::new() }
    }

    /// Adds a class whose bases have been added. Records with one name are one class, unless the
    /// name is private to a source file.
    pub fn add(
        &mut self,
        abi: Abi,
        type_name: &'a str,
        type_info: Option<u64>,
        bases: Vec<Base>,
    ) -> Result<ClassId> {
        let is_private = type_name.starts_with('*') || type_name.contains("_GLOBAL__N");
        let name_of = |bases: &[Base]| Vec::from_iter(bases.iter().map(|base| base.name.clone()));
        if let Some(&id) = self.by_name.get(&(abi, type_name))
            && !is_private
            && name_of(&self.classes[id].bases) == name_of(&bases)
        {
            return Ok(id);
        }
        let id = self.classes.len();
        let name = names::class(abi, type_name).unwrap_or_else(|| names::printable(type_name));
        self.image.spend(name.len() + type_name.len())?;
        self.by_name.insert((abi, type_name), id);
        self.classes.push(Class {
            id,
            name: name.into(),
            type_name: names::printable(type_name),
            abi,
            type_info: type_info.map(|address| self.image.relative(address)),
            size: None,
            bases,
            parts: Vec::new(),
            tables: Vec::new(),
            construction_tables: Vec::new(),
        });
        self.classes[id].parts = self.parts(id, &|_, _| None)?;
        Ok(id)
    }

    pub fn find(&self, abi: Abi, type_name: &str) -> Option<ClassId> {
        self.by_name.get(&(abi, type_name)).copied()
    }

    /// A base at `offset`, or a virtual one.
    pub fn base(&self, class: ClassId, offset: Option<i64>, is_public: bool) -> Result<Base> {
        let name = self.classes[class].name.clone();
        ensure!(
            offset.is_none_or(|offset| (0..LARGEST_OBJECT).contains(&offset)),
            "the base {name} has an impossible offset"
        );
        Ok(Base {
            class,
            name,
            offset,
            is_virtual: offset.is_none(),
            is_public,
            offset_entry: None,
        })
    }

    /// Whether another library describes one of the class's parts.
    pub fn is_open(&self, class: ClassId) -> bool {
        self.classes[class].parts.iter().any(|part| self.classes[part.class].type_info.is_none())
    }

    /// Lists the subobjects. `locate` places a virtual base, given where its derived class is.
    pub fn parts(
        &self,
        id: ClassId,
        locate: &dyn Fn(&Base, Option<i64>) -> Option<i64>,
    ) -> Result<Vec<Part>> {
        let name = &self.classes[id].name;
        let whole =
            Part { class: id, name: name.clone(), offset: Some(0), is_virtual: false, depth: 0 };
        let (mut parts, mut pending, mut shared) = (Vec::new(), vec![whole], HashSet::new());
        while let Some(part) = pending.pop() {
            if part.is_virtual && !shared.insert(part.class) {
                continue;
            }
            ensure!(parts.len() < MOST_PARTS, "{name} has more than {MOST_PARTS} bases");
            ensure!(part.depth < DEEPEST, "{name} has more than {DEEPEST} levels of bases");
            let bases = &self.classes[part.class].bases;
            self.image.spend(16 + part.name.len() / 8 + bases.len())?;
            pending.extend(bases.iter().rev().map(|base| Part {
                class: base.class,
                name: base.name.clone(),
                offset: match base.offset {
                    Some(offset) => part.offset.map(|start| start + offset),
                    None => locate(base, part.offset),
                },
                is_virtual: base.is_virtual,
                depth: part.depth + 1,
            }));
            parts.push(part);
        }
        Ok(parts)
    }

    /// Places the virtual bases, now that the tables are known, and names each table's part.
    pub fn place_parts(mut self) -> Result<Vec<Class>> {
        let mut has_vptr = Vec::new();
        for id in 0..self.classes.len() {
            let class = &self.classes[id];
            self.image.spend(class.tables.len() * class.parts.len())?;
            let inherits_vptr = class.bases.iter().any(|it| !it.is_virtual && has_vptr[it.class]);
            has_vptr.push(inherits_vptr || class.table_at(0).is_some());
            if class.parts.iter().any(|part| part.is_virtual) {
                self.classes[id].parts = match class.abi {
                    Abi::Itanium => self.parts(id, &|base, from| {
                        let table = self.image.base.wrapping_add(class.table_at(from?)?.address);
                        let distance =
                            self.image.number(table.wrapping_add_signed(base.offset_entry?))?;
                        from?.checked_add(distance).filter(|it| (0..LARGEST_OBJECT).contains(it))
                    })?,
                    Abi::Microsoft => {
                        let offsets = self.match_vfptrs(class, &|it| has_vptr[it])?;
                        let offsets = match offsets {
                            Some(offsets) => offsets,
                            None => self.match_vfptrs(class, &|_| true)?.unwrap_or_default(),
                        };
                        self.parts(id, &|base, _| offsets.get(&base.class).copied())?
                    }
                };
            }
            let class = &mut self.classes[id];
            class.tables.sort_by_key(|table| table.offset);
            for table in &mut class.tables {
                let here = || class.parts.iter().filter(|part| part.offset == Some(table.offset));
                let part = here().find(|part| has_vptr[part.class]).or_else(|| here().next());
                table.part = part.map(|part| part.name.clone());
            }
        }
        Ok(self.classes)
    }

    /// Microsoft's RTTI does not lead to the vbtables. But it has the offset of every vfptr, and
    /// those outside the non-virtual part belong to the virtual bases in their known order.
    /// Gives up unless the bases that `has_vfptr` accepts account for exactly those offsets.
    fn match_vfptrs(
        &self,
        class: &Class,
        has_vfptr: &dyn Fn(ClassId) -> bool,
    ) -> Result<Option<HashMap<ClassId, i64>>> {
        let mut free: Vec<_> = class.tables.iter().map(|table| table.offset).collect();
        free.sort_unstable();
        let claim = |free: &mut Vec<i64>, id: ClassId, start: i64| -> Result<()> {
            let fixed = self.parts(id, &|_, _| None)?;
            let taken: HashSet<_> =
                fixed.iter().filter_map(|it| Some(start + it.offset?)).collect();
            free.retain(|offset| !taken.contains(offset));
            Ok(())
        };
        claim(&mut free, class.id, 0)?;

        // Each virtual base follows its own virtual bases.
        let (mut order, mut open) = (Vec::new(), Vec::<&Part>::new());
        for part in &class.parts {
            while let Some(done) = open.pop_if(|last| last.depth >= part.depth) {
                order.push(done);
            }
            open.push(part);
        }
        order.extend(open.into_iter().rev());

        let mut offsets = HashMap::new();
        for part in order.into_iter().filter(|part| part.is_virtual && has_vfptr(part.class)) {
            let Some(&start) = free.first() else { return Ok(None) };
            offsets.insert(part.class, start);
            claim(&mut free, part.class, start)?;
        }
        Ok(free.is_empty().then_some(offsets))
    }
}
