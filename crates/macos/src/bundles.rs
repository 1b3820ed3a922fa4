//! Where apps are installed.

use std::path::{Path, PathBuf};

use desktop::InstalledApp;
use walkdir::WalkDir;

const SHARED_PLACES: [&str; 4] = [
    "/Applications",
    "/System/Applications",
    "/System/Library/CoreServices/Applications",
    "/System/Library/CoreServices/Finder.app",
];

/// Deep enough for a vendor's folder of suites.
const DEPTH_LIMIT: usize = 3;

pub fn is_app(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("app"))
}

/// The user's apps, then everyone's.
pub fn installed() -> Vec<PathBuf> {
    let own = std::env::home_dir().map(|home| home.join("Applications"));
    let places = own.into_iter().chain(SHARED_PLACES.map(PathBuf::from));
    places.flat_map(|place| apps_in(&place)).collect()
}

/// The app at `path`, which Finder shows as `shown`. One without a bundle id goes by its path.
pub fn entry(
    path: &Path,
    shown: &str,
    id: Option<String>,
    executable: Option<String>,
) -> InstalledApp {
    let name = without_ending(shown).to_owned();
    let untranslated = path.file_stem().map(|stem| stem.display().to_string());
    InstalledApp {
        aliases: untranslated.into_iter().filter(|alias| *alias != name).collect(),
        name,
        id: id.unwrap_or_else(|| path.display().to_string()),
        executable,
    }
}

/// Finder shows `.app` to a person who has it show every ending.
pub fn without_ending(shown: &str) -> &str {
    shown.strip_suffix(".app").unwrap_or(shown)
}

/// The apps inside an app are its helpers, and are left out.
fn apps_in(place: &Path) -> Vec<PathBuf> {
    let mut apps = Vec::new();
    let mut entries = WalkDir::new(place).max_depth(DEPTH_LIMIT).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        if let Some(app) = entry.ok().filter(|entry| is_app(entry.path())) {
            // A link, as Safari is, has not been entered, so skipping would leave its folder.
            if app.file_type().is_dir() {
                entries.skip_current_dir();
            }
            apps.push(app.into_path());
        }
    }
    apps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translated_app_keeps_its_english_name() {
        let app = entry(Path::new("/Applications/Calculator.app"), "计算器.app", None, None);
        assert_eq!((app.name.as_str(), app.aliases), ("计算器", vec!["Calculator".to_owned()]));
        assert_eq!(app.id, "/Applications/Calculator.app");
    }

    #[test]
    fn apps_are_found_in_folders_and_behind_links_but_not_inside_apps() {
        let place = tempfile::tempdir().unwrap();
        let path = |name| place.path().join(name);
        for folder in ["Mail.app/Helper.app", "Utilities/Deep/Down/Terminal.app", "Zed.app"] {
            std::fs::create_dir_all(path(folder)).unwrap();
        }
        std::fs::create_dir(path("Utilities/Console.app")).unwrap();
        std::os::unix::fs::symlink(path("Zed.app"), path("Safari.app")).unwrap();
        let expected = ["Mail.app", "Safari.app", "Utilities/Console.app", "Zed.app"];
        assert_eq!(apps_in(place.path()), expected.map(path));
        assert_eq!(apps_in(&path("Mail.app")), [path("Mail.app")]);
    }
}
