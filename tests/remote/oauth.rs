//! The authorization code flow, and each way to get it wrong.

use lab::{Desktop, Value, json};
use url::{Url, form_urlencoded};

use crate::wire::{KEY, Response, Server};

/// The pair from RFC 7636, appendix B.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const REDIRECT: &str = "http://localhost:1/back?kept=1";
const STATE: &str = "a&b=c\r\nd";

fn start(desktop: &Desktop) -> Server {
    Server::start(desktop, &["--oauth-client-id", "app", "--oauth-client-secret", KEY])
}

fn form(fields: &[(&str, &str)], (name, value): (&str, &str)) -> String {
    let fields = fields.iter().map(|field| if field.0 == name { (name, value) } else { *field });
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

const AS_IS: (&str, &str) = ("", "");

fn authorize(server: &Server, change: (&str, &str)) -> Response {
    let fields = [
        ("response_type", "code"),
        ("client_id", "app"),
        ("redirect_uri", REDIRECT),
        ("code_challenge", CHALLENGE),
        ("code_challenge_method", "S256"),
        ("state", STATE),
    ];
    server.request("GET", &format!("/oauth/authorize?{}", form(&fields, change))).send()
}

fn code(server: &Server) -> String {
    let response = authorize(server, AS_IS);
    assert_eq!(response.status, 302);
    let location = Url::parse(response.header("location").unwrap()).unwrap();
    let query: Value = location.query_pairs().map(|(name, value)| (name, json!(value))).collect();
    assert_eq!((&query["kept"], &query["state"]), (&json!("1"), &json!(STATE)));
    query["code"].as_str().unwrap().to_owned()
}

fn redeem(server: &Server, code: &str, change: (&str, &str)) -> (u16, Value) {
    let fields = [
        ("grant_type", "authorization_code"),
        ("client_id", "app"),
        ("client_secret", KEY),
        ("redirect_uri", REDIRECT),
        ("code", code),
        ("code_verifier", VERIFIER),
    ];
    let response = server.request("POST", "/oauth/token").body(form(&fields, change)).send();
    (response.status, response.json())
}

#[test]
fn a_code_buys_one_token_and_only_the_token_gets_in() {
    let desktop = Desktop::windowless();
    let server = start(&desktop);
    let code = code(&server);
    assert_eq!(server.hello().bearer(&code).send().status, 401);
    assert_eq!(server.hello().bearer(KEY).send().status, 401);
    let (status, token) = redeem(&server, &code, AS_IS);
    assert_eq!(
        (status, &token["token_type"], &token["expires_in"]),
        (200, &json!("Bearer"), &json!(3600))
    );
    assert_eq!(server.hello().bearer(token["access_token"].as_str().unwrap()).send().status, 200);
    assert_eq!(redeem(&server, &code, AS_IS).1["error"], "invalid_grant");
}

#[test]
fn a_token_may_be_asked_for_in_json() {
    let desktop = Desktop::windowless();
    let server = start(&desktop);
    let fields = json!({"grant_type": "authorization_code", "client_id": "app", "client_secret": KEY,
        "code": code(&server), "code_verifier": VERIFIER});
    assert_eq!(server.request("POST", "/oauth/token").body(fields).send().status, 200);
}

#[test]
fn no_code_is_issued_without_s256_our_client_and_a_loopback_redirect() {
    let desktop = Desktop::windowless();
    let server = start(&desktop);
    for (change, error) in [
        (("response_type", "token"), "unsupported_response_type"),
        (("client_id", "other"), "invalid_client"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("code_challenge", ""), "invalid_request"),
        (("redirect_uri", "https://app.example/back"), "invalid_request"),
        (("redirect_uri", "http://localhost.app.example/"), "invalid_request"),
        (("redirect_uri", "http://localhost@app.example/"), "invalid_request"),
        (("redirect_uri", "app://localhost/"), "invalid_request"),
    ] {
        let refused = authorize(&server, change);
        assert_eq!((refused.status, refused.header("location")), (400, None), "{change:?}");
        assert_eq!(refused.json()["error"], error, "{change:?}");
    }
}

#[test]
fn a_registered_redirect_is_served_letter_for_letter_and_told_the_issuer() {
    let desktop = Desktop::windowless();
    let registered = ["editor://maker.editor-mcp/oauth/callback", "https://app.example/back"];
    let list = format!("--oauth-redirect-uris={}", registered.join(","));
    let server =
        Server::start(&desktop, &["--oauth-client-id", "app", "--oauth-client-secret", KEY, &list]);
    let metadata = server.request("GET", "/.well-known/oauth-authorization-server").send().json();
    for uri in registered {
        let response = authorize(&server, ("redirect_uri", uri));
        let (address, query) = response.header("location").unwrap().split_once('?').unwrap();
        let query: Value = form_urlencoded::parse(query.as_bytes()).collect();
        assert_eq!((address, &query["iss"]), (uri, &metadata["issuer"]));
        assert_eq!(redeem(&server, query["code"].as_str().unwrap(), ("redirect_uri", uri)).0, 200);
    }
    for uri in ["https://app.example/back/more", "https://app.example/back?to=x", "editor://x/"] {
        assert_eq!(authorize(&server, ("redirect_uri", uri)).status, 400, "{uri}");
    }
    for uri in ["http://app.example/back", "https://app.example/#back", "javascript:go()", "back"] {
        let refused = lab::run(&mut desktop.deskhand(&["serve", "--oauth-redirect-uris", uri]));
        assert!(refused.stderr.contains(&format!("--oauth-redirect-uris has {uri:?}")), "{uri}");
    }
}

#[test]
fn no_token_is_issued_unless_everything_matches() {
    let desktop = Desktop::windowless();
    let server = start(&desktop);
    for (change, expected, error) in [
        (("client_secret", "wrong"), 401, "invalid_client"),
        (("client_id", "other"), 401, "invalid_client"),
        (("grant_type", "refresh_token"), 400, "unsupported_grant_type"),
        (("code", "made-up"), 400, "invalid_grant"),
        (("code_verifier", CHALLENGE), 400, "invalid_grant"),
        (("redirect_uri", "http://localhost:2/"), 400, "invalid_grant"),
    ] {
        let (status, body) = redeem(&server, &code(&server), change);
        assert_eq!((status, &body["error"]), (expected, &json!(error)), "{change:?}");
    }
}

#[test]
fn a_client_cannot_register_itself() {
    let desktop = Desktop::windowless();
    let server = start(&desktop);
    let refused = server.request("POST", "/oauth/register").body("{}").send();
    assert_eq!(
        (refused.status, refused.json()["error"].clone()),
        (403, json!("registration_disabled"))
    );
}

#[test]
fn the_metadata_names_the_server_as_the_client_reached_it() {
    let desktop = Desktop::windowless();
    let server = start(&desktop);
    let get = |path| server.request("GET", path).header("Host", "localhost:81").send();
    let challenge =
        r#"Bearer resource_metadata="http://localhost:81/.well-known/oauth-protected-resource""#;
    assert_eq!(get("/mcp").header("www-authenticate"), Some(challenge));
    assert_eq!(
        get("/.well-known/oauth-protected-resource/mcp").json()["resource"],
        "http://localhost:81/mcp"
    );
    assert_eq!(
        get("/.well-known/oauth-authorization-server").json()["issuer"],
        "http://localhost:81"
    );
}
