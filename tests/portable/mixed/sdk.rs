//! The classes and functions of `sdk.cpp`, which is loaded at run time.

use std::{
    ffi::{CString, c_char, c_void},
    io::Error,
    mem::transmute,
};
use vtable_rt::prelude::*;

#[derive(CppType)]
#[repr(C)]
pub struct Matrix(pub [f32; 16]);

#[derive(CppType)]
#[repr(C)]
pub struct Handle(pub u64);

#[derive(CppType)]
#[repr(C)]
pub struct Empty;

#[class(unsafe(extern), abi = "msvc", name = "sdk::Display")]
pub struct Display {
    pub width: i32,
}

#[methods]
impl Display {
    #[virt]
    fn drop(&self) {}
    #[virt(pure, name = "put")]
    pub fn put_int(&self, value: i32) -> i32;
    #[virt(pure)]
    pub fn view(&self, eye: i32) -> Matrix;
    #[virt(pure, name = "put")]
    pub fn put_float(&self, value: f32) -> i32;
    #[virt(pure)]
    pub fn handle(&self) -> Handle;
}

#[class(unsafe(extern), abi = "msvc", struct, name = "sdk::Tracker")]
pub struct Tracker {}

#[methods]
impl Tracker {
    #[virt(pure)]
    pub fn handle(&self) -> Handle;
    #[virt(pure)]
    pub fn pose(&self, x: i32, y: i32, z: i32, tag: Empty, origin: Handle) -> Handle;
    #[virt]
    fn drop(&self) {}
}

#[class(unsafe(extern), name = "sdk::Headset")]
pub struct Headset {
    #[base]
    pub display: Display,
    #[base]
    pub tracker: Tracker,
    pub serial: i32,
}

#[methods]
impl Headset {}

unsafe extern "system" {
    fn LoadLibraryA(path: *const c_char) -> *mut c_void;
    fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *const c_void;
}

fn export(name: &str) -> *const c_void {
    let Some(path) = option_env!("MSVC_SDK_DLL") else {
        panic!("the DLL needs clang-cl; run this test through scripts/cross/run.sh");
    };
    let [c_path, c_name] = [path, name].map(|text| CString::new(text).unwrap());
    // SAFETY: the path is a C string, and the library does nothing when it loads.
    let module = unsafe { LoadLibraryA(c_path.as_ptr()) };
    assert!(!module.is_null(), "cannot load {path}: {}", Error::last_os_error());
    // SAFETY: the module is never unloaded, and the name is a C string.
    let function = unsafe { GetProcAddress(module, c_name.as_ptr()) };
    assert!(!function.is_null(), "{path} does not export {name}");
    function
}

macro_rules! exports {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        pub fn $name($($parameter: $type),*) $(-> $result)? {
            type Function = extern "C" fn($($type),*) $(-> $result)?;
            // SAFETY: `sdk.cpp` exports the function with this signature.
            let function = unsafe { transmute::<*const c_void, Function>(export(stringify!($name))) };
            function($($parameter),*)
        }
    )*};
}

exports! {
    fn new_headset() -> *mut Display;
    fn headsets() -> i32;
    fn put_int(display: &Display, value: i32) -> i32;
    fn put_float(display: &Display, value: f32) -> i32;
    fn last_of_view(display: &Display, eye: i32) -> f32;
    fn display_handle(display: &Display) -> u64;
    fn tracker_handle(tracker: &Tracker) -> u64;
    fn pose(tracker: &Tracker) -> u64;
    fn serial_offset() -> i32;
    fn delete_display(display: *mut Display);
    fn delete_tracker(tracker: *mut Tracker);
    fn as_tracker(display: &Display) -> *const Tracker;
    fn as_plugin(tracker: &Tracker) -> *const ();
    fn as_headset(tracker: &Tracker) -> *const ();
    fn as_whole(tracker: &Tracker) -> *const ();
    fn is_plugin(tracker: &Tracker) -> bool;
    fn type_name(tracker: &Tracker) -> *const c_char;
}
