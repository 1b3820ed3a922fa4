#![cfg(target_os = "linux")]

use lab::{App, Desktop, Value, json, wait_for};

fn notification() -> Value {
    json!({"title": "It’s <done> 🦊", "message": "a & b ‘$(c)’ <b>", "app_id": "Builder"})
}

#[test]
fn the_notification_service_gets_the_text_as_text() {
    let desktop = Desktop::linux();
    let settings = desktop.write("dunstrc", "[global]\nmarkup = full\n");
    let dunst = App::spawn(
        desktop.command("stdbuf").args(["-oL", "dunst", "-print", "-config"]).arg(settings),
    );
    let service = ["wait", "--session", "org.freedesktop.Notifications"];
    lab::run(desktop.command("gdbus").args(service)).success();

    let reply = desktop.serve().ok("Notification", notification());
    assert_eq!(reply.text(), "Notification sent: \"It’s <done> 🦊\" - a & b ‘$(c)’ <b>");
    let shown = wait_for("dunst prints it", || {
        Some(dunst.stdout()).filter(|it| it.contains('}')).ok_or("nothing")
    });
    for field in
        ["appname: 'Builder'", "summary: 'It’s <done> 🦊'", "body: 'a &amp; b ‘$(c)’ &lt;b&gt;'"]
    {
        assert!(shown.contains(field), "no {field} in {shown}");
    }
}

#[test]
fn without_a_session_bus_it_is_an_error() {
    assert_eq!(
        Desktop::none().serve().call("Notification", notification()).code(),
        "DESKTOP_UNAVAILABLE"
    );
}

#[test]
fn wine_has_no_toasts_and_the_reply_says_so() {
    assert_eq!(
        Desktop::windows().serve().call("Notification", notification()).code(),
        "UNSUPPORTED"
    );
}
