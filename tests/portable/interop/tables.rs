//! C++ reads the raw tables of our objects and of its own twins, and must find the same.

use crate::journal::{address, events};
use vtable_rt::{SlotKind, Vtable, prelude::*};

unsafe extern "C" {
    safe fn tables_memo() -> *const u8;
    safe fn tables_album() -> *const u8;
    safe fn tables_save_offset() -> isize;
    fn tables_call(subobject: *const u8, slot: usize) -> i32;
    fn tables_note_rtti(subobject: *const u8);
}

#[class(struct, name = "tables::ours::Draw")]
struct Draw {
    ink: i32,
}

#[methods]
impl Draw {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { ink: 10 })
    }
    #[virt]
    fn draw(&self) -> i32 {
        self.ink + 1
    }
    #[virt]
    fn both(&self) -> i32 {
        self.ink + 2
    }
}

#[class(struct, name = "tables::ours::Save")]
struct Save {
    disk: i32,
}

#[methods]
impl Save {
    #[virt]
    fn save(&self) -> i32 {
        self.disk + 1
    }
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn both(&self) -> i32 {
        self.disk + 2
    }
    #[virt]
    fn kept(&self) -> i32 {
        self.disk + 3
    }
}

#[class(struct, name = "tables::ours::Doc")]
struct Doc {
    #[base]
    drawable: Draw,
    #[base]
    savable: Save,
    words: i32,
}

#[methods]
impl Doc {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { drawable: Draw::new(), savable: ctor!(Save { disk: 20 }), words: 30 })
    }
    #[virt]
    fn edit(&self) -> i32 {
        self.words + 1
    }
}

#[class(struct, name = "tables::ours::Memo")]
struct Memo {
    #[base]
    doc: Doc,
    pages: i32,
}

#[methods]
impl Memo {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { doc: Doc::new(), pages: 40 })
    }
    #[virt]
    fn send(&self) -> i32 {
        self.pages + 1
    }
    #[overrides]
    fn save(&self) -> i32 {
        self.pages + 2
    }
    #[overrides]
    fn both(&self) -> i32 {
        self.pages + 3
    }
}

#[class(struct, name = "tables::ours::Count")]
struct Count {
    count: i32,
}

#[methods]
impl Count {}

#[class(struct, name = "tables::ours::Counted")]
struct Counted {
    #[base]
    counter: Count,
}

#[methods]
impl Counted {
    #[virt]
    fn total(&self) -> i32 {
        self.count
    }
}

#[class(struct, name = "tables::ours::Sketch")]
struct Sketch {
    #[base]
    drawable: Draw,
}

#[methods]
impl Sketch {}

#[class(struct, name = "tables::ours::Album")]
struct Album {
    #[base]
    sketch: Sketch,
    #[base]
    counted: Counted,
    #[base]
    memo: Memo,
}

#[methods]
impl Album {
    fn new() -> impl Ctor<Self> {
        let counted = ctor!(Counted { counter: ctor!(Count { count: 50 }) });
        ctor!(Self { sketch: ctor!(Sketch { drawable: Draw::new() }), counted, memo: Memo::new() })
    }
    #[overrides]
    fn draw(&self) -> i32 {
        60
    }
}

/// Gives `check` each table of our objects, with its subobject and the same one in the twin.
fn for_each_table(check: impl Fn(&Vtable<'_>, *const u8, *const u8)) {
    stack!(let memo = Memo::new());
    stack!(let album = Album::new());
    for (tables, count, ours, twin) in [
        (vtables(memo), 2, address(memo), tables_memo()),
        (vtables(album), 4, address(album), tables_album()),
    ] {
        assert_eq!(tables.len(), count);
        for table in &tables {
            check(table, ours.wrapping_add(table.offset), twin.wrapping_add(table.offset));
        }
    }
}

#[test]
fn each_slot_runs_the_same_method_on_the_same_part_as_the_twins() {
    for_each_table(|table, ours, twin| {
        let methods = table.slots.iter().filter(|slot| slot.kind == SlotKind::Method);
        assert_ne!(methods.clone().count(), 0);
        for slot in methods {
            // SAFETY: every method of these classes is an `int()`.
            let call = |subobject| unsafe { tables_call(subobject, slot.index) };
            assert_eq!(call(ours), call(twin), "{slot} at offset {}", table.offset);
        }
    });
}

#[test]
fn the_words_before_each_table_lead_to_the_same_rtti_as_the_twins() {
    for_each_table(|table, ours, twin| {
        // SAFETY: both subobjects start with a vptr.
        let read = |subobject| events(|| unsafe { tables_note_rtti(subobject) });
        let expected: Vec<_> = read(twin).iter().map(|line| line.replace("twin", "ours")).collect();
        assert_eq!(read(ours), expected);
        assert_eq!(expected[0], format!("offset to top {}", -(table.offset as isize)));
    });
}

#[test]
fn a_later_base_has_thunks_only_where_the_abi_needs_them() {
    stack!(let memo = Memo::new());
    let back = -tables_save_offset();
    let tables = vtables(memo);
    let slots = |table: usize| -> Vec<_> {
        tables[table].slots.iter().map(|slot| (slot.method, slot.adjustment)).collect()
    };
    let (first, second) = if cfg!(target_env = "msvc") {
        (
            vec!["draw", "both", "edit", "send"],
            vec![("save", 0), ("drop", back), ("both", back), ("kept", 0)],
        )
    } else {
        (
            vec!["draw", "both", "edit", "drop", "drop", "send", "save"],
            vec![("save", back), ("drop", back), ("drop", back), ("both", back), ("kept", 0)],
        )
    };
    assert_eq!(slots(0), first.into_iter().map(|method| (method, 0)).collect::<Vec<_>>());
    assert_eq!(slots(1), second);

    let text = dump(memo.upcast::<Save>());
    assert!(text.contains(&format!("Memo::both [thunk: this {back}]")), "{text}");
    assert!(text.contains(&format!("vptr at offset {} (tables::ours::Save)", -back)), "{text}");
}
