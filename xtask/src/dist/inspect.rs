//! Reads from an executable whether it would run on a stock system.

use anyhow::{Context, Result, ensure};
use object::read::pe::PeFile64;
use object::{Architecture, ImportFlags, LittleEndian, Object};

/// DLLs that every Windows 10 has. The Visual C++ and MinGW runtimes are not among them.
const WINDOWS_LIBRARIES: &str = "advapi32 bcrypt bcryptprimitives combase crypt32 dwmapi gdi32 \
    imm32 kernel32 ktmw32 msvcrt ntdll ole32 oleacc oleaut32 pdh powrprof propsys psapi rpcrt4 \
    shell32 shlwapi uiautomationcore user32 userenv ws2_32 wtsapi32";

/// Names that Windows itself resolves.
const API_SETS: &str = "api-ms-win-";

/// What a manylinux wheel may take for granted, as far as Rust needs it.
const LINUX_LIBRARIES: &str =
    "ld-linux-x86-64.so.2 libc.so.6 libdl.so.2 libgcc_s.so.1 libm.so.6 libpthread.so.0 librt.so.1";

const VERSION_RESOURCE: u16 = 16;
const MANIFEST_RESOURCE: u16 = 24;

/// `build.rs` only warns when it cannot add the resources, so their absence is caught here.
pub fn windows(exe: &[u8], version: &str) -> Result<()> {
    let file = PeFile64::parse(exe)?;
    check_imports(&file, |name| {
        let name = name.trim_end_matches(".dll");
        name.starts_with(API_SETS) || WINDOWS_LIBRARIES.split(' ').any(|known| known == name)
    })?;

    let manifest = resource(&file, MANIFEST_RESOURCE).context("it has no manifest")?;
    let is_aware = String::from_utf8_lossy(manifest).contains(">PerMonitorV2<");
    ensure!(is_aware, "its manifest does not declare per-monitor DPI awareness");

    let info = resource(&file, VERSION_RESOURCE).context("it has no version resource")?;
    let info: Vec<_> = info.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit)).collect();
    let info = String::from_utf16_lossy(&info);
    let mut texts = info.split('\0').filter(|text| !text.is_empty());
    let stated = texts.find(|text| text.ends_with("ProductVersion")).and_then(|_| texts.next());
    ensure!(stated == Some(version), "its version resource says {stated:?}, not {version}");
    Ok(())
}

/// Returns the N of the oldest glibc 2.N that can load it.
pub fn linux(elf: &[u8]) -> Result<u32> {
    let file = object::File::parse(elf)?;
    check_imports(&file, |name| LINUX_LIBRARIES.split(' ').any(|known| known == name))?;
    let mut needed = None;
    for import in file.imports()? {
        if let ImportFlags::Elf { version: Some(version), .. } = import?.flags()
            && let Some(minor) = str::from_utf8(version)?.strip_prefix("GLIBC_2.")
        {
            needed = needed.max(Some(minor.split('.').next().unwrap_or(minor).parse()?));
        }
    }
    needed.context("it does not use glibc")
}

fn check_imports<'a>(file: &impl Object<'a>, is_stock: impl Fn(&str) -> bool) -> Result<()> {
    ensure!(file.architecture() == Architecture::X86_64, "it is not for x86-64");
    let mut extra = Vec::new();
    for library in file.import_libraries()? {
        extra.push(String::from_utf8_lossy(library?.name()).to_lowercase());
    }
    extra.retain(|name| !is_stock(name));
    ensure!(extra.is_empty(), "it needs {}, which a stock system may lack", extra.join(", "));
    Ok(())
}

/// The first resource of a type. The directory's levels are type, name and language.
fn resource<'a>(file: &PeFile64<'a>, kind: u16) -> Option<&'a [u8]> {
    let sections = file.section_table();
    let directory = file.data_directories().resource_directory(file.data(), &sections).ok()??;
    let kinds = directory.root().ok()?.entries;
    let names = kinds.iter().find(|entry| entry.name_or_id().id() == Some(kind))?;
    let languages = names.data(directory).ok()?.table()?.entries.first()?;
    let first = languages.data(directory).ok()?.table()?.entries.first()?;
    let place = first.data(directory).ok()?.data()?;
    let bytes = sections.pe_data_at(file.data(), place.offset_to_data.get(LittleEndian))?;
    bytes.get(..place.size.get(LittleEndian).try_into().ok()?)
}
