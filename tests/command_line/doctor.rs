//! `doctor`.

use lab::Desktop;

use crate::{deskhand, write_home};

fn verdict<'a>(report: &'a str, subject: &str) -> &'a str {
    let line = report.lines().find(|line| line.split_whitespace().nth(1) == Some(subject));
    line.and_then(|line| line.split(' ').next())
        .unwrap_or_else(|| panic!("no {subject} in {report}"))
}

lab::on_both! {
    fn a_working_desktop_passes(desktop: &Desktop) {
        let (program, title) = desktop.pick(("galculator", "galculator"), ("notepad", "Notepad"));
        let _app = desktop.launch(&mut desktop.command(program), title);
        let report = lab::wait_for("the app is read", || {
            let output = deskhand(desktop, &["doctor"]);
            if output.code == Some(0) { Ok(output.stdout) } else { Err(output) }
        });
        for subject in ["settings", "desktop", "tree", "input", "takeover", "capture"] {
            assert_eq!(verdict(&report, subject), "ok", "{report}");
        }
    }
}

#[test]
fn broken_settings_fail_with_the_mend() {
    let desktop = Desktop::windowless();
    write_home(&desktop, ".deskhand/config.toml", "[server]\nprot = 1");
    let output = deskhand(&desktop, &["doctor"]);
    assert_eq!((output.code, verdict(&output.stdout, "settings")), (Some(1), "FAIL"));
    assert!(output.stdout.contains("server.port"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_desktop_fails_with_the_mend() {
    let output = deskhand(&Desktop::none(), &["doctor"]);
    assert_eq!((output.code, verdict(&output.stdout, "desktop")), (Some(1), "FAIL"));
    assert!(output.stdout.contains("--headless"), "{}", output.stdout);
}
