//! The known ways in which C++ fails against itself. One applies only after C++ has run on its own
//! object and given an answer that the standard forbids.

use crate::{
    object::Object,
    operation::Operation,
    plan::{Answer, Step},
    transcript::Outcome,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    ConstructionTable,
    DroppedThunk,
    ShortThunk,
    LostSlot,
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
    /// C++ defines the object's class, or that of the running constructor or destructor.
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
        let has_virtual_bases = object.virtual_bases().next().is_some();
        let may_be_displaced = in_level && has_virtual_bases;
        match step.operation {
            Operation::Call(_) if is_gcc && may_be_displaced && outcome.value.is_none() => {
                Some(Self::ConstructionTable)
            }
            Operation::Call(_) if is_microsoft && object.is_abstract() => Some(Self::DroppedThunk),
            Operation::Call(_)
                if is_microsoft
                    && is_inside_virtual_base(object, step)
                    && !outcome.bodies.is_empty() =>
            {
                Some(Self::ShortThunk)
            }
            Operation::Call(key) if is_microsoft && has_virtual_bases && key.has_pointee() => {
                Some(Self::LostSlot)
            }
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
            Self::ShortThunk => "clang-cl's thunk stops at the virtual base around the overrider",
            Self::LostSlot => "clang-cl loses a covariant slot of a virtual base",
            Self::MisplacedObject => {
                "Microsoft's dynamic_cast misplaces the object in a constructor or destructor"
            }
            Self::RepeatedTarget => "Wine's dynamic_cast picks the wrong one of a repeated base",
        }
    }

    pub fn demand(self, Involved { rust_drives, cpp_level, cpp_parts }: Involved) -> Demand {
        match self {
            Self::ConstructionTable if cpp_parts => Demand::Nothing,
            Self::DroppedThunk | Self::ShortThunk | Self::LostSlot if cpp_level => Demand::Nothing,
            Self::MisplacedObject if cpp_level || !rust_drives => Demand::Nothing,
            Self::MisplacedObject if cpp_parts => Demand::Sound,
            Self::RepeatedTarget if !rust_drives => Demand::SameAsCpp,
            _ => Demand::Standard,
        }
    }
}

/// Whether the overrider is a non-virtual base of a virtual base.
fn is_inside_virtual_base(object: &Object<'_>, step: &Step) -> bool {
    let Answer::Body(_, overrider, _) = step.answer else { return false };
    object.subobjects[overrider].is_shared && !object.subobjects[overrider].is_virtual
}
