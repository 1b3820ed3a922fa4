//! GNOME with and without deskhand's extension, KDE and sway, each headless with default settings.
#![cfg(target_os = "linux")]

/// Declares tests that run under each of the named compositors.
macro_rules! under {
    ($([$($name:ident),*] fn $test:ident($compositor:ident: $type:ty) $body:block)*) => {$(
        fn $test($compositor: $type) $body

        mod $test {
            $(
                #[test]
                fn $name() {
                    super::$test(crate::compositors::$name());
                }
            )*
        }
    )*};
}

mod clipboard;
mod consent;
mod input;
mod pad;
mod person;
mod pictures;
mod tasks;
mod windows;

use lab::{Client, Desktop, Wayland, json};

mod compositors {
    use lab::Compositor;

    pub fn gnome() -> Compositor {
        Compositor::Gnome
    }

    pub fn plain_gnome() -> Compositor {
        Compositor::PlainGnome
    }

    pub fn kde() -> Compositor {
        Compositor::Kde
    }

    pub fn sway() -> Compositor {
        Compositor::Sway
    }
}

/// A desktop, and a server that the person has let in.
fn start(wayland: impl Into<Wayland>) -> (Desktop, Client) {
    let desktop = Desktop::wayland(wayland);
    let server = let_in(&desktop, &[]);
    (desktop, server)
}

fn let_in(desktop: &Desktop, flags: &[&str]) -> Client {
    let mut server = desktop.serve_with(flags);
    let reply = desktop.seat().allowing(&mut server, "Shortcut", json!({"shortcut": "shift"}));
    assert!(!reply.is_error(), "{reply}");
    server
}
