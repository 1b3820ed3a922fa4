//! Gives the Windows executable its manifest and its version resource, and lets the macOS one start
//! without ScreenCaptureKit.

use std::env;

const MANIFEST: &str = "deskhand.manifest";

fn main() {
    println!("cargo::rerun-if-changed={MANIFEST}");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos") {
        // It came with macOS 12.3. Captures look for their class before they use it.
        println!("cargo::rustc-link-arg=-Wl,-weak_framework,ScreenCaptureKit");
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    let mut resources = winresource::WindowsResource::new();
    resources
        .set_manifest_file(MANIFEST)
        .set("FileDescription", "deskhand")
        .set("Comments", env!("CARGO_PKG_DESCRIPTION"))
        .set("OriginalFilename", "deskhand.exe")
        .set("LegalCopyright", concat!(env!("CARGO_PKG_LICENSE"), " licence"));
    // The program declares its DPI awareness as it starts too, so it works without the resources.
    if let Err(error) = resources.compile() {
        println!(
            "cargo::warning=deskhand.exe gets no manifest or version, since the resource compiler \
             (rc.exe or windres) failed: {error}"
        );
    }
}
