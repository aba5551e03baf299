//! Bases, casts and tables by C++ name.

use super::host::*;
use crate::journal::distance;
use std::ptr;
use vtable_rt::{RttiError, bases, cast_by_name, find_table, find_table_in};

#[test]
fn bases_come_with_their_offsets() {
    let boss = shadows_boss();
    // SAFETY: it is a `Boss`.
    let (saved, lore) =
        (distance(&*boss, &*boss.saved), distance(&*boss, unsafe { shadows_lore(&boss) }));
    let found = bases(&boss.saved).unwrap();
    let found: Vec<_> = found.iter().map(|it| (&it.name[9..], it.offset, it.depth)).collect();
    assert_eq!(found, [("Foe", 0, 1), ("Actor", 0, 2), ("Saved", saved, 2), ("Lore", lore, 1)]);
    let private = bases(&shadows_squad()).unwrap().into_iter().filter(|it| !it.is_public);
    assert_eq!(private.map(|it| it.name).collect::<Vec<_>>(), ["shadows::Hidden"]);
}

#[test]
fn a_cast_by_name_agrees_with_cpp() {
    let (boss, ghost, squad) = (shadows_boss(), shadows_ghost(), shadows_squad());
    // SAFETY: it is a `Boss`.
    let lore = unsafe { shadows_lore(&boss) };
    assert_eq!(cast_by_name(&boss.saved, "shadows::Lore").unwrap().as_ptr(), lore);
    assert_eq!(
        cast_by_name(&ghost, "::shadows::Ghost").unwrap().as_ptr(),
        shadows_as_ghost(&ghost)
    );
    let whole = cast_by_name(&squad.saved, "shadows::Squad<shadows::Foe,3>").unwrap();
    assert!(ptr::addr_eq(whole.as_ptr(), &*squad));
}

#[test]
fn a_failed_cast_says_why() {
    let error = |object: &Actor, name| cast_by_name(object, name).unwrap_err().to_string();
    assert_eq!(
        error(&shadows_foe(), "shadows::Boss"),
        "`shadows::Foe` has no base `shadows::Boss`"
    );
    assert_eq!(
        error(&shadows_twin(), "shadows::Saved"),
        "`shadows::Saved` is a private or ambiguous base of `shadows::Twin`"
    );
    assert!(error(&shadows_squad(), "shadows::Hidden").contains("private or ambiguous"));
}

/// Searching one module keeps these quick under valgrind.
fn find_here(class: &str, offset: usize) -> Result<*const (), RttiError> {
    let program = std::env::current_exe().unwrap();
    find_table_in(program.file_name().unwrap().to_str().unwrap(), class, offset)
}

#[test]
fn tables_are_those_that_constructors_install() {
    let (boss, squad) = (shadows_boss(), shadows_squad());
    let saved = distance(&*boss, &*boss.saved) as usize;
    assert_eq!(find_table("shadows::Boss", 0), Ok(vptr(&*boss)));
    assert_eq!(find_here("shadows::Boss", saved), Ok(vptr(&*boss.saved)));
    assert_eq!(find_here("shadows::Squad<shadows::Foe, 3>", 0), Ok(vptr(&*squad)));
}

#[test]
fn a_failed_search_names_what_is_missing() {
    let foe = shadows_foe();
    let offsets = vec![0, distance(&*foe, &*foe.saved) as usize];
    let class = || String::from("shadows::Foe");
    assert_eq!(
        find_here(&class(), 1),
        Err(RttiError::NoVptr { class: class(), offset: 1, offsets })
    );
    assert!(matches!(find_here("Foe", 0), Err(RttiError::NoClass { module: Some(_), .. })));
    let error = find_table_in("absent", "shadows::Foe", 0).unwrap_err();
    assert_eq!(error.to_string(), "no module `absent` is loaded");
}
