//! Works out 37 × 24 on a real calculator, as a model would.

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use lab::{Desktop, System, json, wait_for};

use crate::{setup, workspace};

pub const KEYS: [&str; 6] = ["3", "7", "*", "2", "4", "="];
pub const PRODUCT: &str = "888";

#[expect(clippy::print_stdout, reason = "the result is the one thing on standard output")]
pub fn run() -> Result<ExitCode> {
    let setup = setup::for_demo()?;
    if !setup.passed() {
        return Ok(setup.conclude());
    }

    eprintln!("Building deskhand, and starting it beside a calculator on a private desktop");
    let desktop = Desktop::start(System::Linux, [800, 500]);
    let _calculator = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let mut server = desktop.serve();

    // An app publishes its tree a moment after its window shows.
    let snapshot = wait_for("the calculator's keys", || {
        let snapshot = server.ok("Snapshot", json!({"window": "galculator"}));
        if snapshot.contains(r#"button "=""#) { Ok(snapshot) } else { Err(snapshot) }
    });
    eprintln!("\nSnapshot\n{snapshot}\n");
    for key in KEYS {
        let arguments = json!({"label": snapshot.label(&format!("button {key:?}"))});
        eprintln!("Click {arguments}\n{}\n", server.ok("Click", arguments.clone()));
    }

    let result = server.ok("Snapshot", json!({"window": "galculator", "use_vision": true}));
    let shown = result.find(&format!("{PRODUCT:?}"));
    ensure!(shown.is_some(), "the calculator does not show {PRODUCT}:\n{result}");
    let (media_type, picture) = result.image_file().context("the snapshot has no image")?;
    let folder = workspace().join("target");
    let path = folder.join("demo").with_extension(media_type.trim_start_matches("image/"));
    fs::create_dir_all(folder)?;
    fs::write(&path, picture)?;

    eprintln!("The annotated screenshot is {}. The calculator shows:", path.display());
    println!("{PRODUCT}");
    Ok(ExitCode::SUCCESS)
}
