//! Where the tables of a class lie among its words, if every covariant slot exists.

use vtable_abi::{
    Abi,
    tables::{Position, Tables},
};

pub struct Words {
    /// The word of slot 0 of each table.
    pub starts: Vec<usize>,
    pub count: usize,
    /// The slots that may not exist, in order.
    pub extras: Vec<Position>,
}

impl Words {
    pub fn new(tables: &Tables, abi: Abi) -> Self {
        let (starts, count) = tables.address_points(abi);
        let extras = tables.tables.iter().enumerate().flat_map(|(table, contents)| {
            let slots = contents.slots.iter().enumerate();
            slots.filter_map(move |(slot, it)| it.merges_with.map(|_| Position { table, slot }))
        });
        Self { starts, count, extras: extras.collect() }
    }

    pub fn word(&self, Position { table, slot }: Position) -> usize {
        self.starts[table] + slot
    }

    /// The position of a slot among `extras`.
    pub fn extra(&self, position: Position) -> usize {
        self.extras.iter().take_while(|&&extra| extra != position).count()
    }
}
