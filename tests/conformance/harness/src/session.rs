//! Takes objects through their lives: C++'s to record a transcript, and ours to check against it.

use crate::{
    arena::Arena,
    excuse::{Demand, Excuse, Involved},
    family::{ClassId, Family, Field, Kind},
    operation::{Driver, Operation},
    plan::{Answer, Plan, Specimens, Step},
    run::{Compiled, Runtime},
    transcript::{Action, Event, Outcome},
};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

/// Whose code makes or uses an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// C++, with every class defined in C++.
    Twin,
    /// The same C++ code, with our classes.
    Cpp,
    Rust,
}

/// The checks of one family. Constructors and destructors call back into it.
pub struct Session {
    family: &'static Family,
    plans: Vec<Plan<'static>>,
    compiled: &'static Compiled,
    runtime: &'static Runtime,
    arena: Arena,
    /// The class of the object under test, which follows the specimens in the arena.
    subject: Cell<ClassId>,
    sides: Cell<(Side, Side)>,
    /// Where the next object goes, and the size of the last.
    slot: Cell<usize>,
    size: Cell<usize>,
    pub specimens: RefCell<Specimens>,
    /// Whether constructors and destructors examine their level.
    examines_levels: Cell<bool>,
    level: Cell<Option<Action>>,
    twin: RefCell<Vec<Event>>,
    position: Cell<usize>,
    /// Whether the twin's last `dynamic_cast<void*>` was wrong. The casts from there come next.
    is_misplaced: Cell<bool>,
    /// What the running step has shown so far.
    pub outcome: RefCell<Outcome>,
    pub returns_null: Cell<bool>,
    pub fields_made: Cell<usize>,
    pub comparisons: Cell<usize>,
    pub excused: RefCell<BTreeMap<Excuse, usize>>,
    /// The first difference. Nothing more is run after it.
    pub failure: RefCell<Option<String>>,
}

impl Session {
    pub fn new(
        family: &'static Family,
        compiled: &'static Compiled,
        runtime: &'static Runtime,
    ) -> Self {
        Self {
            family,
            plans: family.ids().map(|class| Plan::new(family, class)).collect(),
            compiled,
            runtime,
            arena: Arena::new(family.classes.len() + 1),
            subject: Cell::default(),
            sides: Cell::new((Side::Twin, Side::Twin)),
            slot: Cell::default(),
            size: Cell::default(),
            specimens: RefCell::default(),
            examines_levels: Cell::default(),
            level: Cell::default(),
            twin: RefCell::default(),
            position: Cell::default(),
            is_misplaced: Cell::default(),
            outcome: RefCell::default(),
            returns_null: Cell::default(),
            fields_made: Cell::default(),
            comparisons: Cell::default(),
            excused: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    /// Checks the complete objects of a class, and says whether it has any.
    pub fn check(&self, class: ClassId) -> bool {
        let Some(new) = self.plans[class].new else { return false };
        let mut runs =
            vec![(Side::Twin, Side::Twin), (Side::Rust, Side::Cpp), (Side::Rust, Side::Rust)];
        if self.family[class].kind == Kind::Cpp || self.family.exports() {
            runs.extend([(Side::Cpp, Side::Cpp), (Side::Cpp, Side::Rust)]);
        }
        self.subject.set(class);
        self.twin.take();
        for sides in runs {
            self.sides.set(sides);
            self.position.set(0);
            self.make_specimens();
            for (life, deletion) in self.plans[class].deletions.iter().enumerate() {
                self.examines_levels.set(life == 0);
                self.live(class, &new, deletion);
            }
        }
        true
    }

    fn make_specimens(&self) {
        self.examines_levels.set(false);
        self.specimens.take();
        for part in self.family.all_parts(self.subject.get()) {
            let pointees = self.family[part].methods.iter().filter_map(|method| method.pointee);
            for pointee in pointees.filter(|&it| !self.plans[part].object.has_one(it)) {
                if !self.specimens.borrow().contains_key(&pointee) {
                    let new = self.plans[pointee].new.as_ref().expect("pointees are concrete");
                    let addresses = self.examine(pointee, self.make(pointee, new));
                    self.specimens.borrow_mut().insert(pointee, addresses);
                }
            }
        }
    }

    fn make(&self, slot: usize, new: &Step) -> usize {
        self.slot.set(slot);
        self.fields_made.set(0);
        self.call_unguarded(self.sides.get().0, new, 0)
    }

    fn live(&self, class: ClassId, new: &Step, deletion: &Step) {
        let (maker, user) = self.sides.get();
        let object = self.make(self.family.classes.len(), new);
        let addresses = self.examine(class, object);
        // Without a virtual destructor, C++ would run the twin's.
        let is_virtual = self.plans[class].object.has_virtual_destructor(0);
        let deleter = if is_virtual || self.family.exports() { user } else { maker };
        self.note(Action::Step(class, *deletion), addresses[deletion.subobject]);
        self.call_unguarded(deleter, deletion, addresses[deletion.subobject]);
        self.note(Action::End, 0);
    }

    pub fn allocate(&self, size: usize, align: usize) -> usize {
        let object = self.arena.allocate(self.slot.get(), size);
        self.size.set(size);
        self.note(Action::Allocate(size, align), object);
        object
    }

    /// `size` is 0 if `operator delete` is given none.
    pub fn free(&self, object: usize, size: usize) {
        self.note(Action::Free, object);
        if size != 0 && size != self.size.get() {
            self.fail(format!("operator delete is given the size {size}"));
        }
        if !self.has_failed() && !self.arena.has_clean_margins(object, self.size.get()) {
            self.fail("something wrote outside the object".into());
        }
    }

    /// The body of a constructor or destructor.
    pub fn enter_level(&self, action: Action, class: ClassId, this: usize) {
        self.note(action, this);
        if self.examines_levels.get() {
            self.level.set(Some(action));
            self.examine(class, this);
            self.level.set(None);
        }
    }

    /// Returns the addresses of the subobjects.
    fn examine(&self, class: ClassId, this: usize) -> Vec<usize> {
        let plan = &self.plans[class];
        let mut addresses = vec![0; plan.object.subobjects.len()];
        addresses[0] = this;
        let is_base = |step: &&Step| matches!(step.operation, Operation::Base(_));
        for step in plan.steps.iter().filter(|step| self.examines_levels.get() || is_base(step)) {
            let Some(address) = self.step(class, step, &mut addresses) else { continue };
            if let Operation::Field(field) = step.operation
                && let Field::Object(member) = self.family[step.class].fields[field]
                && (self.level.get().is_none() || self.family[member].kind == Kind::Pod)
            {
                self.examine(member, address);
            }
        }
        addresses
    }

    /// Returns the step's value, if it ran and has one.
    fn step(&self, class: ClassId, step: &Step, addresses: &mut [usize]) -> Option<usize> {
        let action = Action::Step(class, *step);
        let side = match (self.sides.get().1, step.operation) {
            (Side::Rust, Operation::Top | Operation::Type) => Side::Cpp,
            (user, _) => user,
        };
        let demand = self.demand(class, step, side, self.expect(action)?);
        if demand == Demand::Nothing {
            self.position.update(|position| position + 1);
            return None;
        }

        let outcome = self.call(side, step, addresses[step.subobject]);
        let value = outcome.value;
        if let (Operation::Base(_), Answer::Address(Some(base))) = (step.operation, step.answer)
            && addresses[base] == 0
        {
            addresses[base] = value.unwrap_or(0);
        }
        let is_allowed = step.allows(&outcome, addresses, &self.specimens.borrow())
            || (demand, value) == (Demand::Sound, Some(0));
        let excuse = (side == Side::Twin).then(|| self.excuse(class, step, &outcome, is_allowed));
        let excuse = excuse.flatten();
        if !is_allowed && excuse.is_none() && demand != Demand::SameAsCpp {
            let (action, found) = (action.describe(), outcome.describe(&self.arena));
            self.fail(format!("{action} gives {found}, which the standard forbids"));
        }
        self.record(Event { action, outcome, excuse }, demand == Demand::SameAsCpp);
        value
    }

    /// Why the twin's outcome is no measure for ours.
    fn excuse(
        &self,
        class: ClassId,
        step: &Step,
        outcome: &Outcome,
        is_allowed: bool,
    ) -> Option<Excuse> {
        match step.operation {
            Operation::Top => self.is_misplaced.set(!is_allowed),
            Operation::Cast(_) if self.is_misplaced.get() => return Some(Excuse::MisplacedObject),
            _ => {}
        }
        let (object, in_level) = (&self.plans[class].object, self.level.get().is_some());
        (!is_allowed).then(|| Excuse::find(object, step, outcome, in_level, self.runtime.is_gcc))?
    }

    fn demand(&self, class: ClassId, step: &Step, side: Side, excuse: Option<Excuse>) -> Demand {
        let is_in_cpp = |class: ClassId| self.family[class].kind == Kind::Cpp;
        let cpp_parts = || self.family.all_parts(self.subject.get()).into_iter().any(is_in_cpp);
        let demand = match excuse {
            _ if side == Side::Twin => Demand::Standard,
            None => Demand::SameAsCpp,
            Some(excuse) => excuse.demand(Involved {
                rust_drives: side == Side::Rust,
                cpp_level: is_in_cpp(class),
                cpp_parts: cpp_parts(),
            }),
        };
        // Safe code declares a POD, so Rust's casts may not trust its name in C++'s RTTI.
        let is_to_pod =
            matches!(step.operation, Operation::Cast(to) if self.family[to].kind == Kind::Pod);
        let has_virtual_bases = self.plans[class].object.virtual_bases().next().is_some();
        let in_construction_table =
            || self.level.get().is_some() && has_virtual_bases && cpp_parts();
        let may_miss =
            is_to_pod && side == Side::Rust && (is_in_cpp(class) || in_construction_table());
        if may_miss && demand != Demand::Nothing { Demand::Sound } else { demand }
    }

    fn driver(&self, side: Side, class: ClassId) -> Driver {
        match side {
            Side::Twin => self.compiled.twin[class],
            Side::Cpp => self.compiled.cpp[class],
            Side::Rust => self.compiled.rust[class],
        }
    }

    fn call(&self, side: Side, step: &Step, this: usize) -> Outcome {
        self.returns_null.set(step.returns_null);
        let (driver, mut value) = (self.driver(side, step.class), 0);
        // SAFETY: the plan has only steps that are defined for the live subobject at `this`.
        let has_returned = unsafe { (self.runtime.guard)(driver, this, step.index, &mut value) };
        let mut outcome = Outcome { value: has_returned.then_some(value), ..self.outcome.take() };
        if let Operation::Field(field) = step.operation
            && let Field::Value(name) = self.family[step.class].fields[field]
        {
            outcome.bytes =
                self.arena.read(value, crate::hooks::size_of_value(name)).unwrap_or_default();
        }
        outcome
    }

    /// For the steps that run constructors or destructors, whose own steps are guarded.
    fn call_unguarded(&self, side: Side, step: &Step, this: usize) -> usize {
        if self.has_failed() {
            return 0;
        }
        // SAFETY: the step makes an object, or deletes the live one at `this`.
        unsafe { self.driver(side, step.class)(this, step.index) }
    }

    fn note(&self, action: Action, value: usize) {
        if self.expect(action).is_some() {
            self.record(Event { action, outcome: Outcome::of(value), excuse: None }, true);
        }
    }

    /// Checks that the twin did the same next, and returns its excuse there.
    fn expect(&self, action: Action) -> Option<Option<Excuse>> {
        if self.has_failed() || self.sides.get().0 == Side::Twin {
            return (!self.has_failed()).then_some(None);
        }
        let twin = &self.twin.borrow()[self.position.get()];
        if twin.action != action {
            self.fail(format!("{}, where C++ has {}", action.describe(), twin.action.describe()));
            return None;
        }
        Some(twin.excuse)
    }

    fn record(&self, event: Event, must_match: bool) {
        if self.sides.get().0 == Side::Twin {
            if let Some(excuse) = event.excuse {
                *self.excused.borrow_mut().entry(excuse).or_default() += 1;
            }
            return self.twin.borrow_mut().push(event);
        }
        let twin = &self.twin.borrow()[self.position.replace(self.position.get() + 1)];
        self.comparisons.update(|count| count + 1);
        if must_match && twin.outcome != event.outcome {
            let [ours, theirs] = [&event, twin].map(|event| event.outcome.describe(&self.arena));
            self.fail(format!("{} gives {ours}; C++'s gives {theirs}", event.action.describe()));
        }
    }

    fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    fn fail(&self, difference: String) {
        let ((maker, user), class) = (self.sides.get(), self.subject.get());
        let level = self.level.get().map(|level| format!(", in {}", level.describe()));
        let level = level.unwrap_or_default();
        self.failure.borrow_mut().get_or_insert(format!(
            "C{class} made by {maker:?} and used by {user:?}{level}: {difference}"
        ));
    }
}
