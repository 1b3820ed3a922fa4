//! What macOS has to allow, and to whom.
//!
//! A permission belongs to the app that is responsible for a process: the terminal or the client
//! that started deskhand. Under launchd, and under a client that disclaims its servers as Claude
//! Desktop does, that is deskhand itself.

use std::path::Path;

use desktop::{Code, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Accessibility,
    ScreenRecording,
}

impl Permission {
    fn name(self) -> &'static str {
        match self {
            Self::Accessibility => "Accessibility",
            Self::ScreenRecording => "Screen Recording",
        }
    }
}

/// Says how to grant the `missing` permissions to the `responsible` executable.
pub fn refusal(missing: &[Permission], responsible: Option<&Path>) -> Error {
    let names: Vec<_> = missing.iter().map(|permission| permission.name()).collect();
    let (names, app) = (names.join(" and "), responsible.map(grantee));
    let app = app.as_deref().unwrap_or("the app that started deskhand");
    // Since macOS 26.1, the system's prompt may not put a bare program on the list.
    let is_bare = responsible.is_some_and(|path| !path.ancestors().any(crate::bundles::is_app));
    let adding = if is_bare { ", adding it with + if it is not listed" } else { "" };
    Code::PermissionDenied.because(format!(
        "macOS has not granted {names} to {app}; the user has to turn it on under {names} in \
         System Settings > Privacy & Security{adding}, and then restart it"
    ))
}

/// What System Settings lists: the outermost app around a helper, or a bare program.
fn grantee(executable: &Path) -> String {
    let apps = executable.ancestors().filter(|folder| crate::bundles::is_app(folder));
    let name = apps.last().and_then(Path::file_stem);
    name.unwrap_or(executable.as_os_str()).display().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helpers_permission_belongs_to_the_app_around_it() {
        let helper = "/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper.app/\
                      Contents/MacOS/Code Helper";
        let error = refusal(&[Permission::ScreenRecording], Some(Path::new(helper)));
        assert_eq!(error.code, Code::PermissionDenied);
        assert!(error.message.contains("Screen Recording to Visual Studio Code;"), "{error}");
    }

    #[test]
    fn a_bare_program_needs_them_itself_and_may_have_to_be_added_by_hand() {
        let both = [Permission::Accessibility, Permission::ScreenRecording];
        let error = refusal(&both, Some(Path::new("/opt/bin/deskhand")));
        let expected = "Accessibility and Screen Recording to /opt/bin/deskhand;";
        assert!(error.message.contains(expected) && error.message.contains("with +"), "{error}");
    }
}
