//! Two builds of the zoo: the later one inserts `spawn`, drops `crouch` and grows `Entity`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json as value};

use crate::builds::*;
use crate::{inspect, json, list, refusal, run};

fn changes(old: &Path, new: &Path, class: &str) -> Vec<Value> {
    let document = json(inspect(old).arg("--compare").arg(new).args(["--class", class]));
    list(&document["classes"]).iter().flat_map(|it| list(&it["changes"])).cloned().collect()
}

/// The old and new index of each slot that changed.
fn slots(changes: &[Value]) -> BTreeSet<(Option<u64>, Option<u64>)> {
    let of_slots = changes.iter().filter(|it| it["change"].as_str().unwrap().starts_with("slot"));
    of_slots.map(|it| (it["old"].as_u64(), it["new"].as_u64())).collect()
}

fn check(toolchain: Toolchain) {
    let (old, new) = (Build::zoo(toolchain, "-O2"), Build::zoo(toolchain, "-O2 -DNEXT"));
    let tick = if toolchain.is_msvc() { 1 } else { 2 };
    let entity =
        [(None, Some(tick)), (Some(tick), Some(tick + 1)), (Some(tick + 1), Some(tick + 2))];
    // Itanium gives `draw` a slot before `crouch`. `type` comes last, and so stays where it was.
    let player = match toolchain.is_msvc() {
        true => vec![(Some(3), None)],
        false => vec![(Some(4), Some(5)), (Some(5), None)],
    };
    for (old, new) in
        [(&old.binary, &new.binary), (&old.stripped, &new.stripped), (&old.binary, &new.stripped)]
    {
        assert_eq!(slots(&changes(old, new, "game::Entity")), entity.into());
        let found = changes(old, new, "game::Player");
        assert_eq!(slots(&found), entity.into_iter().chain(player.clone()).collect(), "{found:#?}");
        for change in ["size", "base_moved"] {
            let change = found.iter().find(|it| it["change"] == change).unwrap();
            assert_eq!(change["new"].as_u64(), change["old"].as_u64().map(|old| old + 16));
        }
        for unchanged in ["File", "Concrete", "Abstract", "Buffer"] {
            assert_eq!(changes(old, new, unchanged), [] as [Value; 0]);
        }
        assert_eq!(changes(old, new, "Array<char, 5>"), [value!({"change": "class_added"})]);
        assert_eq!(changes(new, old, "Array<char, 5>"), [value!({"change": "class_removed"})]);
    }
}

#[test]
fn elf_x86_64() {
    check(GCC);
}

#[test]
fn elf_x86() {
    check(GCC_X86);
}

#[test]
fn elf_arm64() {
    check(GCC_ARM64);
}

#[test]
fn pe_x86_64() {
    check(MSVC);
}

#[test]
fn pe_x86() {
    check(MSVC_X86);
}

#[test]
fn text_says_what_each_match_rests_on() {
    let (old, new) = (Build::zoo(GCC, "-O2"), Build::zoo(GCC, "-O2 -DNEXT"));
    let report =
        |old, new| run(inspect(old).arg("--compare").arg(new).args(["-c", "game::Entity"]));
    assert_eq!(
        report(&old.binary, &new.stripped),
        "class game::Entity
  size 16 -> 32
  slot 2 -> 3 (by code)  game::Entity::tick(float)
  slot 3 -> 4 (by similar code)  game::Entity::health() const
  slot 2 added
"
    );
    assert!(report(&old.binary, &new.binary).contains("slot 2 -> 3  game::Entity::tick(float)\n"));
    assert_eq!(report(&old.binary, &old.stripped), "No class, base or slot has moved.\n");
    assert!(
        refusal(inspect(&old.binary).arg("--compare").arg(&new.binary).arg("-fsvg"))
            .contains("text or JSON")
    );
}
