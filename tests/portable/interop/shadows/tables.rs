//! What survives in the copy of a table.

use super::host::*;
use crate::journal::distance;
use vtable_rt::{Shadow, ShadowError, prelude::*, shadow, type_name};

struct Mute;

#[shadow(Foe)]
impl Mute {
    #[overrides]
    fn hit(&self, _: &Foe, _: i32) -> i32 {
        0
    }
    #[overrides]
    fn save(&self, _: &Foe, _: i32) -> i32 {
        0
    }
}

#[test]
fn dynamic_cast_and_typeid_still_work() {
    let boss = shadows_boss();
    let _guard = attach(&*boss, Mute);
    assert_eq!((shadows_hit(&boss, 1), shadows_save(&boss.saved)), (0, 0));
    assert!(shadows_is_boss(&boss.actor, &boss.saved));
    assert!(std::ptr::eq(boss.saved.dynamic_cast::<Foe>().unwrap(), &*boss));
    assert_eq!(type_name(&boss.saved).unwrap(), "shadows::Boss");
}

#[test]
fn slots_and_virtual_bases_that_rust_never_declared_survive() {
    let boss = shadows_boss();
    // SAFETY: it is a `Boss`.
    let lore = || unsafe { shadows_lore(&boss) };
    let before = lore();
    let _guard = attach(&*boss, Mute);
    assert_eq!(lore(), before);
    // SAFETY: it is a `Boss`.
    assert_eq!(unsafe { shadows_last_taunt(&boss) }, 215);
    // SAFETY: that is its `Lore`.
    assert_eq!(unsafe { shadows_last_tale(before) }, 950);
}

#[test]
fn thunks_of_a_virtual_base_still_find_their_offsets() {
    let ghost = shadows_ghost();
    let whole = shadows_as_ghost(&ghost);
    let guard = attach(&*ghost, Halve);
    assert_eq!((shadows_hit(&ghost, 10), shadows_id(&ghost)), (35, 40));
    assert!(!whole.is_null() && shadows_as_ghost(&ghost) == whole);
    shadows_delete(ghost);
    assert!(!Shadow::is_attached(&guard));
}

#[test]
fn objects_with_the_same_shadows_share_a_table() {
    let foes = [shadows_foe(), shadows_foe()];
    let first = {
        let _guard = attach(&*foes[0], Mute);
        vptr(&*foes[0])
    };
    let _guard = attach(&*foes[1], Mute);
    assert_eq!(vptr(&*foes[1]), first);
    assert_ne!(vptr(&*foes[0]), first);
}

#[test]
fn a_table_that_another_library_has_replaced_is_refused() {
    let foe = shadows_foe();
    let (first, real) = (vptr(&*foe), vptr(&*foe.saved).cast::<usize>());
    // SAFETY: the table has slot -1 and two slots.
    let mut copy = unsafe { std::slice::from_raw_parts(real.wrapping_sub(1), 3) }.to_vec();
    copy.insert(0, 0);
    let place = Owned::as_ptr(&foe).wrapping_byte_offset(distance(&*foe, &*foe.saved));
    let place = place.cast::<*const usize>();
    // SAFETY: nothing is called through the copy.
    unsafe { *place = copy.as_ptr().wrapping_add(2) };
    // SAFETY: it fails.
    let error = unsafe { Shadow::attach(&*foe, Mute) }.err();
    // SAFETY: this is what the vptr held.
    unsafe { *place = real };
    assert_eq!(error, Some(ShadowError::UnknownTable { class: "shadows::Foe" }));
    assert_eq!(vptr(&*foe), first);
}
