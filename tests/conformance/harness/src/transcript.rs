//! What happens during the life of an object.

use crate::{arena::Arena, excuse::Excuse, family::ClassId, operation::Operation, plan::Step};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// `operator new` with this size, and this alignment if it is given one.
    Allocate(usize, usize),
    Free,
    Construct(ClassId),
    Destroy(ClassId),
    /// A step on an object of this class.
    Step(ClassId, Step),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Body {
    pub class: ClassId,
    /// Its position among the class's methods.
    pub method: usize,
    pub this: usize,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Outcome {
    /// An address or a number. A crash leaves none.
    pub value: Option<usize>,
    /// The methods that ran.
    pub bodies: Vec<Body>,
    /// The arguments and results that they saw, or a field's contents.
    pub bytes: Vec<u8>,
}

pub struct Event {
    pub action: Action,
    pub outcome: Outcome,
    pub excuse: Option<Excuse>,
}

impl Action {
    pub fn describe(self) -> String {
        match self {
            Self::Allocate(size, align) => format!("operator new({size}, align {align})"),
            Self::Free => "operator delete".into(),
            Self::Construct(class) => format!("the constructor of C{class}"),
            Self::Destroy(class) => format!("the destructor of C{class}"),
            Self::End => "the end of the object's life".into(),
            Self::Step(object, Step { subobject, class, operation, answer, .. }) => {
                let operation = match operation {
                    Operation::Call(key) => format!("Call({key})"),
                    other => format!("{other:?}"),
                };
                format!("{operation} on C{class}, subobject {subobject} of C{object} ({answer:?})")
            }
        }
    }
}

impl Outcome {
    pub fn of(value: usize) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub fn describe(&self, arena: &Arena) -> String {
        let mut text = self.value.map_or("a crash".into(), |value| arena.describe(value));
        for Body { class, method, this } in &self.bodies {
            text += &format!(", ran method {method} of C{class} on {}", arena.describe(*this));
        }
        if !self.bytes.is_empty() {
            text += &format!(", saw {:02x?}", self.bytes);
        }
        text
    }
}
