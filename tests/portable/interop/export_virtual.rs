//! C++ derives from exported classes that have virtual bases and covariant results.

use crate::journal::{address, events, note};
use vtable_rt::prelude::*;

#[allow(improper_ctypes)]
unsafe extern "C" {
    safe fn rhombus_new_both() -> *mut Core;
    safe fn rhombus_is_left(core: &Core) -> bool;
    safe fn rhombus_use_complete();
    safe fn rhombus_use_subclass();
}

#[class(export, struct, name = "rhombus::Node")]
pub struct Node {}

#[methods]
impl Node {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn drop(&self) {
        note("~Node");
    }
    #[virt(const)]
    pub fn weight(&self) -> i32 {
        0
    }
    #[virt(const, name = "self")]
    pub fn itself(&self) -> *const Node {
        self
    }
}

#[class(export, struct, name = "rhombus::Core")]
pub struct Core {
    value: i32,
}

#[methods]
impl Core {
    pub fn new(value: i32) -> impl Ctor<Self> {
        ctor!(Self { value }).then(move |_| note(format!("Core {value}")))
    }
    #[virt]
    fn drop(&self) {
        note("~Core");
    }
    #[virt(const)]
    pub fn read(&self) -> i32 {
        self.value
    }
}

#[class(export, struct, name = "rhombus::Left")]
pub struct Left {
    #[base(virtual)]
    node: Node,
    #[base(virtual)]
    core: Core,
    left: i32,
}

#[methods]
impl Left {
    pub fn new(left: i32) -> impl Ctor<Self> {
        ctor!(Self { node: Node::new(), core: Core::new(1), left }).then(|this| this.report("Left"))
    }
    #[overrides]
    fn drop(&self) {
        self.report("~Left");
    }
    #[overrides]
    pub fn weight(&self) -> i32 {
        self.left
    }
    #[overrides]
    pub fn itself(&self) -> *const Left {
        self
    }
    fn report(&self, event: &str) {
        assert!(rhombus_is_left(&self.core) && self.core.dynamic_cast::<Right>().is_none());
        assert_eq!(self.node.dynamic_cast::<Left>().map(address), Some(address(self)));
        // Microsoft's ABI has no way back from a base that has moved and has no vtordisp.
        let found = self.core.dynamic_cast::<Left>().map(address);
        assert!(found == Some(address(self)) || (found.is_none() && cfg!(target_env = "msvc")));
        note(format!("{event} {} {}", self.node.weight(), self.core.read()));
    }
}

#[class(export, struct, name = "rhombus::Right")]
pub struct Right {
    #[base(virtual)]
    core: Core,
    right: i64,
}

#[methods]
impl Right {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { core: Core::new(2), right: 800 })
    }
    #[overrides]
    pub fn read(&self) -> i32 {
        self.right as i32 + direct!(self.core.read())
    }
}

#[class(export, struct, name = "rhombus::Lower")]
pub struct Lower {
    #[base]
    left: Left,
}

#[methods]
impl Lower {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { virtual Node: Node::new(), virtual Core: Core::new(3), left: Left::new(6) })
    }
}

#[test]
fn a_complete_object_builds_its_virtual_bases() {
    assert_eq!(
        events(|| rhombus_use_complete()),
        ["Core 1", "Left 5 1", "weight 5", "read 1", "self 1", "~Left 5 1", "~Core", "~Node"]
    );
}

#[test]
fn a_cpp_subclass_builds_them_instead_and_moves_them() {
    let noted = events(|| rhombus_use_subclass());
    assert_eq!(noted[..5], ["Core 70", "Left 6 70", "weight 6", "read 870", "self 1"]);
    assert_eq!(noted[5..], ["~Both", "~Left 6 70", "~Core", "~Node"]);
}

#[test]
fn casts_lead_from_a_virtual_base_to_each_rust_class() {
    // SAFETY: a new object of C++'s.
    let core = unsafe { Owned::from_raw(rhombus_new_both()) };
    assert_eq!(core.dynamic_cast::<Lower>().map(|it| it.left.left), Some(6));
    assert_eq!(core.dynamic_cast::<Right>().map(|it| it.right), Some(800));
    assert_eq!(core.dynamic_cast::<Node>().map(Node::weight), Some(6));
}
