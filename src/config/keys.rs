//! Every setting, with its flag, its environment variable and its place in the file.
//!
//! The command line's help and the reference in docs/settings.md are made from this table.

/// One setting.
#[derive(Debug)]
pub struct Key {
    /// Follows `DESKHAND_` or `WINDOWS_MCP_` in the environment.
    pub variable: &'static str,
    /// `table.key` in the file.
    pub entry: Option<&'static str>,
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
    const fn new(variable: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { variable, entry: None, flag: None, opposite: None, value_name: None, default, help }
    }

    const fn entry(self, entry: &'static str) -> Self {
        Self { entry: Some(entry), ..self }
    }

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
    ($($group:ident $title:literal { $($name:ident($default:literal, $help:literal) $(.$with:ident $args:tt)*;)* })*) => {
        $(
            $(
                #[doc = $help]
                pub const $name: Key = Key::new(stringify!($name), $default, $help)$(.$with $args)*;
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
        DEBUG("false", "Log each call and its time")
            .entry("server.debug").switch("debug");
        LOG_FILE("", "Append the log to this file instead of stderr")
            .entry("server.log_file").flag("log-file", "FILE");
        HEADLESS("false", "Start a private X desktop, and end it on exit (Linux)")
            .entry("server.headless").switch("headless");
        TOOLS("", "Offer only these tools, whatever is excluded")
            .entry("tools.include").flag("tools", "NAMES");
        EXCLUDE_TOOLS("", "Offer all tools but these")
            .entry("tools.exclude").flag("exclude-tools", "NAMES");
    }
    DESKTOP "Desktop" {
        MAX_TREE_ELEMENTS("500", "The most elements in one snapshot")
            .entry("desktop.max_tree_elements");
        SCREENSHOT_SCALE("1", "Shrinks screenshots by this factor, kept within 0.1 to 1")
            .entry("desktop.screenshot_scale");
        EXCLUDE_PROCESSES("", "Programs whose windows are listed but never read")
            .entry("desktop.exclude_processes");
        APP_TIMEOUT("2", "Seconds that an app has to answer")
            .entry("desktop.app_timeout_seconds");
        DISABLE_FLASH("false", "Show no border after a capture")
            .entry("desktop.disable_flash");
    }
    SHARING "Sharing the desktop" {
        CONTROL("true", "Let the person at the keyboard take the desktop back")
            .entry("control.enabled").switch("control").opposite("no-control");
        CONTROL_POLICY("relaxed", "Which calls wait for the person: relaxed, balanced or strict")
            .entry("control.policy").flag("control-policy", "POLICY");
        CONTROL_IDLE_TIMEOUT("10", "Seconds without the person's input before calls resume")
            .entry("control.idle_timeout_seconds").flag("control-idle-timeout", "SECONDS");
        MOUSE_TAKEOVER_UNITS("500", "Mouse travel that takes over, in device units, 40 to 2000")
            .entry("control.mouse_takeover_units");
        MOUSE_TAKEOVER_PIXELS("120", "The same in pixels, for tablets and remote mice")
            .entry("control.mouse_takeover_pixels");
    }
    GUARD_RAILS "Guard rails" {
        READ_ONLY("false", "Offer and allow only what observes")
            .entry("security.read_only").switch("read-only");
        ALLOW_APPS("", "Read and operate only these apps")
            .entry("security.allow_apps").flag("allow-apps", "NAMES");
        DENY_APPS("", "Never read, capture, start or operate these apps")
            .entry("security.deny_apps").flag("deny-apps", "NAMES");
        AUDIT_LOG("", "Append a JSON line for each call to this file")
            .entry("security.audit_log").flag("audit-log", "FILE");
    }
    NETWORK "Network" {
        TRANSPORT("stdio", "stdio, streamable-http or sse")
            .entry("server.transport").flag("transport", "NAME");
        HOST("localhost", "The address to listen on")
            .entry("server.host").flag("host", "HOST");
        PORT("8000", "The port to listen on; 0 picks a free one")
            .entry("server.port").flag("port", "PORT");
        STATELESS_HTTP("false", "Keep no sessions")
            .entry("server.stateless_http").switch("stateless-http");
        AUTH_KEY("", "The bearer key that clients must send")
            .entry("server.auth_key").flag("auth-key", "KEY");
        ALLOW_INSECURE_REMOTE("false", "Listen beyond loopback without a key or OAuth")
            .entry("server.allow_insecure_remote").switch("allow-insecure-remote");
        SSL_CERTFILE("", "The TLS certificate chain, as PEM")
            .entry("server.ssl_certfile").flag("ssl-certfile", "FILE");
        SSL_KEYFILE("", "The TLS private key, as PEM")
            .entry("server.ssl_keyfile").flag("ssl-keyfile", "FILE");
        IP_ALLOWLIST("", "Serve only these addresses or CIDR ranges")
            .entry("security.ip_allowlist").flag("ip-allowlist", "RANGES");
        CORS_ORIGINS("", "Web origins that may call the server")
            .entry("security.cors_origins").flag("cors-origins", "ORIGINS");
        OAUTH_CLIENT_ID("", "The id of the one OAuth client")
            .entry("security.oauth_client_id").flag("oauth-client-id", "ID");
        OAUTH_CLIENT_SECRET("", "That client's secret")
            .entry("security.oauth_client_secret").flag("oauth-client-secret", "SECRET");
    }
}

/// Every setting.
pub fn all() -> impl Iterator<Item = &'static Key> {
    GROUPS.iter().flat_map(|group| group.keys)
}
