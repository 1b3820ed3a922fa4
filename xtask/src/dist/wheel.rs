//! A wheel with no Python in it. Installers put the program on the `PATH` as a script.

use anyhow::{Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::container::{self, Entry};
use super::{Program, Release};

pub fn make(release: &Release, program: &Program) -> Result<Entry> {
    let Release { description, license, notices, .. } = release;
    let version = python_version(&release.version)?;
    let (stem, tag) = (format!("deskhand-{version}"), format!("py3-none-{}", program.platform_tag));
    let info = format!("{stem}.dist-info");

    let mut metadata = format!(
        "Metadata-Version: 2.4\nName: deskhand\nVersion: {version}\nSummary: {description}\n\
         License-Expression: {license}\n"
    );
    metadata.extend(notices.iter().map(|notice| format!("License-File: {}\n", notice.name)));
    metadata
        .extend(release.repository.iter().map(|it| format!("Project-URL: Source, {}\n", it.url())));
    let wheel =
        format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {tag}\n");

    let mut entries = vec![program.entry().under(&format!("{stem}.data/scripts"))];
    entries.extend(notices.iter().map(|notice| notice.under(&format!("{info}/licenses"))));
    entries.push(Entry::new("METADATA", metadata.as_bytes()).under(&info));
    entries.push(Entry::new("WHEEL", wheel.as_bytes()).under(&info));
    let record = entries.iter().map(record_line).collect::<String>() + &info + "/RECORD,,\n";
    entries.push(Entry::new("RECORD", record.as_bytes()).under(&info));
    Ok(Entry::new(format!("{stem}-{tag}.whl"), container::zip(&entries, release.compression)?))
}

fn record_line(entry: &Entry) -> String {
    let digest = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&entry.bytes));
    format!("{},sha256={digest},{}\n", entry.name, entry.bytes.len())
}

/// Python spells a pre-release its own way, and a hyphen would break the wheel's name.
fn python_version(version: &str) -> Result<String> {
    let Some((release, pre)) = version.split_once('-') else { return Ok(version.into()) };
    let (stage, number) = match pre.split_once('.') {
        Some(("alpha", number)) => ("a", number),
        Some(("beta", number)) => ("b", number),
        Some(("rc", number)) => ("rc", number),
        _ => bail!("a wheel cannot have the version {version}; end it in alpha.N, beta.N or rc.N"),
    };
    Ok(format!("{release}{stage}{}", number.parse::<u32>()?))
}

#[cfg(test)]
mod tests {
    use super::python_version;

    #[test]
    fn a_pre_release_gets_pythons_spelling_or_is_refused() {
        assert_eq!(python_version("1.2.3").unwrap(), "1.2.3");
        assert_eq!(python_version("1.2.3-beta.4").unwrap(), "1.2.3b4");
        assert!(python_version("1.2.3-nightly").is_err());
    }
}
