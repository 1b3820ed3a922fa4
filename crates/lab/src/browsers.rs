//! Browsers that start straight on a page, with a new profile, and look up no host.

use std::process::Command;

use crate::Desktop;

const FIREFOX_PREFERENCES: &str = r#"
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("termsofuse.bypassNotification", true);
user_pref("toolkit.telemetry.reportingpolicy.firstRun", false);
"#;

impl Desktop {
    /// Chromium on `url`, on a Linux desktop. Add `--force-renderer-accessibility` for a page
    /// whose tree is awake from the start.
    pub fn chromium(&self, url: &str) -> Command {
        let mut chromium = self.command("chromium");
        chromium.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-gpu",
            "--disable-quic",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
            "--no-default-browser-check",
            "--no-first-run",
            "--password-store=basic",
            // Hides the bar that warns about these flags.
            "--test-type",
            url,
        ]);
        chromium.args(self.is_wayland().then_some("--ozone-platform=wayland"));
        if rustix::process::geteuid().is_root() {
            chromium.arg("--no-sandbox");
        }
        chromium
    }

    /// Firefox on `url`, on a Linux desktop.
    pub fn firefox(&self, url: &str) -> Command {
        self.write("firefox/user.js", FIREFOX_PREFERENCES);
        let mut firefox = self.command("firefox-esr");
        firefox.args(["--no-remote", "--profile"]).arg(self.path("firefox")).arg(url);
        firefox
    }
}

/// Declares tests that run once in each browser, as `NAME::chromium` and `NAME::firefox`.
#[macro_export]
macro_rules! in_each_browser {
    ($(fn $name:ident($browser:ident: $type:ty $(,)?) $body:block)*) => {$(
        fn $name($browser: $type) $body

        mod $name {
            #[test]
            fn chromium() {
                super::$name($crate::Desktop::chromium);
            }

            #[test]
            fn firefox() {
                super::$name($crate::Desktop::firefox);
            }
        }
    )*};
}
