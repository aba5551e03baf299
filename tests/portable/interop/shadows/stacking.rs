//! Several shadows on one object.

use super::host::*;
use std::any::Any;
use vtable_rt::{Shadow, ShadowError, original, shadow};

/// Appends a digit to the result, and sees the object as a `Foe`.
struct Whole<const DIGIT: i32>;

#[shadow(Foe)]
impl<const DIGIT: i32> Whole<DIGIT> {
    #[overrides]
    fn save(&self, foe: &Foe, file: i32) -> i32 {
        original!(foe.save(file)) * 10 + DIGIT
    }
}

/// The same with state, and as a `Saved`.
struct Part<T>(T);

#[shadow(Saved)]
impl<T: Copy + Into<i32> + 'static> Part<T> {
    #[overrides]
    fn save(&self, saved: &Saved, file: i32) -> i32 {
        original!(saved.save(file)) * 10 + self.0.into()
    }
}

#[test]
fn they_run_from_the_top_and_leave_in_any_order() {
    let mut random = fastrand::Rng::with_seed(7);
    let foe = shadows_foe();
    let before = [vptr(&*foe), vptr(&*foe.saved)];
    let mut guards = Vec::<(i32, Box<dyn Any>)>::new();
    for _ in 0..60 {
        let digit = random.i32(1..=4);
        match guards.iter().position(|guard| guard.0 == digit) {
            Some(index) => drop(guards.remove(index)),
            None if digit == 1 => guards.push((1, Box::new(attach(&*foe, Whole::<1>)))),
            None if digit == 2 => guards.push((2, Box::new(attach(&*foe, Whole::<2>)))),
            None if digit == 3 => guards.push((3, Box::new(attach(&*foe.saved, Part(3_u8))))),
            None => guards.push((4, Box::new(attach(&*foe.saved, Part(4_i16))))),
        }
        let expected = guards.iter().fold(51, |result, guard| result * 10 + guard.0);
        assert_eq!(shadows_save(&foe.saved), expected);
    }
    drop(guards);
    assert_eq!([vptr(&*foe), vptr(&*foe.saved)], before);
}

#[test]
fn a_second_of_one_type_is_refused() {
    let foe = shadows_foe();
    let _guard = attach(&*foe, Whole::<1>);
    // SAFETY: it fails.
    let error = unsafe { Shadow::attach(&*foe, Whole::<1>) }.err().unwrap();
    assert!(matches!(error, ShadowError::Repeated { state } if state.ends_with("Whole<1>")));
    assert_eq!(shadows_save(&foe.saved), 511);
}
