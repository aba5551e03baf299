//! A file as the loader would map it: bytes by address, pointers and symbols.

mod elf;
mod pe;

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use memmap2::Mmap;
use object::{Architecture, File, FileKind, Object, ObjectKind, ObjectSegment, ObjectSymbol};

const LONGEST_NAME: usize = 1 << 16;
/// How many steps reading may take for each byte of the file.
const STEPS_PER_BYTE: usize = 32;
/// After this many steps, the pages that were read are given back.
const STEPS_PER_RELEASE: usize = 1 << 19;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arch {
    X86,
    X86_64,
    Arm64,
}

/// A pointer-sized value after relocation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word<'a> {
    Number(i64),
    /// An address in this file, with the symbol that the relocation names.
    Local(u64, Option<&'a str>),
    /// A symbol of another library, and an addend.
    Import(&'a str, i64),
}

pub struct Symbol<'a> {
    pub address: u64,
    /// 0 if unknown.
    pub size: u64,
    pub name: &'a str,
}

pub struct Image<'a> {
    pub arch: Arch,
    pub is_pe: bool,
    pub base: u64,
    /// The size of a pointer.
    pub word: u64,
    /// Every pointer in the data, by its own address.
    pub pointers: Vec<(u64, Word<'a>)>,
    /// Whether they all come from relocations, and none was guessed by its value.
    pub has_exact_pointers: bool,
    /// The executable ranges, in order.
    pub code: Vec<Range<u64>>,
    /// Ranges that hold pointers to RTTI but never a table.
    pub without_tables: Vec<Range<u64>>,
    /// The addresses that relocations put into code.
    pub relocated_operands: Vec<u64>,
    /// What `ebx` holds in position-independent x86 code.
    pub global_offset_table: u64,
    /// The words through which code calls other libraries.
    pub import_slots: HashMap<u64, &'a str>,
    segments: Vec<(u64, &'a [u8])>,
    symbols: Vec<Symbol<'a>>,
    steps_left: Cell<usize>,
    map: &'a Mmap,
}

impl<'a> Image<'a> {
    pub fn parse(map: &'a Mmap) -> Result<Self> {
        let data: &[u8] = map;
        ensure!(!data.is_empty(), "the file is empty");
        ensure!(!data.starts_with(b"!<arch>"), "it is a static library; link it first");
        ensure!(data.starts_with(b"\x7fELF") || data.starts_with(b"MZ"), "not an ELF or PE file");
        let kind = FileKind::parse(data).context("damaged file")?;
        let file = File::parse(data).context("damaged file")?;
        ensure!(
            matches!(file.kind(), ObjectKind::Executable | ObjectKind::Dynamic),
            "not an executable or a shared library; link it first"
        );
        let (arch, word) = match (file.architecture(), file.is_64(), file.is_little_endian()) {
            (Architecture::I386, false, true) => (Arch::X86, 4),
            (Architecture::X86_64, true, true) => (Arch::X86_64, 8),
            (Architecture::Aarch64, true, true) => (Arch::Arm64, 8),
            (other, ..) => {
                bail!(
                    "its processor is {other:?}; only little-endian x86, x86-64 and ARM64 are read"
                )
            }
        };
        let mut image = Self {
            arch,
            is_pe: matches!(kind, FileKind::Pe32 | FileKind::Pe64),
            base: file.relative_address_base(),
            word,
            pointers: Vec::new(),
            has_exact_pointers: true,
            code: Vec::new(),
            without_tables: Vec::new(),
            relocated_operands: Vec::new(),
            global_offset_table: 0,
            import_slots: HashMap::new(),
            segments: Vec::new(),
            symbols: Vec::new(),
            map,
            steps_left: Cell::new(data.len().saturating_mul(STEPS_PER_BYTE).max(1 << 21)),
        };
        image.load(&file).context("damaged file")?;
        Ok(image)
    }

    fn load(&mut self, file: &File<'a>) -> Result<()> {
        for segment in file.segments() {
            let data = segment.data().context("it is cut short")?;
            // Leaves room to add offsets to any address that can be read.
            ensure!(segment.address() < 1 << 62, "a segment has an impossible address");
            self.spend(data.len())?;
            self.segments.push((segment.address(), data));
        }
        self.segments.retain(|(_, data)| !data.is_empty());
        self.segments.sort_by_key(|&(address, _)| address);
        for symbol in file.symbols().chain(file.dynamic_symbols()) {
            if let Ok(name) = symbol.name()
                && symbol.section_index().is_some()
            {
                self.add_symbol(symbol.address(), symbol.size(), name)?;
            }
        }
        match file {
            File::Elf32(file) => elf::load(self, file)?,
            File::Elf64(file) => elf::load(self, file)?,
            File::Pe32(file) => pe::load(self, file)?,
            File::Pe64(file) => pe::load(self, file)?,
            _ => bail!("not an ELF or PE file"),
        }
        self.code.sort_by_key(|range| range.start);
        self.symbols.sort_by_key(|symbol| (symbol.address, symbol.name));
        self.symbols.dedup_by_key(|symbol| (symbol.address, symbol.name));
        // The sort is stable, so a relocation wins over what the scan saw in its place.
        self.pointers.sort_by_key(|&(at, _)| at);
        self.pointers.dedup_by_key(|&mut (at, _)| at);
        Ok(())
    }

    fn add_symbol(&mut self, address: u64, size: u64, name: &'a str) -> Result<()> {
        self.spend(name.len())?;
        // Sections and ARM's markers name no function.
        if !name.is_empty() && !name.starts_with(['.', '$']) {
            let decorated = self.is_pe && self.arch == Arch::X86 && name.starts_with("__");
            self.symbols.push(Symbol { address, size, name: &name[usize::from(decorated)..] });
        }
        Ok(())
    }

    /// Adds the words of `range` that `resolve` takes for pointers.
    fn scan(
        &mut self,
        range: Range<u64>,
        resolve: impl Fn(&Self, u64) -> Option<Word<'a>>,
    ) -> Result<()> {
        self.has_exact_pointers = false;
        let Some(data) = self.bytes(range.start) else { return Ok(()) };
        let end = range.end.min(range.start + data.len() as u64);
        self.spend(end.saturating_sub(range.start) as usize * 8)?;
        for at in (range.start.next_multiple_of(self.word)..end).step_by(self.word as usize) {
            if let Some(word) = self.unsigned(at).and_then(|value| resolve(self, value)) {
                self.pointers.push((at, word));
            }
        }
        Ok(())
    }

    /// Counts work, so that no file takes time or memory out of proportion to its size.
    pub fn spend(&self, steps: usize) -> Result<()> {
        let before = self.steps_left.get();
        let left = before
            .checked_sub(steps)
            .context("it describes far more than a file of its size can hold")?;
        self.steps_left.set(left);
        if left / STEPS_PER_RELEASE != before / STEPS_PER_RELEASE {
            self.release_pages();
        }
        Ok(())
    }

    /// Keeps what has been read from counting as this process's memory. It stays in the page cache.
    pub fn release_pages(&self) {
        // SAFETY: the map is a read-only view of a file, so every page comes back as it was.
        // A refusal costs nothing but memory.
        #[cfg(unix)]
        let _ = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }

    /// The bytes from `address` to the end of its segment.
    pub fn bytes(&self, address: u64) -> Option<&'a [u8]> {
        let after = self.segments.partition_point(|&(start, _)| start <= address);
        let (start, data) = self.segments[after.checked_sub(1)?];
        data.get(usize::try_from(address - start).ok()?..).filter(|rest| !rest.is_empty())
    }

    pub fn int(&self, address: u64) -> Option<i32> {
        Some(i32::from_le_bytes(*self.bytes(address)?.first_chunk()?))
    }

    /// A pointer-sized integer as the file has it.
    pub fn number(&self, address: u64) -> Option<i64> {
        match self.word {
            4 => self.int(address).map(i64::from),
            _ => Some(i64::from_le_bytes(*self.bytes(address)?.first_chunk()?)),
        }
    }

    fn unsigned(&self, address: u64) -> Option<u64> {
        Some(self.number(address)? as u64 & (u64::MAX >> (64 - 8 * self.word)))
    }

    pub fn read(&self, address: u64) -> Option<Word<'a>> {
        let number = self.number(address)?;
        let found = self.pointers.binary_search_by_key(&address, |&(at, _)| at);
        Some(found.map_or(Word::Number(number), |index| self.pointers[index].1))
    }

    /// Where the pointer at `address` leads, if that is in this file.
    pub fn pointer(&self, address: u64) -> Option<u64> {
        match self.read(address)? {
            Word::Local(target, _) => Some(target),
            _ => None,
        }
    }

    pub fn text(&self, address: u64) -> Option<&'a str> {
        let bytes = self.bytes(address)?;
        let length = memchr::memchr(0, &bytes[..bytes.len().min(LONGEST_NAME)])?;
        str::from_utf8(&bytes[..length]).ok()
    }

    /// The address `count` words after `address`.
    pub fn step(&self, address: u64, count: i64) -> u64 {
        address.wrapping_add_signed(count * self.word as i64)
    }

    /// An address as the output gives it.
    pub fn relative(&self, address: u64) -> u64 {
        address.wrapping_sub(self.base)
    }

    pub fn is_code(&self, address: u64) -> bool {
        let after = self.code.partition_point(|range| range.start <= address);
        after > 0 && self.code[after - 1].contains(&address)
    }

    pub fn symbols_at(&self, address: u64) -> &[Symbol<'a>] {
        let rest = &self.symbols[self.symbols.partition_point(|it| it.address < address)..];
        &rest[..rest.partition_point(|it| it.address == address)]
    }

    /// The last symbol that starts before `address`.
    pub fn symbol_before(&self, address: u64) -> Option<&Symbol<'a>> {
        self.symbols[..self.symbols.partition_point(|it| it.address < address)].last()
    }
}

fn range(start: u64, size: u64) -> Range<u64> {
    start..start.saturating_add(size)
}
