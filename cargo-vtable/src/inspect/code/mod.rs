//! What a function's machine code tells when it has no symbol.
//!
//! Each processor's decoder turns instructions into a few [`Op`]s. One pass over them, in address
//! order, follows `this` and constants through registers and the stack.

mod analysis;
mod arm64;
mod x86;

use std::hash::{DefaultHasher, Hash, Hasher};

use super::image::{Arch, Image};
use super::model::Fingerprint;
pub use analysis::Analysis;

const MOST_INSTRUCTIONS: usize = 256;
const MOST_THUNK_INSTRUCTIONS: usize = 20;
/// A branch that goes further leaves the function, for its cold part or another function.
const LONGEST_BRANCH: u64 = 1024;

type Register = usize;

#[derive(Clone, Copy)]
enum Place {
    Register(Register),
    Memory(Register, i64),
}

#[derive(Clone, Copy)]
enum Source {
    /// The value at a place, plus a number.
    Sum(Place, i64),
    /// The value in a register, plus an amount that is known only at run time.
    Moved(Register),
    Value(Value),
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Unknown,
    This(i64),
    /// `this` after the adjustment for a virtual base.
    MovedThis,
    Stack(i64),
    Constant(u64),
    /// Whatever is stored at this address.
    Loaded(u64),
}

impl Value {
    /// Whether this may be the start of the complete object.
    fn is_object(self) -> bool {
        matches!(self, Self::This(..=0) | Self::MovedThis)
    }
}

#[derive(Clone, Copy)]
enum Op {
    Set(Place, Source),
    Call(Source),
    Jump(Source),
    Branch(u64),
    Return,
    Trap,
}

/// One decoded instruction.
#[derive(Default)]
struct Instruction {
    length: u64,
    ops: Vec<Op>,
    /// The operation and its operands, without addresses and displacements.
    shape: u64,
    displacement: i64,
}

/// Where a calling convention has what.
struct Convention {
    stack: Register,
    this: Place,
    /// The first two arguments of a free function, just before the call.
    arguments: [Place; 2],
    result: Register,
    /// A bit for each register that survives a call.
    preserved: u32,
}

/// Where a call or jump leads.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Local(u64),
    Import(&'a str),
}

/// A call or tail call that passes `this`, or the object around it, first.
#[derive(Clone, Copy)]
pub struct CallOnThis<'a> {
    pub target: Target<'a>,
    pub second_argument: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Summary<'a> {
    pub fingerprint: Fingerprint,
    /// The function to which this one does little more than pass its object.
    pub forwards_to: Option<Target<'a>>,
    /// What it adds to `this` before that jump, if that is a constant.
    pub adjustment: Option<i64>,
    pub last_call_on_this: Option<CallOnThis<'a>>,
    pub returns_this: bool,
    pub instructions: usize,
}

struct Machine {
    registers: [Value; 32],
    stack: Vec<(i64, Value)>,
}

impl Machine {
    fn get(&self, source: Source) -> Value {
        let (value, addend) = match source {
            Source::Value(value) => return value,
            Source::Moved(register) if self.registers[register].is_object() => {
                return Value::MovedThis;
            }
            Source::Moved(_) => return Value::Unknown,
            Source::Sum(Place::Register(register), addend) => (self.registers[register], addend),
            Source::Sum(Place::Memory(base, offset), addend) => match self.address(base, offset) {
                Value::Constant(address) => (Value::Loaded(address), addend),
                Value::Stack(at) => {
                    let stored = self.stack.iter().rfind(|&&(place, _)| place == at);
                    (stored.map_or(Value::Unknown, |&(_, value)| value), addend)
                }
                _ => return Value::Unknown,
            },
        };
        match value {
            _ if addend == 0 => value,
            Value::This(offset) => Value::This(offset.wrapping_add(addend)),
            Value::Stack(offset) => Value::Stack(offset.wrapping_add(addend)),
            Value::Constant(number) => Value::Constant(number.wrapping_add_signed(addend)),
            Value::MovedThis if addend < 0 => value,
            Value::Unknown | Value::MovedThis | Value::Loaded(_) => Value::Unknown,
        }
    }

    fn address(&self, base: Register, offset: i64) -> Value {
        self.get(Source::Sum(Place::Register(base), offset))
    }

    fn at(&self, place: Place) -> Value {
        self.get(Source::Sum(place, 0))
    }

    fn set(&mut self, place: Place, value: Value) {
        match place {
            Place::Register(register) => self.registers[register] = value,
            Place::Memory(base, offset) => {
                if let Value::Stack(at) = self.address(base, offset) {
                    self.stack.push((at, value));
                }
            }
        }
    }
}

/// In a function that is no member, the first argument counts as `this`.
fn summarize<'a>(image: &Image<'a>, start: u64, is_member: bool) -> Summary<'a> {
    let convention = match image.arch {
        Arch::Arm64 => arm64::CONVENTION,
        _ => x86::convention(image, is_member),
    };
    let mut machine = Machine { registers: [Value::Unknown; 32], stack: Vec::new() };
    machine.registers[convention.stack] = Value::Stack(0);
    machine.set(convention.this, Value::This(0));
    let target = |value| match value {
        Value::Constant(address) => Some(Target::Local(address)),
        Value::Loaded(slot) => image.import_slots.get(&slot).map(|name| Target::Import(name)),
        _ => None,
    };

    let (mut exact, mut loose) = (DefaultHasher::new(), DefaultHasher::new());
    let (mut forwards_to, mut adjustment, mut last_call_on_this) = (None, None, None);
    let (mut address, mut furthest, mut is_straight, mut returns_this) =
        (start, start, true, false);
    let mut instructions = 0;
    'function: while instructions < MOST_INSTRUCTIONS {
        instructions += 1;
        let decoded = match image.arch {
            Arch::Arm64 => arm64::decode(image, address),
            _ => x86::decode(image, address),
        };
        let Some(instruction) = decoded else { break };
        (instruction.shape, instruction.displacement).hash(&mut exact);
        instruction.shape.hash(&mut loose);
        address += instruction.length;
        for op in instruction.ops {
            // After a jump, the return address is still on the stack.
            let arguments = convention.arguments.map(|place| match (place, op) {
                (Place::Memory(stack, offset), Op::Jump(_)) => {
                    Place::Memory(stack, offset + image.word as i64)
                }
                _ => place,
            });
            if let Op::Call(to) | Op::Jump(to) = op
                && let Some(target) = target(machine.get(to))
                && machine.at(arguments[0]).is_object()
                && !matches!(target, Target::Local(to) if (start..=furthest).contains(&to))
            {
                let second_argument = match machine.at(arguments[1]) {
                    Value::Constant(number) => Some(number),
                    _ => None,
                };
                last_call_on_this = Some(CallOnThis { target, second_argument });
            }
            match op {
                Op::Set(place, source) => {
                    machine.set(place, machine.get(source));
                    continue;
                }
                Op::Branch(to) if to.wrapping_sub(address) < LONGEST_BRANCH => {
                    furthest = furthest.max(to);
                }
                Op::Branch(_) | Op::Trap => {}
                Op::Call(_) => {
                    for register in (0..32).filter(|it| convention.preserved >> it & 1 == 0) {
                        machine.registers[register] = Value::Unknown;
                    }
                }
                Op::Jump(to)
                    if is_straight
                        && instructions <= MOST_THUNK_INSTRUCTIONS
                        && machine.at(convention.this).is_object() =>
                {
                    forwards_to = target(machine.get(to));
                    if let Value::This(offset) = machine.at(convention.this) {
                        adjustment = Some(offset);
                    }
                }
                Op::Jump(_) => {}
                Op::Return => {
                    returns_this |= machine.registers[convention.result].is_object();
                }
            }
            is_straight = false;
            if matches!(op, Op::Jump(_) | Op::Return | Op::Trap) && address > furthest {
                break 'function;
            }
        }
    }
    let fingerprint = Fingerprint { exact: exact.finish(), loose: loose.finish() };
    Summary { fingerprint, forwards_to, adjustment, last_call_on_this, returns_this, instructions }
}

/// The addresses that the code computes without reading from them. Each starts some object.
pub fn taken_addresses(image: &Image<'_>) -> Vec<u64> {
    let mut addresses = image.relocated_operands.clone();
    let mut scanned = 0;
    image.release_pages();
    for range in &image.code {
        let start = range.start.max(scanned);
        let bytes = image.bytes(start).unwrap_or_default();
        let bytes = &bytes[..bytes.len().min(range.end.saturating_sub(start) as usize)];
        scanned = start + bytes.len() as u64;
        match image.arch {
            Arch::X86 if image.is_pe => {}
            Arch::X86_64 if image.is_pe || image.has_exact_pointers => {
                addresses.extend(x86::relative_addresses(start, bytes))
            }
            Arch::X86 | Arch::X86_64 => addresses.extend(x86::taken_addresses(image, start, bytes)),
            Arch::Arm64 => addresses.extend(arm64::taken_addresses(start, bytes)),
        }
    }
    image.release_pages();
    addresses
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
