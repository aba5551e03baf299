//! From `<box2d/box2d.h>`, version 2.4.

#![allow(non_camel_case_types)]

use std::ffi::c_void;
use vtable_rt::prelude::*;

#[derive(CppType)]
#[repr(C)]
pub struct b2ContactImpulse {
    pub normal_impulses: [f32; 2],
    pub tangent_impulses: [f32; 2],
    pub count: i32,
}

/// Only borrowed, so this stops after the first virtual method.
#[class(unsafe(extern), name = "b2Contact")]
pub struct b2Contact {}

#[methods]
impl b2Contact {
    #[virt(pure, name = "Evaluate")]
    pub unsafe fn evaluate(&self, manifold: *mut c_void, a: *const c_void, b: *const c_void);
}

#[class(unsafe(extern), name = "b2ContactListener")]
pub struct b2ContactListener {}

#[methods]
impl b2ContactListener {
    #[virt]
    fn drop(&self) {}
    #[virt(name = "BeginContact")]
    pub fn begin_contact(&self, contact: &b2Contact);
    #[virt(name = "EndContact")]
    pub fn end_contact(&self, contact: &b2Contact);
    #[virt(name = "PreSolve")]
    pub fn pre_solve(&self, contact: &b2Contact, old_manifold: *const c_void);
    #[virt(name = "PostSolve")]
    pub fn post_solve(&self, contact: &b2Contact, impulse: &b2ContactImpulse);
}
