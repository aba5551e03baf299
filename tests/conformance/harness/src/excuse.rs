//! The known ways in which C++ fails against itself. One applies to a step only after that step has
//! run on C++'s own object and given an answer that the standard forbids.

use crate::{object::Object, operation::Operation, plan::Step, transcript::Outcome};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    ConstructionTable,
    DisplacedLocator,
    RepeatedTarget,
}

/// What is still required of a step on our objects.
pub enum Demand {
    SameAsCpp,
    Standard,
    /// It is not run.
    Nothing,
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
            Operation::Cast(_) | Operation::Top if is_microsoft && may_be_displaced => {
                Some(Self::DisplacedLocator)
            }
            Operation::Cast(target) if is_microsoft && object.all(target).count() > 1 => {
                Some(Self::RepeatedTarget)
            }
            _ => None,
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::ConstructionTable => "g++ crashes in a call through a construction table",
            Self::DisplacedLocator => {
                "Microsoft's dynamic_cast fails in a constructor or destructor, given virtual bases"
            }
            Self::RepeatedTarget => "Wine's dynamic_cast picks the wrong one of a repeated base",
        }
    }

    pub fn demand(self, is_driven_by_rust: bool, has_cpp_parts: bool) -> Demand {
        match self {
            Self::ConstructionTable if has_cpp_parts => Demand::Nothing,
            Self::DisplacedLocator if !is_driven_by_rust => Demand::Nothing,
            Self::RepeatedTarget if !is_driven_by_rust => Demand::SameAsCpp,
            _ => Demand::Standard,
        }
    }
}
