//! Decodes the few ARM64 instructions that move pointers and constants or transfer control.

use super::{Convention, Instruction, Op, Place, Register, Source, Value};
use crate::inspect::image::Image;

const SP: Register = 31;
const UNKNOWN: Source = Source::Value(Value::Unknown);
/// How many instructions may lie between an `adrp` and the one that adds the rest of the address.
const PAGE_REACH: u64 = 8;

pub const CONVENTION: Convention = Convention {
    stack: SP,
    this: Place::Register(0),
    arguments: [Place::Register(0), Place::Register(1)],
    result: 0,
    preserved: 0xbff8_0000,
};

#[derive(Clone, Copy)]
struct Bits(u32);

impl Bits {
    fn is(self, mask: u32, pattern: u32) -> bool {
        self.0 & mask == pattern
    }

    fn field(self, lowest: u32, width: u32) -> i64 {
        (self.0 >> lowest & ((1 << width) - 1)).into()
    }

    fn signed(self, lowest: u32, width: u32) -> i64 {
        self.field(lowest, width) << (64 - width) >> (64 - width)
    }

    fn register(self, lowest: u32) -> Register {
        self.field(lowest, 5) as Register
    }

    /// The page that an `adrp` at `address` computes.
    fn page(self, address: u64) -> Option<u64> {
        let pages = self.signed(5, 19) << 2 | self.field(29, 2);
        self.is(0x9f00_0000, 0x9000_0000)
            .then(|| (address & !0xfff).wrapping_add_signed(pages << 12))
    }
}

pub fn decode(image: &Image<'_>, address: u64) -> Option<Instruction> {
    let bits = Bits(image.int(address)? as u32);
    let (first, base) = (bits.register(0), bits.register(5));
    let register = Place::Register;
    let copy = |to, from| Op::Set(to, Source::Sum(from, 0));
    let constant = |value| Source::Value(Value::Constant(value));
    let relative = |width, lowest| address.wrapping_add_signed(bits.signed(lowest, width) * 4);
    // In most instructions, register 31 is zero and not the stack pointer.
    let set = |source| Vec::from_iter((first != SP).then_some(Op::Set(register(first), source)));
    let transfer = |data: Register, offset| match (bits.field(22, 1), data) {
        (0, SP) => Op::Set(Place::Memory(base, offset), UNKNOWN),
        (0, _) => copy(Place::Memory(base, offset), register(data)),
        _ => copy(register(data), Place::Memory(base, offset)),
    };
    // Loads or stores `data`, with the base updated before (3), after (1) or never.
    let indexed = |data: &[Register], offset, mode| {
        let start = if mode == 1 { 0 } else { offset };
        let update = Op::Set(register(base), Source::Sum(register(base), offset));
        let transfers = data.iter().zip([start, start + 8]).map(|(&it, at)| transfer(it, at));
        transfers.chain((mode & 1 == 1).then_some(update)).collect()
    };
    let follows_page = || {
        let mut before =
            (1..=PAGE_REACH).filter_map(|back| image.int(address.checked_sub(4 * back)?));
        before.any(|it| Bits(it as u32).page(0).is_some() && Bits(it as u32).register(0) == base)
    };

    const LOW_ADDRESS: u32 = 0xfff << 10;
    let mut displacement = 0;
    // The second number has the bits that depend on addresses.
    let (ops, varying): (Vec<Op>, u32) = if let Some(page) = bits.page(address) {
        (set(constant(page)), 0x60ff_ffe0)
    } else if bits.is(0x7c00_0000, 0x1400_0000) {
        let op = if bits.field(31, 1) == 1 { Op::Call } else { Op::Jump };
        (vec![op(constant(relative(26, 0)))], 0x03ff_ffff)
    } else if bits.is(0xff00_0000, 0x5400_0000) || bits.is(0x7e00_0000, 0x3400_0000) {
        (vec![Op::Branch(relative(19, 5))], 0x00ff_ffe0)
    } else if bits.is(0x7e00_0000, 0x3600_0000) {
        (vec![Op::Branch(relative(14, 5))], 0x0007_ffe0)
    } else if bits.is(0xff9f_0000, 0xd61f_0000) {
        let to = Source::Sum(register(base), 0);
        (vec![[Op::Jump(to), Op::Call(to), Op::Return, Op::Trap][bits.field(21, 2) as usize]], 0)
    } else if bits.is(0xffe0_0000, 0xd420_0000) || bits.0 == 0 {
        (vec![Op::Trap], 0)
    } else if bits.is(0xbf80_0000, 0x9100_0000) {
        // add and sub with a constant
        let amount = bits.field(10, 12) << (12 * bits.field(22, 1));
        let sum = Source::Sum(register(base), amount * (1 - 2 * bits.field(30, 1)));
        (vec![Op::Set(register(first), sum)], if follows_page() { LOW_ADDRESS } else { 0 })
    } else if bits.is(0xffe0_ffe0, 0xaa00_03e0) && bits.register(16) != SP {
        (set(Source::Sum(register(bits.register(16)), 0)), 0)
    } else if bits.is(0xbf00_0000, 0x8b00_0000) {
        // add and sub with a register
        (set(Source::Moved(base)), 0)
    } else if bits.is(0x7f80_0000, 0x5280_0000) {
        (set(constant((bits.field(5, 16) as u64) << (16 * bits.field(21, 2)))), 0)
    } else if bits.is(0x3b00_0000, 0x3900_0000) {
        // Loads and stores of any width with a scaled offset
        displacement = if follows_page() { 0 } else { bits.field(10, 12) };
        let ops = match (bits.is(0xff80_0000, 0xf900_0000), bits.is(0x04c0_0000, 0x0040_0000)) {
            (true, _) => indexed(&[first], bits.field(10, 12) * 8, 0),
            (false, true) => set(UNKNOWN),
            (false, false) => Vec::new(),
        };
        (ops, LOW_ADDRESS)
    } else if bits.is(0xffa0_0000, 0xf800_0000) {
        (indexed(&[first], bits.signed(12, 9), bits.field(10, 2)), 0)
    } else if bits.is(0xfe00_0000, 0xa800_0000) {
        (indexed(&[first, bits.register(10)], bits.signed(15, 7) * 8, bits.field(23, 2)), 0)
    } else if bits.is(0x1f00_0000, 0x1000_0000) {
        // adr
        (set(UNKNOWN), 0x60ff_ffe0)
    } else if bits.is(0x1c00_0000, 0x1000_0000)
        || bits.is(0x0e00_0000, 0x0a00_0000)
        || bits.is(0x0e40_0000, 0x0840_0000)
    {
        // Other arithmetic and loads on general registers
        (set(UNKNOWN), 0)
    } else {
        (Vec::new(), 0)
    };
    Some(Instruction { length: 4, ops, shape: (bits.0 & !varying).into(), displacement })
}

/// The results of every `adrp` and the `add` that completes it. g++ reaches a file's private data by
/// adding to one such address, and those sums count when they are indexed.
pub fn taken_addresses(start: u64, code: &[u8]) -> impl Iterator<Item = u64> {
    // Each register's value, and whether it is only a page.
    let mut known = [None::<(u64, bool)>; 32];
    code.as_chunks().0.iter().zip((start..).step_by(4)).filter_map(move |(&bytes, address)| {
        let bits = Bits(u32::from_le_bytes(bytes));
        let base = known[bits.register(5)];
        let sum = base.filter(|_| bits.is(0xffc0_0000, 0x9100_0000));
        let sum = sum.map(|(value, _)| value.wrapping_add(bits.field(10, 12) as u64));
        known[bits.register(0)] =
            bits.page(address).map(|it| (it, true)).or(sum.map(|it| (it, false)));
        // A call keeps some registers. After a jump or a return they may hold anything.
        if bits.is(0xfc00_0000, 0x9400_0000) || bits.is(0xffff_0000, 0xd63f_0000) {
            known[..19].fill(None);
        } else if bits.is(0xfc00_0000, 0x1400_0000) || bits.is(0xfe00_0000, 0xd600_0000) {
            known.fill(None);
        }
        match base? {
            (_, true) => sum,
            (array, false) => bits.is(0xffe0_1c00, 0xf860_1800).then_some(array),
        }
    })
}
