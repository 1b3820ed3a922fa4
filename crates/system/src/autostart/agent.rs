//! The property list of a launchd agent.

use super::Service;
use crate::text::escape_markup;

/// What the system calls it.
pub const NAME: &str = "deskhand.server";

/// `Aqua` is the graphical session, `Interactive` keeps the system from slowing the server down, and
/// `AbandonProcessGroup` lets launched apps outlive it.
pub(super) fn property_list(service: &Service) -> String {
    let arguments: String = service
        .command
        .iter()
        .map(|word| format!("    <string>{}</string>\n", escape_markup(word)))
        .collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>{NAME}</string>
  <key>ProgramArguments</key>
  <array>
{arguments}  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_path_stays_one_argument() {
        let command = ["/R&D/</string> x", "serve"].map(String::from).into();
        let list = property_list(&Service { command, needs_desktop: true });
        let expected = "<array>\n    <string>/R&amp;D/&lt;/string&gt; x</string>\n    \
                        <string>serve</string>\n  </array>";
        assert!(list.contains(expected), "{list}");
    }
}
