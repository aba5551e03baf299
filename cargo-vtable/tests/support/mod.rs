//! What the tests of the subcommands share.

use std::process::Command;

/// The message of a run of the tool that must fail cleanly: no panic, and no partial result.
#[track_caller]
pub fn refusal(tool: &mut Command) -> String {
    let output = tool.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{tool:?}: {message}");
    assert!(output.stdout.is_empty() && message.contains("error: "), "{message}");
    message
}
