//! Compares the symbols of random template instances and member functions with clang's.
//!
//! `CLANG` names the compiler, `ABI_SEED` the seed, and `ABI_CLASSES` the classes per target.

mod generate;

use generate::Case;
use std::{collections::HashSet, env, fs, process::Command};
use vtable_abi::{
    Abi, Arch, Os, Target,
    names::{Member, MemberName, Name, Type},
};

fn setting(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().expect(variable))
}

/// The symbols and strings in clang's output.
fn words_from_clang(source: &str, triple: &str) -> HashSet<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("names.cpp");
    fs::write(&file, source).unwrap();
    let compiler = env::var("CLANG").unwrap_or_else(|_| "clang++-19".into());
    let output = Command::new(&compiler)
        .args([&format!("--target={triple}"), "-std=c++20", "-w", "-S", "-emit-llvm", "-o-"])
        .arg(file)
        .output()
        .unwrap_or_else(|error| panic!("cannot run {compiler}; install it or set CLANG: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let code = String::from_utf8(output.stdout).unwrap();
    let words = code.split(['"', ' ', '(', '\\']);
    words.map(|word| word.trim_start_matches('@').to_owned()).collect()
}

fn check(triple: &str, target: Target) {
    let seed = setting("ABI_SEED", 0);
    let cases = generate::cases(seed, setting("ABI_CLASSES", 300));
    let source: String = cases.iter().map(|case| &*case.source).collect();
    let clang = words_from_clang(&(generate::PRELUDE.to_owned() + &source), triple);
    for Case { class, name, signature, member, source } in &cases {
        let class = Name::parse(class).unwrap();
        let Ok(Type::Function(signature)) = Type::parse(signature) else { panic!("{signature}") };
        let name = name.as_ref().map_or(member.name, |name| MemberName::parse(name).unwrap());
        let symbol = class.member_symbol(Member { name, signature: &signature, ..*member }, target);
        for ours in [class.type_name(target), symbol] {
            assert!(clang.contains(&ours), "{triple}, ABI_SEED={seed}: no {ours} from\n{source}");
        }
    }
}

#[test]
fn symbols_match_clang() {
    for (triple, abi, arch, os) in [
        ("x86_64-linux-gnu", Abi::Itanium, Arch::X86_64, Os::Linux),
        ("i686-linux-gnu", Abi::Itanium, Arch::X86, Os::Linux),
        ("x86_64-w64-windows-gnu", Abi::Itanium, Arch::X86_64, Os::Windows),
        ("arm64-apple-macos", Abi::Itanium, Arch::Aarch64, Os::Apple),
        ("x86_64-pc-windows-msvc", Abi::Microsoft, Arch::X86_64, Os::Windows),
        ("i686-pc-windows-msvc", Abi::Microsoft, Arch::X86, Os::Windows),
    ] {
        check(triple, Target { abi, arch, os });
    }
}

#[test]
fn printed_types_read_back_and_mean_the_same_in_cpp() {
    let mut source = generate::PRELUDE.to_owned();
    for Case { signature, .. } in generate::cases(setting("ABI_SEED", 0), 300) {
        let ty = Type::parse(&signature).unwrap();
        assert_eq!(Type::parse(&ty.to_string()), Ok(ty.clone()));
        source += &format!("static_assert(__is_same({}, {ty:#}));\n", generate::cpp(&signature));
    }
    words_from_clang(&source, "x86_64-linux-gnu");
}

#[test]
fn damaged_names_are_refused_or_mangled_to_plain_text() {
    let target = Target { abi: Abi::Microsoft, arch: Arch::X86_64, os: Os::Windows };
    let mut random = fastrand::Rng::with_seed(setting("ABI_SEED", 0));
    for Case { class, .. } in generate::cases(1, 3000) {
        let mut letters: Vec<char> = class.chars().collect();
        let damaged = random.usize(..letters.len());
        letters[damaged] =
            random.choice("<>,:*&()[]\"\\{\n.-é0 ".chars().collect::<Vec<_>>()).unwrap();
        if let Ok(name) = Name::parse(&String::from_iter(letters)) {
            let is_plain = |letter: char| letter.is_alphanumeric() || "_.?@$".contains(letter);
            assert!(name.type_name(target).chars().all(is_plain), "{name}");
        }
    }
    assert_eq!(Name::parse("a<int"), Err("expected `,` or `>` at the end".into()));
    assert!(Name::parse(&"a<".repeat(1000)).unwrap_err().contains("64 levels"));
    assert!(Name::parse(&"a".repeat(5000)).unwrap_err().contains("4000 bytes"));
}
