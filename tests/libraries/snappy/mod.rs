//! The `snappy` example on real files, against the library's own one-shot functions.

#[expect(dead_code, reason = "the tests enter below `main`")]
#[path = "../../../examples/snappy.rs"]
mod example;

use example::{PIECE_SIZE, VecSink, compress, run, uncompress};
use std::{
    env,
    ffi::c_int,
    fs,
    path::{Path, PathBuf},
    ptr,
};
use vtable_rt::prelude::*;

#[link(name = "snappy")]
unsafe extern "C" {
    safe fn snappy_max_compressed_length(length: usize) -> usize;
    fn snappy_compress(input: *const u8, length: usize, output: *mut u8, room: &mut usize)
    -> c_int;
}

fn one_shot(bytes: &[u8]) -> Vec<u8> {
    let mut length = snappy_max_compressed_length(bytes.len());
    let mut output = vec![0; length];
    // SAFETY: both buffers have the lengths passed with them.
    let status =
        unsafe { snappy_compress(bytes.as_ptr(), bytes.len(), output.as_mut_ptr(), &mut length) };
    assert_eq!(status, 0);
    output.truncate(length);
    output
}

fn check_bytes(bytes: &[u8]) {
    let expected = one_shot(bytes);
    // Not `assert_eq!`, which would print megabytes.
    assert!(compress(bytes) == expected, "{} bytes compress differently", bytes.len());
    assert!(
        uncompress(&expected).as_deref() == Some(bytes),
        "{} bytes are not restored",
        bytes.len()
    );
}

fn check_file(path: &Path) -> String {
    let bytes = fs::read(path).unwrap();
    check_bytes(&bytes);
    let (name, size) = (path.display(), bytes.len());
    let compressed: usize = bytes.chunks(PIECE_SIZE).map(|piece| one_shot(piece).len()).sum();
    let report = run(&[path.into()]).unwrap();
    assert_eq!(report, format!("{name}: {size} bytes compressed to {compressed} and restored"));
    report
}

fn repository_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

#[test]
fn text_files() {
    for name in ["LICENSE-APACHE", "Cargo.lock", "examples/snappy.rs"] {
        check_file(&repository_file(name));
    }
}

#[test]
fn the_default_file_is_the_executable() {
    assert_eq!(run(&[]), Ok(check_file(&env::current_exe().unwrap())));
}

#[test]
fn empty_files_and_files_of_several_pieces() {
    let text = fs::read(repository_file("LICENSE-APACHE")).unwrap();
    let text = text.repeat(3 * PIECE_SIZE / text.len());
    let file = tempfile::NamedTempFile::new().unwrap();
    for size in [0, 1, PIECE_SIZE, 2 * PIECE_SIZE + 1] {
        fs::write(&file, &text[..size]).unwrap();
        check_file(file.path());
    }
}

#[test]
fn incompressible_bytes_around_the_library_s_block_size() {
    let mut bytes = vec![0; 200_000];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    for size in [65_535, 65_536, 65_537, bytes.len()] {
        check_bytes(&bytes[..size]);
    }
}

#[test]
fn a_truncated_stream_is_refused() {
    let compressed = one_shot(&fs::read(repository_file("LICENSE-APACHE")).unwrap());
    for size in [0, 1, compressed.len() / 2, compressed.len() - 1] {
        assert_eq!(uncompress(&compressed[..size]), None, "cut to {size} bytes");
    }
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing");
    for (path, cause) in
        [(&*missing, "No such file or directory"), (folder.path(), "Is a directory")]
    {
        let message = run(&[path.into()]).unwrap_err();
        assert!(message.starts_with(&format!("{}: {cause}", path.display())), "{message}");
    }
    assert_eq!(run(&["a".into(), "b".into()]), Err("expected one file at most".into()));
}

#[test]
fn the_sink_inherits_the_library_s_methods() {
    stack!(let sink = VecSink::new());
    let slots = &vtables(sink)[0].slots;
    let classes: Vec<_> = slots.iter().map(|slot| slot.class).collect();
    assert_eq!(classes[2..], ["VecSink", "snappy::Sink", "snappy::Sink", "snappy::Sink"]);

    // The header says that `Sink::GetAppendBuffer` returns the scratch buffer.
    type GetAppendBuffer = unsafe extern "C-unwind" fn(*const (), usize, *mut u8) -> *mut u8;
    let mut scratch = 0;
    // SAFETY: that is the method's signature.
    let get_append_buffer: GetAppendBuffer = unsafe { slots[3].function() };
    // SAFETY: the sink is alive, and the scratch buffer has the one byte asked for.
    let buffer = unsafe { get_append_buffer(slots[3].this, 1, &mut scratch) };
    assert!(ptr::eq(buffer, &scratch));
}
