//! A MinGW program that calls and implements the interfaces of a DLL built for MSVC.

#![cfg(all(windows, target_env = "gnu"))]

mod sdk;

use sdk::{Display, Empty, Handle, Headset, Matrix, Tracker};
use std::{ffi::CStr, ptr, rc::Rc, sync::Mutex};
use vtable_rt::prelude::*;

/// Takes the Microsoft ABI from its bases.
#[class(name = "sdk::Plugin")]
struct Plugin {
    #[base]
    display: Display,
    #[base]
    tracker: Tracker,
    serial: Rc<i32>,
}

#[methods]
impl Plugin {
    fn new(serial: Rc<i32>) -> impl Ctor<Self> {
        ctor!(Self { display: ctor!(Display { width: 800 }), tracker: ctor!(Tracker {}), serial })
    }
    #[overrides]
    fn put_int(&self, value: i32) -> i32 {
        value + *self.serial
    }
    #[overrides]
    fn put_float(&self, value: f32) -> i32 {
        (value * 2.0) as i32 - *self.serial
    }
    #[overrides]
    fn view(&self, eye: i32) -> Matrix {
        Matrix(std::array::from_fn(|i| (eye * i as i32 + *self.serial) as f32))
    }
    #[overrides]
    fn handle(&self) -> Handle {
        Handle((*self.serial as u64) << 32)
    }
    #[overrides]
    fn pose(&self, x: i32, y: i32, z: i32, _: Empty, origin: Handle) -> Handle {
        Handle(origin.0 + (x * y * z + *self.serial) as u64)
    }
}

#[class(name = "app::Mod")]
struct Mod {
    #[base]
    plugin: Plugin,
}

#[methods]
impl Mod {
    fn new(serial: Rc<i32>) -> impl Ctor<Self> {
        ctor!(Self { plugin: Plugin::new(serial) })
    }
    #[overrides]
    fn handle(&self) -> Handle {
        Handle(direct!(self.plugin.handle()).0 + 1)
    }
}

/// Gives `test` the library's only headset, and checks that dropping it deletes it.
fn with_headset(test: impl FnOnce(Owned<Display>)) {
    static COUNT: Mutex<()> = Mutex::new(());
    let _alone = COUNT.lock();
    // SAFETY: the object is new, and its destructor is virtual.
    let display = unsafe { Owned::from_raw(sdk::new_headset()) };
    assert_eq!(sdk::headsets(), 1);
    test(display);
    assert_eq!(sdk::headsets(), 0);
}

#[test]
fn rust_calls_the_library_s_overloads_and_gets_its_structs() {
    with_headset(|display| {
        assert_eq!((display.put_int(5), display.put_float(1.5)), (15, -7));
        assert_eq!(display.view(2).0, std::array::from_fn(|i| 2.0 * i as f32 + 10.0));
        assert_eq!((display.handle().0, display.width), (10 << 32, 640));
        let tracker = display.dynamic_cast::<Tracker>().unwrap();
        assert_eq!(tracker.handle().0, 10 << 32);
        assert_eq!(tracker.pose(2, 3, 4, Empty, Handle(1000)).0, 1034);
    });
}

#[test]
fn rust_casts_the_library_s_objects_and_agrees_on_their_layout() {
    with_headset(|display| {
        let headset = display.dynamic_cast::<Headset>().unwrap();
        assert_eq!(ptr::from_ref::<Tracker>(&headset.tracker), sdk::as_tracker(&display));
        assert_eq!(headset.serial, 10);
        assert_eq!(std::mem::offset_of!(Headset, serial), sdk::serial_offset() as usize);
        assert!(display.dynamic_cast::<Plugin>().is_none());
    });
}

#[test]
fn rust_deletes_the_library_s_object_through_its_second_base() {
    with_headset(|display| {
        let tracker = sdk::as_tracker(&display).cast_mut();
        std::mem::forget(display);
        // SAFETY: the object has lost its owner, and the destructor of `Tracker` is virtual.
        drop(unsafe { Owned::from_raw(tracker) });
    });
}

#[test]
fn the_library_calls_our_overloads_and_gets_our_structs() {
    stack!(let plugin = Plugin::new(Rc::new(20)));
    assert_eq!((sdk::put_int(plugin, 5), sdk::put_float(plugin, 1.5)), (25, -17));
    assert_eq!(sdk::last_of_view(plugin, 2), 50.0);
    assert_eq!(sdk::display_handle(plugin), 20 << 32);
    assert_eq!(sdk::tracker_handle(&plugin.tracker), 20 << 32);
    assert_eq!(sdk::pose(&plugin.tracker), 1044);
}

#[test]
fn a_subclass_of_a_subclass_keeps_the_abi() {
    stack!(let object = Mod::new(Rc::new(20)));
    assert_eq!(sdk::display_handle(object), (20 << 32) + 1);
    assert_eq!(sdk::tracker_handle(&object.tracker), (20 << 32) + 1);
    assert_eq!(sdk::pose(&object.tracker), 1044);
}

#[test]
fn the_library_deletes_our_objects_through_either_base() {
    let serial = Rc::new(20);
    let [first, second] = [(); 2].map(|()| Owned::new(Mod::new(serial.clone())));
    sdk::delete_display(Owned::into_raw(Owned::upcast(first)));
    assert_eq!(Rc::strong_count(&serial), 2);
    sdk::delete_tracker(Owned::into_raw(Owned::upcast(second)));
    assert_eq!(Rc::strong_count(&serial), 1);
}

#[test]
fn the_library_s_dynamic_cast_works_on_our_objects() {
    stack!(let object = Mod::new(Rc::new(20)));
    let (whole, tracker): (*const (), &Tracker) = (ptr::from_ref(object).cast(), &object.tracker);
    assert_eq!(sdk::as_tracker(object), ptr::from_ref(tracker));
    assert_eq!(sdk::as_plugin(tracker), whole);
    assert_eq!(sdk::as_whole(tracker), whole);
    assert_eq!(sdk::as_headset(tracker), ptr::null());
}

#[test]
fn the_library_s_typeid_works_on_our_objects() {
    stack!(let plugin = Plugin::new(Rc::new(20)));
    stack!(let object = Mod::new(Rc::new(20)));
    assert!(sdk::is_plugin(&plugin.tracker));
    assert!(!sdk::is_plugin(&object.tracker));
    // SAFETY: a type's name is a C string that lasts as long as the program.
    assert_eq!(unsafe { CStr::from_ptr(sdk::type_name(&object.tracker)) }, c"class app::Mod");
}
