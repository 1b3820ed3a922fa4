//! Every setting, with its flag, its environment variable and its place in the file.
//!
//! The command line's help and the reference in docs/settings.md are made from this table.

/// One setting.
#[derive(Debug)]
pub struct Key {
    /// Follows `DESKHAND_` or `WINDOWS_MCP_` in the environment.
    pub variable: &'static str,
    /// `table.key` in the file.
    pub entry: &'static str,
    /// The long flag, without its dashes.
    pub flag: Option<&'static str>,
    /// The flag that turns a switch off.
    pub opposite: Option<&'static str>,
    /// What the flag's value is called. A flag without one is a switch.
    pub value_name: Option<&'static str>,
    /// The value when no source gives one, as it would be written in a variable.
    pub default: &'static str,
    /// One line of help.
    pub help: &'static str,
}

impl Key {
    const fn flag(self, flag: &'static str, value_name: &'static str) -> Self {
        Self { flag: Some(flag), value_name: Some(value_name), ..self }
    }

    const fn switch(self, flag: &'static str) -> Self {
        Self { flag: Some(flag), ..self }
    }

    const fn opposite(self, flag: &'static str) -> Self {
        Self { opposite: Some(flag), ..self }
    }
}

/// Settings that belong together.
pub struct Group {
    /// The heading in the help and in the docs.
    pub title: &'static str,
    /// The settings under it.
    pub keys: &'static [Key],
}

macro_rules! groups {
    ($($group:ident $title:literal { $($name:ident($entry:literal, $default:literal, $help:literal) $(.$with:ident $args:tt)*;)* })*) => {
        $(
            $(
                #[doc = $help]
                pub const $name: Key = Key {
                    variable: stringify!($name),
                    entry: $entry,
                    flag: None,
                    opposite: None,
                    value_name: None,
                    default: $default,
                    help: $help,
                }$(.$with $args)*;
            )*
            #[doc = $title]
            pub const $group: Group = Group { title: $title, keys: &[$($name),*] };
        )*
        /// Every group.
        pub const GROUPS: &[Group] = &[$($group),*];
    };
}

groups! {
    GENERAL "General" {
        DEBUG("server.debug", "false",
            "Log each call and its time")
            .switch("debug");
        LOG_FILE("server.log_file", "",
            "Append the log to this file instead of stderr")
            .flag("log-file", "FILE");
        HEADLESS("server.headless", "false",
            "Start a private X desktop, and end it on exit (Linux)")
            .switch("headless");
        TOOLS("tools.include", "",
            "Offer only these tools, whatever is excluded")
            .flag("tools", "NAMES");
        EXCLUDE_TOOLS("tools.exclude", "",
            "Offer all tools but these")
            .flag("exclude-tools", "NAMES");
    }
    DESKTOP "Desktop" {
        MAX_TREE_ELEMENTS("desktop.max_tree_elements", "500",
            "The most elements in one snapshot");
        SCREENSHOT_SCALE("desktop.screenshot_scale", "1",
            "Shrinks screenshots by this factor, kept within 0.1 to 1");
        EXCLUDE_PROCESSES("desktop.exclude_processes", "",
            "Programs whose windows are listed but never read");
        APP_TIMEOUT("desktop.app_timeout_seconds", "2",
            "Seconds that an app has to answer");
        DISABLE_FLASH("desktop.disable_flash", "false",
            "Show no border after a capture");
    }
    SHARING "Sharing the desktop" {
        CONTROL("control.enabled", "true",
            "Let the person at the keyboard take the desktop back")
            .switch("control").opposite("no-control");
        CONTROL_POLICY("control.policy", "relaxed",
            "Which calls wait for the person: relaxed, balanced or strict")
            .flag("control-policy", "POLICY");
        CONTROL_IDLE_TIMEOUT("control.idle_timeout_seconds", "10",
            "Seconds without the person's input before calls resume")
            .flag("control-idle-timeout", "SECONDS");
        MOUSE_TAKEOVER_UNITS("control.mouse_takeover_units", "500",
            "Mouse travel that takes over, in device units, 40 to 2000");
        MOUSE_TAKEOVER_PIXELS("control.mouse_takeover_pixels", "120",
            "The same in pixels, for tablets and remote mice");
    }
    GUARD_RAILS "Guard rails" {
        READ_ONLY("security.read_only", "false",
            "Offer and allow only what observes")
            .switch("read-only");
        ALLOW_APPS("security.allow_apps", "",
            "Read and operate only these apps")
            .flag("allow-apps", "NAMES");
        DENY_APPS("security.deny_apps", "",
            "Never read, capture, start or operate these apps")
            .flag("deny-apps", "NAMES");
        AUDIT_LOG("security.audit_log", "",
            "Append a JSON line for each call to this file")
            .flag("audit-log", "FILE");
    }
    NETWORK "Network" {
        TRANSPORT("server.transport", "stdio",
            "stdio, streamable-http or sse")
            .flag("transport", "NAME");
        HOST("server.host", "localhost",
            "The address to listen on")
            .flag("host", "HOST");
        PORT("server.port", "8000",
            "The port to listen on; 0 picks a free one")
            .flag("port", "PORT");
        STATELESS_HTTP("server.stateless_http", "false",
            "Keep no sessions")
            .switch("stateless-http");
        AUTH_KEY("server.auth_key", "",
            "The bearer key that clients must send")
            .flag("auth-key", "KEY");
        ALLOW_INSECURE_REMOTE("server.allow_insecure_remote", "false",
            "Listen beyond loopback without a key or OAuth")
            .switch("allow-insecure-remote");
        SSL_CERTFILE("server.ssl_certfile", "",
            "The TLS certificate chain, as PEM")
            .flag("ssl-certfile", "FILE");
        SSL_KEYFILE("server.ssl_keyfile", "",
            "The TLS private key, as PEM")
            .flag("ssl-keyfile", "FILE");
        IP_ALLOWLIST("security.ip_allowlist", "",
            "Serve only these addresses or CIDR ranges")
            .flag("ip-allowlist", "RANGES");
        CORS_ORIGINS("security.cors_origins", "",
            "Web origins that may call the server")
            .flag("cors-origins", "ORIGINS");
        OAUTH_CLIENT_ID("security.oauth_client_id", "",
            "The id of the one OAuth client")
            .flag("oauth-client-id", "ID");
        OAUTH_CLIENT_SECRET("security.oauth_client_secret", "",
            "That client's secret")
            .flag("oauth-client-secret", "SECRET");
        OAUTH_REDIRECT_URIS("security.oauth_redirect_uris", "",
            "Where that client may return to, besides loopback")
            .flag("oauth-redirect-uris", "URIS");
    }
}

/// The bundle's switch. A client gives it even when it is off, which must not undo `READ_ONLY`.
pub const BUNDLE_READ_ONLY: Key =
    Key { variable: "BUNDLE_READ_ONLY", entry: "bundle.read_only", flag: None, ..READ_ONLY };

/// Every setting.
pub fn all() -> impl Iterator<Item = &'static Key> {
    GROUPS.iter().flat_map(|group| group.keys)
}
