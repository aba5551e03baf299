//! What a driver can do with a pointer to one class.

use crate::{
    family::{ClassId, Dispatch, Family, Key, Kind},
    object::Object,
};

/// The driver of one class in one language: does operation number `index` of [`operations`].
pub type Driver = unsafe extern "C" fn(this: usize, index: usize) -> usize;

/// One expression of a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `new T`.
    New,
    /// `delete this`.
    Delete,
    /// `sizeof(T)`.
    Size,
    /// `alignof(T)`.
    Align,
    /// The address of the direct base at this position.
    Base(usize),
    /// The address of the field at this position.
    Field(usize),
    /// A virtual call of a method that the class declares.
    Call(Key),
    /// The implicit conversion to a base at any depth.
    Upcast(ClassId),
    /// `dynamic_cast`.
    Cast(ClassId),
    /// `dynamic_cast<void*>`, in C++ only.
    Top,
    /// The class that `typeid` names, in C++ only.
    Type,
}

/// Every operation that C++ allows on the class.
pub fn operations(family: &Family, id: ClassId) -> Vec<Operation> {
    let (class, object) = (&family[id], Object::new(family, id));
    let mut all = Vec::new();
    if class.kind != Kind::Pod {
        all.extend([Operation::Size, Operation::Align]);
        all.extend((!object.is_abstract()).then_some(Operation::New));
        let can_delete = !object.is_abstract() || object.has_virtual_destructor(0);
        all.extend(can_delete.then_some(Operation::Delete));
    }
    let is_reachable = |&position: &usize| object.has_one(class.bases[position].class);
    all.extend((0..class.bases.len()).filter(is_reachable).map(Operation::Base));
    all.extend((0..id).filter(|&base| object.has_one(base)).map(Operation::Upcast));
    all.extend((0..class.fields.len()).map(Operation::Field));
    let is_called = |key, dispatch| key != Key::Destructor && dispatch != Dispatch::Static;
    let methods = class.methods.iter().filter(|method| is_called(method.key, method.dispatch));
    all.extend(methods.map(|method| Operation::Call(method.key)));
    if object.virtuals().next().is_some() {
        let targets = family.ids().filter(|&other| other != id && object.all(other).count() < 2);
        all.extend(
            [Operation::Top, Operation::Type].into_iter().chain(targets.map(Operation::Cast)),
        );
    }
    all
}
