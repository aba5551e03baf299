//! The real numbers of slots.

use super::Resolver;
use crate::tables::info::ClassInfo;

/// A constant, or a constant distance from what a resolver finds.
#[derive(Clone, Copy)]
pub struct SlotNumber {
    found: Option<&'static Resolver>,
    plus: usize,
}

impl SlotNumber {
    /// A constant.
    pub const fn fixed(number: usize) -> Self {
        Self { found: None, plus: number }
    }

    /// What a resolver finds.
    pub const fn found(resolver: &'static Resolver) -> Self {
        Self { found: Some(resolver), plus: 0 }
    }

    const fn plus(self, slots: usize) -> Self {
        Self { plus: self.plus + slots, ..self }
    }

    pub(crate) const fn constant(self) -> Option<usize> {
        if self.found.is_none() { Some(self.plus) } else { None }
    }

    /// Whether it is known at compile time to be less than the other.
    const fn is_below(self, other: Self) -> bool {
        matches!((self.constant(), other.constant()), (Some(own), Some(other)) if own < other)
    }

    /// The number. Panics if its resolver fails.
    #[inline(always)]
    pub fn get(self) -> usize {
        match self.found {
            Some(resolver) => resolver.get() + self.plus,
            None => self.plus,
        }
    }

    /// The number, unless its resolver fails.
    #[cfg(feature = "alloc")]
    pub(crate) fn if_known(self) -> Option<usize> {
        #[cfg(feature = "std")]
        return self.try_get().ok();
        #[cfg(not(feature = "std"))]
        self.constant()
    }

    #[cfg(feature = "std")]
    pub(crate) fn try_get(self) -> Result<usize, crate::Missing> {
        Ok(self.found.map_or(Ok(0), Resolver::try_get)? + self.plus)
    }
}

impl ClassInfo {
    /// The class and table that a table extends.
    pub(crate) const fn origin(&self, table: usize) -> Option<(&'static Self, usize)> {
        match self.tables[table].origin {
            Some((base, table)) => Some((self.base(base).class, table as usize)),
            None => None,
        }
    }

    /// How many declared slots a table inherits.
    const fn inherited(&self, table: usize) -> usize {
        match self.origin(table) {
            Some((base, table)) => base.tables[table].len,
            None => 0,
        }
    }

    /// Where the slots that the class adds to a table may begin, if that is known.
    const fn first_new(&self, table: usize) -> Option<SlotNumber> {
        match self.origin(table) {
            Some((base, table)) => base.table_end(table),
            None => Some(SlotNumber::fixed(0)),
        }
    }

    /// The real length of a table. `None` if there is none, or a partial class leaves it open.
    #[inline(never)]
    pub const fn table_end(&self, mut table: usize) -> Option<SlotNumber> {
        if table >= self.tables.len() {
            return None;
        }
        let (mut class, len) = (self, self.tables[table].len);
        loop {
            if let (0, Some(partial)) = (table, class.partial) {
                let Some(end) = partial.end else { return None };
                return Some(end.plus(len - class.tables[0].len));
            }
            let Some(origin) = class.origin(table) else { return Some(SlotNumber::fixed(len)) };
            (class, table) = origin;
        }
    }

    /// The real number of a slot, given its index among the declared ones.
    pub const fn slot_number(&self, mut table: usize, slot: usize) -> SlotNumber {
        let mut class = self;
        while slot < class.inherited(table) {
            (class, table) = class.origin(table).unwrap();
        }
        let inherited = class.inherited(table);
        if let (0, Some(partial)) = (table, class.partial) {
            let mut stated = partial.slots;
            while let [earlier @ .., (at, number)] = stated {
                if inherited <= *at && *at <= slot {
                    return number.plus(slot - *at);
                }
                stated = earlier;
            }
        }
        match class.first_new(table) {
            Some(first) => first.plus(slot - inherited),
            // `check_slot` has failed the build.
            None => SlotNumber::fixed(slot),
        }
    }

    /// Checks a method of a partial class that is called through `width` slots of the first table.
    ///
    /// # Errors
    /// Why it cannot have that number, or needs one.
    pub const fn check_slot(
        &self,
        (slot, width): (usize, usize),
        stated: Option<SlotNumber>,
        is_override: bool,
    ) -> Result<(), &'static str> {
        let (number, inherited) = (self.slot_number(0, slot), self.inherited(0));
        let first = self.first_new(0);
        if slot < inherited {
            return match stated {
                Some(stated) if stated.is_below(number) || number.is_below(stated) => {
                    Err("an override keeps the slot that it has in the base; remove `slot`")
                }
                _ => Ok(()),
            };
        }
        if stated.is_none() && is_override {
            return Err(
                "this override also has a slot in the class's first table; state it with `slot = N`",
            );
        }
        if stated.is_none() && slot == inherited && first.is_none() {
            return Err("the base's table has no known end; state this method's `slot = N`");
        }
        let mut earlier = slot;
        while earlier > 0 && self.slot_number(0, earlier - 1).constant().is_none() {
            earlier -= 1;
        }
        if earlier > 0 && number.is_below(self.slot_number(0, earlier - 1).plus(1)) {
            return Err(
                "an earlier method has this slot or a later one; list methods by rising slot, the base's first, and leave an Itanium destructor two",
            );
        }
        if matches!(first, Some(first) if number.is_below(first)) {
            return Err("this slot lies in the base's table; declare the method in the base");
        }
        if matches!(self.table_end(0), Some(end) if end.is_below(number.plus(width))) {
            return Err("this slot lies beyond the class's `slots`; correct one of them");
        }
        Ok(())
    }

    /// Checks the `slots` of a partial class against its base.
    ///
    /// # Errors
    /// If the base has more.
    pub const fn check_table_end(&self) -> Result<(), &'static str> {
        let least = match (self.first_new(0), self.inherited(0)) {
            (Some(first), _) => first,
            (None, inherited) => self.slot_number(0, inherited.saturating_sub(1)).plus(1),
        };
        match self.table_end(0) {
            Some(end) if end.is_below(least) => {
                Err("the base's table is longer than this; `slots` counts the inherited ones too")
            }
            _ => Ok(()),
        }
    }
}
