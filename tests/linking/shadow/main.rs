//! Loads a library, says what its RTTI yields, and has it call an object: as it is, under a shadow
//! without state, and under one with state that calls the original.

use std::{
    cell::Cell,
    ffi::{CStr, CString, c_char, c_void},
    mem, ptr,
};
use vtable_rt::{Shadow, bases, find_table, find_table_in, original, prelude::*, shadow};

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

const RTLD_NOW: i32 = 2;

#[class(unsafe(extern), name = "host::Actor")]
struct Actor {
    health: i32,
}

#[methods]
impl Actor {
    #[virt]
    fn drop(&self);
    #[virt(pure)]
    fn hit(&self, damage: i32) -> i32;
}

/// Does as much work as the library's own method.
struct Bare;

#[shadow(Actor)]
impl Bare {
    #[overrides]
    fn hit(&self, actor: &Actor, damage: i32) -> i32 {
        actor.health.wrapping_sub(damage)
    }
}

struct Counting(Cell<i32>);

#[shadow(Actor)]
impl Counting {
    #[overrides]
    fn hit(&self, actor: &Actor, damage: i32) -> i32 {
        assert!(damage != 13, "unlucky");
        self.0.update(|calls| calls + 1);
        original!(actor.hit(damage))
    }
}

fn main() {
    let [_, file, calls] = <[String; 3]>::try_from(std::env::args().collect::<Vec<_>>()).unwrap();
    let (path, calls) = (CString::new(format!("./{file}")).unwrap(), calls.parse().unwrap());
    let library = unsafe { dlopen(path.as_ptr(), RTLD_NOW) };
    let symbol = |name: &CStr| ptr::NonNull::new(unsafe { dlsym(library, name.as_ptr()) }).unwrap();
    let foe: extern "C" fn() -> Owned<Actor> = unsafe { mem::transmute(symbol(c"host_foe")) };
    let cave: extern "C" fn() -> &'static *const () =
        unsafe { mem::transmute(symbol(c"host_cave")) };
    let undeclared: extern "C" fn(&Actor) -> i32 =
        unsafe { mem::transmute(symbol(c"host_undeclared")) };
    let drive: extern "C-unwind" fn(&Actor, i32) -> i32 =
        unsafe { mem::transmute(symbol(c"host_drive")) };

    let foe = foe();
    match bases(&foe) {
        Ok(bases) => {
            for base in bases {
                let vptr = unsafe { *Owned::as_ptr(&foe).byte_offset(base.offset).cast() };
                assert_eq!(find_table("host::Foe", base.offset as usize), Ok(vptr));
                println!("{} at {}", base.name, base.offset);
            }
            assert_eq!(find_table_in(&file, "host::Cave", 0), Ok(*cave()));
        }
        Err(error) => println!("{error}"),
    }
    println!("{}", find_table_in(&file, "host::Room", 0).unwrap_err());

    let plain = drive(&foe, calls);
    let bare = unsafe { Shadow::attach(&*foe, Bare) }.unwrap();
    let shadowed = drive(&foe, calls);
    drop(bare);
    let counting = unsafe { Shadow::attach(&*foe, Counting(Cell::new(0))) }.unwrap();
    let counted = drive(&foe, calls);
    println!("{plain} {shadowed} {counted} {} {}", counting.0.get(), undeclared(&foe));
}
