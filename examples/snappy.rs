//! Rust subclasses of `snappy::Source` and `snappy::Sink` compress and restore a file.
//!
//! No C++ is written or compiled for this. It needs Debian's `libsnappy-dev`.
//!
//! Usage: `cargo run --example snappy [FILE]`. Without a file it reads its own executable.

use std::{
    cell::{Cell, RefCell},
    env,
    ffi::c_void,
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::ExitCode,
    slice,
};
use vtable_rt::prelude::*;

// The declarations of <snappy-sinksource.h> and <snappy.h>. A method with neither a body nor `pure`
// is the library's.

#[class(unsafe(extern), name = "snappy::Source")]
struct Source {}

#[methods]
impl Source {
    #[virt]
    fn drop(&self);
    #[virt(pure, const, name = "Available")]
    fn available(&self) -> usize;
    #[virt(pure, name = "Peek")]
    fn peek(&self, length: &mut usize) -> *const u8;
    #[virt(pure, name = "Skip")]
    fn skip(&self, length: usize);
}

#[class(unsafe(extern), name = "snappy::Sink")]
pub(crate) struct Sink {}

type Deleter = unsafe extern "C" fn(argument: *mut c_void, bytes: *const u8, length: usize);

#[methods]
impl Sink {
    #[virt]
    fn drop(&self);
    #[virt(pure, name = "Append")]
    unsafe fn append(&self, bytes: *const u8, length: usize);
    #[virt(name = "GetAppendBuffer")]
    unsafe fn get_append_buffer(&self, length: usize, scratch: *mut u8) -> *mut u8;
    #[virt(name = "AppendAndTakeOwnership")]
    unsafe fn append_and_take_ownership(
        &self,
        bytes: *mut u8,
        length: usize,
        deleter: Deleter,
        argument: *mut c_void,
    );
    #[virt(name = "GetAppendBufferVariable")]
    unsafe fn get_append_buffer_variable(
        &self,
        min_size: usize,
        desired_size: usize,
        scratch: *mut u8,
        scratch_size: usize,
        allocated_size: &mut usize,
    ) -> *mut u8;
}

#[link(name = "snappy")]
unsafe extern "C-unwind" {
    #[link_name = "_ZN6snappy8CompressEPNS_6SourceEPNS_4SinkE"]
    fn Compress(source: &Source, sink: &Sink) -> usize;
    #[link_name = "_ZN6snappy10UncompressEPNS_6SourceEPNS_4SinkE"]
    fn Uncompress(source: &Source, sink: &Sink) -> bool;
}

// The subclasses.

/// Reads from bytes that it borrows.
#[class]
struct SliceSource<'a> {
    #[base]
    source: Source,
    rest: Cell<&'a [u8]>,
}

#[methods]
impl<'a> SliceSource<'a> {
    fn new(bytes: &'a [u8]) -> impl Ctor<Self> {
        ctor!(Self { source: ctor!(Source {}), rest: Cell::new(bytes) })
    }

    #[overrides]
    fn available(&self) -> usize {
        self.rest.get().len()
    }

    #[overrides]
    fn peek(&self, length: &mut usize) -> *const u8 {
        *length = self.available();
        self.rest.get().as_ptr()
    }

    #[overrides]
    fn skip(&self, length: usize) {
        self.rest.update(|rest| &rest[length..]);
    }
}

/// Collects bytes. It overrides one method, and inherits the other three from the library.
#[class]
pub(crate) struct VecSink {
    #[base]
    sink: Sink,
    bytes: RefCell<Vec<u8>>,
}

#[methods]
impl VecSink {
    pub(crate) fn new() -> impl Ctor<Self> {
        ctor!(Self { sink: ctor!(Sink {}), bytes: RefCell::default() })
    }

    #[overrides]
    unsafe fn append(&self, bytes: *const u8, length: usize) {
        if length > 0 {
            // SAFETY: the caller passes `length` readable bytes.
            self.bytes.borrow_mut().extend(unsafe { slice::from_raw_parts(bytes, length) });
        }
    }
}

pub(crate) fn compress(bytes: &[u8]) -> Vec<u8> {
    stack!(let source = SliceSource::new(bytes));
    stack!(let sink = VecSink::new());
    // SAFETY: the source yields as many bytes as it says it has.
    unsafe { Compress(source, sink) };
    sink.bytes.take()
}

/// `None` if the bytes are not a Snappy stream.
pub(crate) fn uncompress(bytes: &[u8]) -> Option<Vec<u8>> {
    stack!(let source = SliceSource::new(bytes));
    stack!(let sink = VecSink::new());
    // SAFETY: the source yields as many bytes as it says it has.
    unsafe { Uncompress(source, sink) }.then(|| sink.bytes.take())
}

/// A Snappy stream holds less than 4 GiB, so a file goes through in pieces of this size.
pub(crate) const PIECE_SIZE: usize = 8 << 20;

/// Compresses and restores a file. Returns its size before and after compression.
fn round_trip(path: &Path) -> io::Result<(u64, u64)> {
    let mut file = BufReader::with_capacity(PIECE_SIZE, File::open(path)?);
    let (mut size, mut compressed_size) = (0, 0);
    while let piece @ [_, ..] = file.fill_buf()? {
        let compressed = compress(piece);
        if uncompress(&compressed).as_deref() != Some(piece) {
            return Err(io::Error::other("the restored bytes differ from the original"));
        }
        let length = piece.len();
        file.consume(length);
        size += length as u64;
        compressed_size += compressed.len() as u64;
    }
    Ok((size, compressed_size))
}

/// The report for a command line, or what went wrong.
pub(crate) fn run(arguments: &[PathBuf]) -> Result<String, String> {
    let path = match arguments {
        [] => &env::current_exe().map_err(|error| format!("name a file: {error}"))?,
        [path] => path,
        _ => return Err("expected one file at most".into()),
    };
    let name = path.display();
    let (size, compressed_size) = round_trip(path).map_err(|error| format!("{name}: {error}"))?;
    Ok(format!("{name}: {size} bytes compressed to {compressed_size} and restored"))
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    match run(&arguments) {
        Ok(report) => {
            println!("{}\n\n{report}", dump(&Owned::new(VecSink::new())));
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("snappy: {message}");
            ExitCode::FAILURE
        }
    }
}
