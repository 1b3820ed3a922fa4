//! The lab's own promises, on which all other tests rest.

use deskhand_lab::{Desktop, on_both, run, wait_eq, wait_until};

on_both! {
    fn a_launched_app_shows_and_goes_when_killed(desktop: &Desktop) {
        let note = desktop.write("note.txt", "text");
        let mut editor = desktop.command(desktop.pick("mousepad", "notepad"));
        let mut editor = desktop.launch(editor.arg(desktop.spell(note)), "note");
        #[cfg(target_os = "linux")]
        assert_eq!(editor.window().pid, Some(editor.pid()));
        let [left, top, ..] = editor.window().area.map(|side| side as u32);
        wait_until("it is drawn", || desktop.screenshot().pixel(left + 150, top + 150) != [0; 3]);

        editor.kill();
        wait_until("it is gone", || desktop.list_windows().iter().all(|w| !w.title.contains("note")));
    }

    fn a_fixture_has_its_toolkit_and_speaks_utf8(desktop: &Desktop) {
        let toolkit = desktop.pick("gi", "PyQt6.QtWidgets");
        let source = format!("import {toolkit}\nprint(open('in.txt').read())\nraise SystemExit(3)");
        desktop.write("in.txt", "é 控 😀");
        let output = run(&mut desktop.python(desktop.write("fixture.py", source)));
        assert_eq!((output.code, output.stdout.trim()), (Some(3), "é 控 😀"), "{output:?}");
    }

    fn a_frozen_app_answers_once_thawed(desktop: &Desktop) {
        let echo = desktop.write("echo.py", "print('ready')\nprint('got', input())\ninput()");
        let mut app = deskhand_lab::App::spawn(&mut desktop.python(echo));
        app.wait_for_output("ready");
        desktop.freeze(&app);
        #[cfg(target_os = "linux")]
        wait_until("it stops", || {
            std::fs::read_to_string(format!("/proc/{}/stat", app.pid())).unwrap().contains(") T ")
        });
        app.send("this");
        desktop.thaw(&app);
        assert_eq!(app.wait_for_output("got"), "got this");
    }

    #[cfg(target_os = "linux")]
    fn a_person_moves_the_pointer_and_holds_keys(desktop: &Desktop) {
        let editor = desktop.launch(&mut desktop.command(desktop.pick("mousepad", "notepad")), "pad");
        wait_until("it has the focus", || desktop.wait_for_window("pad").active);
        let [left, top, ..] = editor.window().area;
        let person = desktop.person();
        person.move_to([left + 100, top + 100]);
        person.move_by(30, -5);
        assert_eq!(person.pointer(), [left + 130, top + 95]);

        let held = ["left button", "shift"];
        held.iter().for_each(|name| person.press(name));
        wait_eq(|| desktop.held(), held);
        held.iter().for_each(|name| person.release(name));
        wait_until("nothing is held", || desktop.held().is_empty());
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn keys_that_a_windows_program_injects_count_as_held() {
    let desktop = Desktop::windows();
    let inject = |flags| {
        let source =
            format!("import ctypes\nctypes.windll.user32.keybd_event(0xA2, 0, {flags}, 0)");
        run(&mut desktop.python(desktop.write("inject.py", source))).success()
    };
    inject(0);
    wait_eq(|| desktop.held(), ["ctrl"]);
    inject(2);
    wait_until("nothing is held", || desktop.held().is_empty());
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn powershell_is_on_the_windows_path() {
    let desktop = Desktop::windows();
    let source = r#"
import subprocess
command = ["pwsh", "-NoProfile", "-Command", "37 * 24"]
print(subprocess.check_output(command, text=True, creationflags=subprocess.CREATE_NO_WINDOW))
"#;
    let output = run(&mut desktop.python(desktop.write("ask.py", source)));
    assert_eq!(output.success().trim(), "888");
}

#[cfg(target_os = "linux")]
#[test]
fn dropping_a_desktop_ends_its_programs_and_removes_its_files() {
    for (start, program) in
        [(Desktop::linux as fn() -> _, "mousepad"), (Desktop::windows, "notepad")]
    {
        let desktop = start();
        let mut app = desktop.launch(&mut desktop.command(program), "pad");
        desktop.freeze(&app);
        let home = desktop.home();
        assert!(home.exists());

        drop(desktop);
        wait_until("the app ends", || app.exit_status().is_some());
        assert!(!home.exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn both_browsers_open_a_page() {
    let page =
        "<title>Greeting</title><script>fetch('/seen', {method: 'POST', body: 'é'})</script>";
    for browser in [Desktop::chromium, Desktop::firefox] {
        let (desktop, site) = (Desktop::linux(), deskhand_lab::Site::pages(&[("/", page)]));
        let _browser = desktop.launch(&mut browser(&desktop, &site.url("/")), "Greeting");
        assert_eq!(site.wait_for_request("/seen").body, "é");
    }
}
