//! The cases of the lab's galleries.
//!
//! `LAB_CASE` narrows a run to the cases whose names hold it, and prints their replies.

use lab::{Browser, Desktop, Gallery, System};

/// Runs the cases with the names in `sample`, or else all.
fn check(desktop: Desktop, library: &str, browser: Browser, sample: &[&str]) {
    let mut gallery = Gallery::start(&desktop, library, browser);
    let is_windows = desktop.system() == System::Windows;
    let mut server = if is_windows { desktop.serve_patiently() } else { desktop.serve() };
    let (mut cases, part) = (gallery.cases(), std::env::var("LAB_CASE").ok());
    cases.retain(|case| sample.is_empty() || sample.contains(&case.name.as_str()));
    assert!(cases.len() >= sample.len().max(1), "a case is missing");
    cases.retain(|case| part.as_ref().is_none_or(|part| case.name.contains(part)));
    let mut faults = Vec::new();
    for case in &cases {
        let before = gallery.show(case, &mut server);
        let reply = server.call(&case.call.0, case.call.1.clone());
        if part.is_some() {
            eprintln!("{before}\n{reply}");
        }
        faults.extend(
            gallery.fault(case, &reply).map(|fault| format!("{}: {fault}\n{reply}", case.name)),
        );
    }
    assert!(
        faults.is_empty(),
        "{} of {} failed:\n\n{}",
        faults.len(),
        cases.len(),
        faults.join("\n\n")
    );
}

macro_rules! galleries {
    ($($test:ident: $library:literal, in Firefox $sample:expr;)*) => {$(
        mod $test {
            #[test]
            fn chromium() {
                super::check(lab::Desktop::linux(), $library, lab::Desktop::chromium, &[]);
            }

            #[test]
            fn firefox() {
                super::check(lab::Desktop::linux(), $library, lab::Desktop::firefox, &$sample);
            }
        }
    )*};
}

galleries! {
    ant_design: "antd", in Firefox ["select", "slider", "tree"];
    assorted: "assorted", in Firefox ["react-select", "SortableJS down", "AG Grid row that is not drawn"];
    bootstrap: "bootstrap", in Firefox ["select", "date", "time", "menu", "drop", "state tags"];
    mantine: "mantine", in Firefox ["select", "submenu"];
    mui: "mui", in Firefox ["select", "autocomplete", "slider", "check box"];
    radix: "radix", in Firefox ["select", "menu", "context menu", "slider"];
    react_aria: "react-aria", in Firefox ["combo box", "date", "tree grid"];
}

/// A sample in Chromium for Windows, through each of its interfaces.
mod windows {
    use super::*;

    const SAMPLE: [&str; 4] = ["select", "autocomplete", "slider", "check box"];

    #[test]
    fn iaccessible2() {
        check(Desktop::windows(), "mui", Desktop::windows_chromium, &SAMPLE);
    }

    #[test]
    fn uia() {
        check(Desktop::windows_with_patterns(), "mui", Desktop::windows_chromium_with_uia, &SAMPLE);
    }
}
