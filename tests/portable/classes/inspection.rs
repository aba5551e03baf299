//! `vtables`, `dump` and `layout`. The interop tests compare their numbers with C++'s.

use crate::log::{log, take};
use vtable_rt::{SlotKind, prelude::*};

#[class(name = "ui::Draw")]
struct Draw {}

#[methods]
impl Draw {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {}).then(|this| log(vtables(this)[0].slots[0].to_string()))
    }
    #[virt(pure)]
    fn draw(&self);
    #[virt]
    fn close(&self) {}
}

#[class]
struct Save {}

#[methods]
impl Save {
    #[virt]
    fn save(&self) {
        log("Save::save");
    }
    #[virt]
    fn close(&self) {}
}

#[class]
struct Plain {
    items: [Option<Box<u8>>; 2],
}

#[methods]
impl Plain {}

#[class]
struct Doc {
    #[base]
    plain: Plain,
    #[base]
    draw: Draw,
    #[base]
    save: Save,
    id: u8,
}

#[methods]
impl Doc {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {
            plain: ctor!(Plain { items: [None, None] }),
            draw: Draw::new(),
            save: ctor!(Save {}),
            id: 7
        })
    }
    #[overrides]
    fn draw(&self) {
        log("Doc::draw");
    }
    #[overrides]
    fn close(&self) {
        log(format!("Doc::close#{}", self.id));
    }
}

#[test]
fn every_slot_names_the_function_that_calling_it_reaches() {
    let doc = Owned::new(Doc::new());
    assert_eq!(take(), "ui::Draw::draw (pure)");
    let tables = vtables(&doc.save);
    assert_eq!(
        tables.iter().map(|table| (table.subobject, &*table.shared_with)).collect::<Vec<_>>(),
        [("Doc", &["ui::Draw"][..]), ("Save", &[])]
    );
    assert_eq!(
        Owned::as_ptr(&doc).addr() + tables[1].offset,
        std::ptr::from_ref(&*doc.save).addr()
    );
    for slot in tables.iter().flat_map(|table| &table.slots) {
        assert_eq!(slot.kind, SlotKind::Method);
        // SAFETY: no method here has parameters or a result.
        unsafe { slot.call() };
        assert_eq!(take().trim_end_matches("#7"), format!("{}::{}", slot.class, slot.method));
    }
}

#[test]
fn a_dump_shows_the_whole_object_from_any_base() {
    let doc = Owned::new(Doc::new());
    let (text, second) = (dump(&doc), &vtables(&doc)[1]);
    assert_eq!([dump(&doc.draw), dump(&*doc.save), dump(&&*doc)], [&*text; 3]);
    assert!(text.starts_with(&format!("Doc at {:p}\n", Owned::as_ptr(&doc))), "{text}");
    assert!(
        text.contains(&format!(
            "vptr at offset {} (Save) -> {:p}\n",
            second.offset, second.address
        )),
        "{text}"
    );
    assert!(
        text.ends_with(&format!(
            "[1] {:p} Doc::close [thunk: this -{}]",
            second.slots[1].address, second.offset
        )),
        "{text}"
    );
    assert!(vtables(&doc.plain).is_empty());
    assert!(dump(&doc.plain).ends_with("no vptr"));
}

#[test]
fn a_layout_lists_the_parts_where_they_really_are() {
    stack!(let doc = Doc::new());
    fn at<T>(doc: &Doc, part: &T) -> usize {
        std::ptr::from_ref(part).addr() - std::ptr::from_ref(doc).addr()
    }
    let (save, items, id) = (at(doc, &*doc.save), at(doc, &doc.items), at(doc, &doc.id));
    let mut parts = [
        (0, "     0 | base ui::Draw\n     0 |   vptr".to_owned()),
        (save, format!("{save:6} | base Save\n{save:6} |   vptr")),
        (items, format!("{items:6} | base Plain\n{items:6} |   items: [Option<Box<u8>>; 2]")),
        (id, format!("{id:6} | id: u8")),
    ];
    parts.sort();
    let parts = parts.map(|(_, text)| text).join("\n");
    assert_eq!(
        layout::<Doc>().to_string(),
        format!("Doc: size {}, align {}\n{parts}", size_of::<Doc>(), align_of::<Doc>())
    );
    assert_eq!(layout::<Doc>().offset_of("items"), Some(items));
}
