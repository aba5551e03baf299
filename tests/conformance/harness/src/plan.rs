//! The steps that examine an object, and the answers that the C++ standard requires.

use crate::{
    family::{ClassId, Dispatch, Family, Key, Returns},
    object::Object,
    operation::{Operation, operations},
    transcript::Outcome,
};
use std::collections::BTreeMap;

/// One operation on one subobject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step {
    pub subobject: usize,
    /// The subobject's class, whose driver does it.
    pub class: ClassId,
    pub operation: Operation,
    /// The operation's number in that driver.
    pub index: usize,
    /// Whether bodies return null instead of an object.
    pub returns_null: bool,
    pub answer: Answer,
}

/// What the standard says of a step's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Only that there is one. The rest is up to the ABI.
    Any,
    /// The address of this subobject, or null.
    Address(Option<usize>),
    /// This class.
    Class(ClassId),
    /// The body of this class runs first, on this subobject, and the caller gets this pointer.
    Body(ClassId, usize, Option<Pointee>),
}

/// What a result points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// A subobject of the object itself.
    Own(usize),
    /// A subobject of the specimen of a class.
    Specimen(ClassId, usize),
}

/// The addresses of the subobjects of the complete objects that methods return, by class.
pub type Specimens = BTreeMap<ClassId, Vec<usize>>;

impl Step {
    /// Whether the standard allows the outcome, given the addresses of the subobjects.
    pub fn allows(&self, outcome: &Outcome, addresses: &[usize], specimens: &Specimens) -> bool {
        let Some(value) = outcome.value else { return false };
        match self.answer {
            Answer::Any => true,
            Answer::Address(subobject) => value == subobject.map_or(0, |index| addresses[index]),
            Answer::Class(class) => value == class,
            Answer::Body(class, subobject, pointee) => {
                let result = match pointee.filter(|_| !self.returns_null) {
                    None => 0,
                    Some(Pointee::Own(index)) => addresses[index],
                    Some(Pointee::Specimen(class, index)) => specimens[&class][index],
                };
                let first = outcome.bodies.first().map(|body| (body.class, body.this));
                (first, value) == (Some((class, addresses[subobject])), result)
            }
        }
    }
}

/// How to examine and delete the objects of one class.
pub struct Plan<'a> {
    pub object: Object<'a>,
    /// Every conversion to a direct base comes first, and these find the subobjects' addresses.
    pub steps: Vec<Step>,
    pub new: Option<Step>,
    /// One for each subobject that the object can be deleted through.
    pub deletions: Vec<Step>,
}

impl<'a> Plan<'a> {
    pub fn new(family: &'a Family, id: ClassId) -> Self {
        let object = Object::new(family, id);
        let mut all: Vec<Step> = Vec::new();
        // C++ cannot name a direct base that also occurs elsewhere in the class.
        let (mut reached, mut next) = (vec![0], 0);
        while let Some(&subobject) = reached.get(next) {
            next += 1;
            let class = object.subobjects[subobject].class;
            for (index, operation) in operations(family, class).into_iter().enumerate() {
                let Some(answer) = answer(family, &object, subobject, operation) else { continue };
                if let (Operation::Base(_), Answer::Address(Some(base))) = (operation, answer)
                    && !reached.contains(&base)
                {
                    reached.push(base);
                }
                let step = Step { subobject, class, operation, index, returns_null: false, answer };
                all.push(step);
                if matches!(operation, Operation::Call(key) if can_return_null(key)) {
                    all.push(Step { returns_null: true, ..step });
                }
            }
        }
        let new = all.extract_if(.., |step| step.operation == Operation::New).last();
        let deletions = all.extract_if(.., |step| step.operation == Operation::Delete).collect();
        all.sort_by_key(|step| !matches!(step.operation, Operation::Base(_)));
        Self { object, steps: all, new, deletions }
    }
}

fn can_return_null(key: Key) -> bool {
    matches!(key.signature().result, Returns::Pointer | Returns::ConstPointer)
}

/// `None` if the operation would be undefined or say nothing new.
fn answer(
    family: &Family,
    object: &Object<'_>,
    subobject: usize,
    operation: Operation,
) -> Option<Answer> {
    Some(match operation {
        Operation::New | Operation::Size | Operation::Align if subobject != 0 => return None,
        Operation::Delete if subobject != 0 && !object.has_virtual_destructor(subobject) => {
            return None;
        }
        Operation::Base(position) => {
            Answer::Address(Some(object.subobjects[subobject].bases[position]))
        }
        Operation::Upcast(target) | Operation::Cast(target) => {
            Answer::Address(object.cast(subobject, target))
        }
        Operation::Top => Answer::Address(Some(0)),
        Operation::Type => Answer::Class(object.subobjects[0].class),
        Operation::Call(key) => {
            let (overrider, method) = object.overrider(subobject, key)?;
            if method.dispatch == Dispatch::Pure {
                return None;
            }
            let class = object.subobjects[overrider].class;
            let declared = family[object.subobjects[subobject].class].find(key)?.pointee;
            let pointee = method.pointee.zip(declared).and_then(|(returned, declared)| {
                if Object::new(family, class).has_one(returned) {
                    object.cast(object.cast(overrider, returned)?, declared).map(Pointee::Own)
                } else {
                    let base = Object::new(family, returned).cast(0, declared)?;
                    Some(Pointee::Specimen(returned, base))
                }
            });
            Answer::Body(class, overrider, pointee)
        }
        _ => Answer::Any,
    })
}
