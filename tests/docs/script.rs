//! Finds the commands of a shell script without running them.

use lab::Desktop;

/// Bash does the quoting, the loops and `~`. It finds no program, and so reports each command here.
const PRELUDE: &str = r#"
set -e
exec 3>&1 >/dev/null
PATH=/nonexistent
cd() { :; }
command_not_found_handle() { printf '%s\n' "$(printf '%s\37' "${@//$'\n'/ }")" >&3; }
"#;

/// The words of each command that `script` would start.
#[track_caller]
pub fn commands(script: &str) -> Vec<Vec<String>> {
    let place = Desktop::none();
    let mut bash = place.command("bash");
    bash.env("HOME", "~").arg("-c").arg(format!("{PRELUDE}{script}\nwait"));
    let lines = lab::run(&mut bash).success();
    lines.lines().map(|line| line.split_terminator('\x1f').map(Into::into).collect()).collect()
}

#[test]
fn quotes_loops_and_comments_are_the_shells() {
    let script = "for n in 1 2; do\n  rm 'a \"b\"' $n ~/c  # note\ndone";
    assert_eq!(commands(script), [["rm", "a \"b\"", "1", "~/c"], ["rm", "a \"b\"", "2", "~/c"]]);
}
