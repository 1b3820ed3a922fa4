//! `--report` and `--junit`, read by a real browser.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lab::{Desktop, Image, Page, Value, json, run};

use crate::apps::fixture;
use crate::{STEPS, append, assert_fails, deskhand, read, replay, step, write_steps};

const REPORTS: [&str; 4] = ["--report", "out.html", "--junit", "out.xml"];

fn run_reported(desktop: &Desktop, flags: &[&str], secret: &str) -> lab::Output {
    run(deskhand(desktop, &["run", STEPS])
        .args(REPORTS)
        .args(flags)
        .env("DESKHAND_VAR_KEY", secret))
}

fn pictures(report: &str) -> Vec<Image> {
    let encoded = report.split("base64,").skip(1).map(|rest| rest.split('"').next().unwrap());
    encoded.map(|text| Image::from_png(&BASE64_STANDARD.decode(text).unwrap())).collect()
}

fn pixels_of(image: &Image, colour: [u8; 3]) -> Vec<[u32; 2]> {
    let all = (0..image.height).flat_map(|y| (0..image.width).map(move |x| [x, y]));
    all.filter(|&[x, y]| image.pixel(x, y) == colour).collect()
}

#[test]
fn a_browser_shows_each_step_and_what_a_failure_missed_with_an_apps_markup_as_text() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>]]>&amp;\u{1b}";
    let desktop = Desktop::linux();
    let order = fixture(&desktop, "order", &[MARKUP], "Order");
    let steps = [
        step(
            "Type",
            json!({"window": "Order", "target": "edit \"City\"", "text": "</pre><script>"}),
        ),
        step("Click", json!({"target": "Gift"})),
        step("Shell", json!({"command": "printf '\\033[1m<b>'"})),
        step("Click", json!({"target": "cell \"Aples <i>\"", "timeout": 0})),
        step("Click", json!({"target": "Discard"})),
    ];
    write_steps(&desktop, json!({}), &steps);
    assert_fails(&run_reported(&desktop, &[], ""), 1, &["NOT_FOUND", "line 5"]);

    let report = read(&desktop, "out.html");
    let marks = pictures(&report).into_iter().map(|picture| pixels_of(&picture, [230, 0, 0]));
    let [city, gift, failure] = &Vec::from_iter(marks)[..] else { panic!("not three pictures") };
    assert!(city.last().unwrap()[1] < gift[0][1] && failure.is_empty(), "the marks are misplaced");
    drop(order);

    let mut page = Page::start(&desktop, Desktop::chromium);
    page.open("<iframe id=frame width=1100 height=2000></iframe>");
    page.eval(&format!(
        "new Promise(done => {{ frame.onload = done; frame.srcdoc = {} }})",
        json!(report)
    ));
    let each = |selector: &str, what: &str| {
        page.eval(&format!("Promise.all([...frame.contentDocument.querySelectorAll({selector:?})].map(it => {what}))"))
    };
    assert_eq!(
        each(".verdict", "it.innerText"),
        json!(["failed", "confirmed", "confirmed", "done", "NOT_FOUND"])
    );
    assert_eq!(each("h2 small", r"/\d (ms|s)$/.test(it.innerText)"), json!(vec![true; 4]));
    assert_eq!(each("img", "it.decode().then(() => it.naturalWidth > 300)"), json!(vec![true; 3]));
    assert_eq!(each("script, b, i, link, [src]:not([src^=data])", "it.outerHTML"), json!([]));
    let text = each("body", "it.innerText")[0].take();
    for part in [
        "</pre><script>",
        "[toggle:on]",
        "␛[1m<b>",
        "Near misses\ncell \"Apples\"",
        "What was there",
        &MARKUP[..30],
    ] {
        assert!(text.as_str().unwrap().contains(part), "{part} in {text}");
    }

    let cases = page.eval(&format!(
        "[...new DOMParser().parseFromString({}, 'text/xml').querySelectorAll('testcase, parsererror')]
            .map(it => [it.getAttribute('name'), it.firstChild?.tagName].join())",
        json!(read(&desktop, "out.xml"))
    ));
    let expected = [
        "step 1: Type,",
        "step 2: Click,",
        "step 3: Shell,",
        "step 4: Click,failure",
        "step 5: Click,skipped",
    ];
    assert_eq!(cases, json!(expected));
}

#[test]
fn no_secret_is_in_anything_that_a_run_writes() {
    let desktop = Desktop::linux();
    let people = fixture(&desktop, "people", &[], "People");
    let fill = |field, text| step("Type", json!({"target": field, "text": text, "clear": true}));
    let steps = [
        step("Shell", json!({"command": "echo ${key} ${pin}"})),
        fill("Password", "${pin}"),
        fill("Password", "CANARY-literal"),
        step("Clipboard", json!({"mode": "set", "text": "CANARY-copied"})),
        fill("Note", "${key}"),
        step("Click", json!({"target": "Call Bo"})),
        step("Click", json!({"window": "${key}", "target": "${key}", "timeout": 0})),
    ];
    write_steps(&desktop, json!({}), &steps);
    desktop.write("rows.csv", "pin\nCANARY-column\n");
    let secret = format!("CANARY-\"<key>{}", "y".repeat(300));
    let output = run_reported(&desktop, &["--data", "rows.csv", "--audit-log", "audit"], &secret);
    assert_fails(&output, 1, &["step 7", "[withheld]"]);
    people.wait_for_output(&secret);

    let files = ["out.html", "out.xml", "audit"].map(|name| read(&desktop, name));
    for text in files.iter().chain([&output.stdout, &output.stderr]) {
        assert_eq!(
            text.lines().find(|line| line.contains("CANARY-") || line.contains("yyyyyyyyyy")),
            None
        );
    }
    // Those from before the key went to a field that shows it.
    assert_eq!(pictures(&files[0]).len(), 3);
}

#[test]
fn a_denied_app_is_blank_and_unnamed() {
    let desktop = Desktop::linux();
    let editor =
        desktop.launch(desktop.command("mousepad").arg(desktop.write("diary", "private")), "diary");
    write_steps(
        &desktop,
        json!({}),
        &[step("Click", json!({"window": "Orders", "target": "Save", "timeout": 0}))],
    );
    assert_fails(
        &run_reported(&desktop, &["--deny-apps", "mousepad"], ""),
        1,
        &["no window matches"],
    );
    let report = read(&desktop, "out.html");
    assert!(!report.contains("diary") && !report.contains("private"));

    let (picture, screen) = (pictures(&report).remove(0), desktop.screenshot());
    let [left, top, width, height] = editor.window().area.map(|side| side as u32);
    let [x, y] = [left + width / 2, top + height / 2];
    assert_ne!(screen.pixel(x, y), [0; 3]);
    assert_eq!(
        picture.pixel(x * picture.width / screen.width, y * picture.width / screen.width),
        [0; 3]
    );
}

#[test]
fn a_report_replaces_no_input_and_one_that_cannot_be_written_stops_the_run_first() {
    let desktop = Desktop::none();
    write_steps(&desktop, json!({}), &[append(&desktop, "${n}")]);
    fs::hard_link(desktop.write("rows.csv", "n\n1\n"), desktop.path("link")).unwrap();
    let inputs = || [STEPS, "rows.csv", "done"].map(|name| read(&desktop, name));
    let before = inputs();
    for (flags, cause) in [
        (&["--report", "./steps.json"][..], "same file as the step file"),
        (&["--junit", "link"], "same file as --data"),
        (&["--report", "out", "--junit", "./out"], "same file as --junit"),
        (&["--report", "absent/out.html"], "could not write"),
    ] {
        assert_fails(&replay(&desktop, &[flags, &["--data", "rows.csv"]].concat()), 2, &[cause]);
    }
    assert_eq!(inputs(), before);
}

#[test]
fn a_long_run_keeps_its_report_small_and_its_failure_whole() {
    let desktop = Desktop::none();
    desktop.write("long", "<word> ".repeat(2_000));
    let reading = step("FileSystem", json!({"mode": "read", "path": desktop.path("${name}")}));
    write_steps(&desktop, json!({}), &[reading.clone(), reading]);
    desktop.write("rows.csv", format!("name\n{}absent\n", "long\n".repeat(999)));
    let output = run_reported(&desktop, &["--data", "rows.csv", "--format", "json"], "");
    assert_eq!(output.stderr.parse::<Value>().unwrap()["resume"], "--from-row 1000");
    let report = read(&desktop, "out.html");
    assert!(report.len() < 20_000_000 && report.contains("are not shown in full"));
    assert_eq!(report.matches("<b>Row ").count(), 1_000);
    assert!(report.rsplit_once("id=\"failure\"").unwrap().1.contains("absent"));
}

#[test]
fn text_for_a_window_that_tells_nothing_is_left_out() {
    let desktop = Desktop::linux();
    let canvas = fixture(&desktop, "canvas", &["Remote"], "Remote");
    write_steps(
        &desktop,
        json!({}),
        &[step("Type", json!({"window": "Remote", "text": "hunter2"}))],
    );
    replay(&desktop, &REPORTS).success();
    canvas.wait_for_output(r#""what": "2""#);
    let report = read(&desktop, "out.html");
    assert!(report.contains("Typed [withheld]") && !report.contains("hunter2"));
}
