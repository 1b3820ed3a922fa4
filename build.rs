//! Gives the Windows executable its manifest and its version resource.

use std::env;

const MANIFEST: &str = "deskhand.manifest";

fn main() {
    println!("cargo::rerun-if-changed={MANIFEST}");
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
