//! The classes that the macros put into this very program, which has no C++ runtime.

use std::{env, fs, ptr};

use vtable_rt::prelude::*;

use crate::{class, inspect, json, list, llvm, run};

#[class(name = "own::Shape")]
struct Shape {
    id: u64,
}

#[methods]
impl Shape {
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn area(&self) -> u64 {
        self.id
    }
}

#[class(name = "own::Named")]
struct Named {}

#[methods]
impl Named {
    #[virt]
    fn initial(&self) -> u8 {
        b'n'
    }
}

#[class(name = "own::Square")]
struct Square {
    #[base]
    shape: Shape,
    #[base]
    named: Named,
}

#[methods]
impl Square {
    #[overrides]
    fn initial(&self) -> u8 {
        b's'
    }
}

#[class]
struct Tile {
    #[base]
    square: Square,
}

#[methods]
impl Tile {}

#[test]
fn tables_are_those_of_the_live_object() {
    let square = ctor!(Square { shape: ctor!(Shape { id: 2 }), named: ctor!(Named {}) });
    let tile = Owned::new(ctor!(Tile { square }));
    assert_eq!((tile.area(), tile.named.initial()), (2, b's'));
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let loaded_at = u64::from_str_radix(maps.split('-').next().unwrap(), 16).unwrap();
    let start = ptr::from_ref::<Tile>(&tile).cast::<u8>();
    let named = ptr::from_ref::<Named>(&tile.named).addr() - start.addr();

    let (program, folder) = (env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let stripped = folder.path().join("stripped");
    run(llvm("llvm-strip").arg(&program).arg("-o").arg(&stripped));
    for file in [program, stripped] {
        let document = json(&mut inspect(&file));
        let classes = list(&document["classes"]);
        let is_ours =
            |class: &&serde_json::Value| !class["name"].as_str().unwrap().starts_with("__cxxabiv1");
        assert_eq!(classes.iter().filter(is_ours).count(), 4, "{document:#}");
        assert_eq!(class(&document, "own::Square")["bases"][1]["offset"], named);
        let found =
            classes.iter().find(|it| it["name"].as_str().unwrap().ends_with("Tile")).unwrap();
        let tables = list(&found["tables"]);
        assert_eq!(Vec::from_iter(tables.iter().map(|it| &it["offset"])), [0, named]);
        assert_eq!(Vec::from_iter(tables.iter().map(|it| list(&it["slots"]).len())), [4, 1]);
        for (table, offset) in tables.iter().zip([0, named]) {
            // SAFETY: each of the two bases starts with a vptr.
            let vptr = unsafe { *start.wrapping_add(offset).cast::<*const u64>() };
            assert_eq!(table["address"], vptr.addr() as u64 - loaded_at);
            for (index, slot) in list(&table["slots"]).iter().enumerate() {
                // SAFETY: the tables have the lengths that were checked above.
                assert_eq!(slot["address"], unsafe { *vptr.wrapping_add(index) } - loaded_at);
            }
        }
    }
}
