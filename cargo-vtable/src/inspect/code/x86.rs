//! Decodes x86 and x86-64 instructions.

use iced_x86::{Decoder, DecoderOptions, Mnemonic, OpKind, Register as Name};

use super::{Convention, Instruction, Op, Place, Register, Source, Value, hash};
use crate::inspect::image::{Arch, Image};

const AX: Register = 0;
const CX: Register = 1;
const DX: Register = 2;
const SP: Register = 4;
const SI: Register = 6;
const DI: Register = 7;
const UNKNOWN: Source = Source::Value(Value::Unknown);

pub fn convention(image: &Image<'_>, is_member: bool) -> Convention {
    let (register, stack) = (Place::Register, |offset| Place::Memory(SP, offset));
    let (this, arguments, preserved) = match (image.arch, image.is_pe) {
        (Arch::X86, true) if is_member => (register(CX), [stack(0), stack(4)], 0x00f8),
        (Arch::X86, _) => (stack(4), [stack(0), stack(4)], 0x00f8),
        (_, true) => (register(CX), [register(CX), register(DX)], 0xf0f8),
        (_, false) => (register(DI), [register(DI), register(SI)], 0xf038),
    };
    Convention { stack: SP, this, arguments, result: AX, preserved }
}

pub fn decode(image: &Image<'_>, address: u64) -> Option<Instruction> {
    let bits = 8 * image.word as u32;
    let decoded =
        Decoder::with_ip(bits, image.bytes(address)?, address, DecoderOptions::NONE).decode();
    if decoded.is_invalid() {
        return None;
    }
    let operands = Operands { image, decoded };
    let has_address = operands.absolute().is_some() || operands.is_near_offset_table();
    let shapes: [_; 3] = std::array::from_fn(|index| operands.shape(index as u32));
    Some(Instruction {
        length: decoded.len() as u64,
        ops: operands.ops(),
        shape: hash((decoded.mnemonic(), shapes, operands.text())),
        displacement: if has_address || !operands.has_memory() {
            0
        } else {
            operands.displacement()
        },
    })
}

struct Operands<'i, 'a> {
    image: &'i Image<'a>,
    decoded: iced_x86::Instruction,
}

impl Operands<'_, '_> {
    fn ops(&self) -> Vec<Op> {
        let word = self.image.word as i64;
        let (top, stack) = (Place::Memory(SP, 0), Place::Register(SP));
        let grow = |by| Op::Set(stack, Source::Sum(stack, by));
        let set = |source| self.place(0).map(|place| Op::Set(place, source));
        match (self.decoded.mnemonic(), self.place(0), self.immediate(1)) {
            (Mnemonic::Ret, ..) => vec![Op::Return],
            (Mnemonic::Int3 | Mnemonic::Ud2 | Mnemonic::Hlt, ..) => vec![Op::Trap],
            (Mnemonic::Call, ..) if self.decoded.near_branch_target() == self.decoded.next_ip() => {
                // Position-independent x86 code pops its own address.
                vec![grow(-word)]
            }
            (Mnemonic::Call, ..) if self.finds_own_address() => vec![],
            (Mnemonic::Call, ..) => vec![Op::Call(self.source(0))],
            (Mnemonic::Jmp, ..) => vec![Op::Jump(self.source(0))],
            _ if self.decoded.near_branch_target() != 0 => {
                vec![Op::Branch(self.decoded.near_branch_target())]
            }
            (Mnemonic::Push, ..) => {
                vec![Op::Set(Place::Memory(SP, -word), self.source(0)), grow(-word)]
            }
            (Mnemonic::Pop, ..) => {
                set(Source::Sum(top, 0)).into_iter().chain([grow(word)]).collect()
            }
            (Mnemonic::Cmp | Mnemonic::Test | Mnemonic::Nop, ..) => vec![],
            (Mnemonic::Add, Some(place), Some(by)) => vec![Op::Set(place, Source::Sum(place, by))],
            (Mnemonic::Sub, Some(place), Some(by)) => {
                vec![Op::Set(place, Source::Sum(place, by.wrapping_neg()))]
            }
            (Mnemonic::Add | Mnemonic::Sub, Some(Place::Register(register)), None) => {
                Vec::from_iter(set(Source::Moved(register)))
            }
            (Mnemonic::Mov, ..) => Vec::from_iter(set(self.source(1))),
            (Mnemonic::Lea, ..) => Vec::from_iter(set(match self.place(1) {
                Some(Place::Memory(base, offset)) => Source::Sum(Place::Register(base), offset),
                _ => register(self.decoded.memory_base())
                    .filter(|_| self.decoded.memory_index_scale() == 1 && self.displacement() <= 0)
                    .map_or(UNKNOWN, Source::Moved),
            })),
            (Mnemonic::Xadd | Mnemonic::Xchg, ..) => {
                (0..2).filter_map(|it| self.place(it)).map(|it| Op::Set(it, UNKNOWN)).collect()
            }
            _ => Vec::from_iter(set(UNKNOWN)),
        }
    }

    /// Whether this calls one of g++'s `mov reg, [esp]; ret` helpers, which keep other registers.
    fn finds_own_address(&self) -> bool {
        let callee = self.image.bytes(self.decoded.near_branch_target());
        self.image.arch == Arch::X86 && matches!(callee, Some([0x8b, _, 0x24, 0xc3, ..]))
    }

    fn kind(&self, index: u32) -> Option<OpKind> {
        (index < self.decoded.op_count()).then(|| self.decoded.op_kind(index))
    }

    fn has_memory(&self) -> bool {
        self.decoded.op_kinds().any(|kind| kind == OpKind::Memory)
    }

    fn displacement(&self) -> i64 {
        self.decoded.memory_displacement32() as i32 as i64
    }

    fn immediate(&self, index: u32) -> Option<i64> {
        self.kind(index)?;
        let value = self.decoded.try_immediate(index).ok()?;
        Some(if self.image.arch == Arch::X86 { value as i32 as i64 } else { value as i64 })
    }

    /// The address in a memory operand that needs no base register.
    fn absolute(&self) -> Option<u64> {
        let base = self.decoded.memory_base();
        (self.has_memory() && matches!(base, Name::None | Name::RIP))
            .then(|| self.decoded.memory_displacement64())
    }

    /// Whether this may address static data from the global offset table.
    fn is_near_offset_table(&self) -> bool {
        self.image.arch == Arch::X86 && self.decoded.memory_displ_size() == 4
    }

    /// The string whose address this takes, which often is all that tells two functions apart.
    fn text(&self) -> Option<&[u8]> {
        let address = match self.decoded.mnemonic() {
            Mnemonic::Lea => self.absolute()?,
            _ => (0..2).find_map(|index| self.address_operand(index))?,
        };
        let bytes = self.image.bytes(address).filter(|_| !self.image.is_code(address))?;
        let length =
            bytes.iter().take(256).position(|byte| !matches!(byte, b' '..=b'~' | b'\n'))?;
        let is_text = bytes[length] == 0 && self.image.pointer(address).is_none();
        is_text.then(|| &bytes[..length])
    }

    fn address_operand(&self, index: u32) -> Option<u64> {
        let value = self.immediate(index)? as u32 as u64;
        (value >= 1 << 16 && self.image.bytes(value).is_some()).then_some(value)
    }

    fn shape(&self, index: u32) -> (Option<Name>, Option<i64>) {
        let register = match self.kind(index) {
            Some(OpKind::Register) => Some(self.decoded.op_register(index)),
            Some(OpKind::Memory) => Some(self.decoded.memory_base()),
            _ => None,
        };
        let finds_offset_table = self.image.arch == Arch::X86
            && !self.image.is_pe
            && self.decoded.mnemonic() == Mnemonic::Add
            && self.kind(index) == Some(OpKind::Immediate32);
        let is_address = finds_offset_table || self.address_operand(index).is_some();
        (register, self.immediate(index).filter(|_| !is_address))
    }

    fn place(&self, index: u32) -> Option<Place> {
        match self.kind(index)? {
            OpKind::Register => register(self.decoded.op_register(index)).map(Place::Register),
            OpKind::Memory if self.decoded.memory_index() == Name::None => {
                Some(Place::Memory(register(self.decoded.memory_base())?, self.displacement()))
            }
            _ => None,
        }
    }

    fn source(&self, index: u32) -> Source {
        let is_linkage_stub = self.image.arch == Arch::X86
            && self.decoded.mnemonic() == Mnemonic::Jmp
            && self.decoded.memory_base() == Name::EBX;
        let value = match (self.kind(index), self.absolute()) {
            (Some(OpKind::NearBranch32 | OpKind::NearBranch64), _) => {
                Value::Constant(self.decoded.near_branch_target())
            }
            (Some(OpKind::Memory), Some(address)) => Value::Loaded(address),
            _ if is_linkage_stub => Value::Loaded(
                self.image.global_offset_table.wrapping_add_signed(self.displacement()),
            ),
            _ => match (self.immediate(index), self.place(index)) {
                (Some(number), _) => Value::Constant(number as u64),
                (None, Some(place)) => return Source::Sum(place, 0),
                (None, None) => Value::Unknown,
            },
        };
        Source::Value(value)
    }
}

/// The number of the general register that `name` is, or is part of.
fn register(name: Name) -> Option<Register> {
    let within =
        |first: Name, count| (name as usize).checked_sub(first as usize).filter(|&it| it < count);
    within(Name::RAX, 16)
        .or_else(|| within(Name::EAX, 16))
        .or_else(|| within(Name::AX, 16))
        .or_else(|| within(Name::AL, 4))
        .or_else(|| within(Name::AH, 16))
}

/// The operands of every `lea r64, [rip + n]`. Its first three bytes are rare enough to search for,
/// which is many times faster than decoding.
pub fn relative_addresses(start: u64, code: &[u8]) -> impl Iterator<Item = u64> {
    memchr::memchr_iter(0x8d, code).filter_map(move |at| {
        let [prefix, _, operands, distance @ ..] =
            *code[at.checked_sub(1)?..].first_chunk::<7>()?;
        let next = start + at as u64 + 6;
        (prefix & 0xfb == 0x48 && operands & 0xc7 == 0x05)
            .then(|| next.wrapping_add_signed(i32::from_le_bytes(distance).into()))
    })
}

/// The addresses in code that has more ways to spell them: as constants, as the start of an indexed
/// array, and as distances from a register that holds the global offset table.
pub fn taken_addresses(image: &Image<'_>, start: u64, code: &[u8]) -> impl Iterator<Item = u64> {
    let mut table_register = None;
    let decoder = Decoder::with_ip(8 * image.word as u32, code, start, DecoderOptions::NONE);
    decoder.into_iter().filter_map(move |decoded| {
        let operands = Operands { image, decoded };
        let constant = operands.immediate(0).or(operands.immediate(1));
        match (decoded.mnemonic(), constant) {
            (Mnemonic::Add, Some(distance)) => {
                // The register holds the address of this instruction or of one just before.
                let table = decoded.ip().wrapping_add_signed(distance);
                if table.wrapping_sub(image.global_offset_table) < 16 {
                    table_register = Some(decoded.op0_register());
                }
                None
            }
            // Round numbers are sizes and masks.
            (Mnemonic::Mov | Mnemonic::Push, Some(constant)) => (!image.has_exact_pointers
                && constant % 0x1000 != 0)
                .then_some(constant as u32 as u64),
            (mnemonic, _) if mnemonic != Mnemonic::Lea && decoded.memory_index() == Name::None => {
                None
            }
            _ if table_register == Some(decoded.memory_base())
                && operands.is_near_offset_table() =>
            {
                Some(image.global_offset_table.wrapping_add_signed(operands.displacement()))
            }
            _ => operands.absolute(),
        }
    })
}
