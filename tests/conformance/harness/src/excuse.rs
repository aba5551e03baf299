//! The known ways in which C++ fails against itself. One applies only after C++ has run on its own
//! object and given an answer that the standard forbids.

use crate::{object::Object, operation::Operation, plan::Step, transcript::Outcome};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    ConstructionTable,
    DroppedThunk,
    /// Extends from `dynamic_cast<void*>` to the other casts from that subobject, which are right
    /// only by luck.
    MisplacedObject,
    RepeatedTarget,
}

/// What is required of a step on our objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    SameAsCpp,
    Standard,
    /// A cast may find nothing, but must not find a wrong address.
    Sound,
    /// It is not run.
    Nothing,
}

/// Who takes part in a step on our objects.
pub struct Involved {
    pub rust_drives: bool,
    /// C++ defines the class of the running constructor or destructor.
    pub cpp_level: bool,
    /// C++ defines a part of the object.
    pub cpp_parts: bool,
}

impl Excuse {
    pub fn find(
        object: &Object<'_>,
        step: &Step,
        outcome: &Outcome,
        in_level: bool,
        is_gcc: bool,
    ) -> Option<Self> {
        let is_microsoft = cfg!(target_env = "msvc");
        let may_be_displaced = in_level && object.virtual_bases().next().is_some();
        match step.operation {
            Operation::Call(_) if is_gcc && may_be_displaced && outcome.value.is_none() => {
                Some(Self::ConstructionTable)
            }
            Operation::Call(_) if is_microsoft && object.is_abstract() => Some(Self::DroppedThunk),
            Operation::Top if is_microsoft && may_be_displaced => Some(Self::MisplacedObject),
            Operation::Cast(target) if is_microsoft && object.all(target).count() > 1 => {
                Some(Self::RepeatedTarget)
            }
            _ => None,
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::ConstructionTable => "g++ crashes in a call through a construction table",
            Self::DroppedThunk => "clang-cl drops a thunk from the table of an abstract class",
            Self::MisplacedObject => {
                "Microsoft's dynamic_cast misplaces the object in a constructor or destructor"
            }
            Self::RepeatedTarget => "Wine's dynamic_cast picks the wrong one of a repeated base",
        }
    }

    pub fn demand(self, Involved { rust_drives, cpp_level, cpp_parts }: Involved) -> Demand {
        match self {
            Self::ConstructionTable if cpp_parts => Demand::Nothing,
            Self::DroppedThunk if cpp_level => Demand::Nothing,
            Self::MisplacedObject if cpp_level || !rust_drives => Demand::Nothing,
            Self::MisplacedObject if cpp_parts => Demand::Sound,
            Self::RepeatedTarget if !rust_drives => Demand::SameAsCpp,
            _ => Demand::Standard,
        }
    }
}
