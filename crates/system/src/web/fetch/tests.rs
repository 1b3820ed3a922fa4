//! Every name here resolves to loopback without asking DNS, and every URL has the port of one of
//! the test's own servers, so not even a broken guard could reach anything else.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use lab::{Response, Site};

use super::*;

const HERE: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

const LENIENT: Fetcher = Fetcher {
    resolve: |_| Ok(vec![HERE]),
    objection: |_| None,
    proxy: |_| Ok(None),
    limit: Duration::from_secs(120),
};

fn named(site: &Site, path: &str) -> String {
    format!("http://site.test:{}{path}", site.port())
}

fn fetch_one(response: Response) -> Result<String> {
    let site = Site::new(move |_| response.clone());
    LENIENT.fetch(&named(&site, "/"), &Cancel::default()).map(|page| page.text)
}

fn redirect(to: &str) -> Response {
    Response::new(302, "").header("Location", to)
}

#[test]
fn a_page_becomes_markdown_without_scripts_or_inline_images() {
    let html = r#"<style>p{}</style><script>run()</script><h1>Café</h1>
        <p><a href="/next">Next</a> <img alt="dot" src="data:image/png;base64,AAAA">"#;
    assert_eq!(fetch_one(Response::html(html)).unwrap(), "# Café\n\n[Next](/next) dot");
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_or_its_header_declares() {
    let by_header =
        Response::new(200, b"caf\xE9").header("Content-Type", "text/html; charset=latin1");
    let by_meta = Response::new(200, b"<meta charset='windows-1252'>caf\xE9");
    assert_eq!([by_header, by_meta].map(|page| fetch_one(page).unwrap()), ["café"; 2]);
}

#[test]
fn other_text_is_left_as_it_is_and_binary_is_refused() {
    let of_type = |media_type| Response::new(200, "[\"<b>_\"]").header("Content-Type", media_type);
    assert_eq!(fetch_one(of_type("application/json")).unwrap(), "[\"<b>_\"]");
    assert_eq!(fetch_one(of_type("application/pdf")).unwrap_err().code, Code::Unsupported);
}

#[test]
fn a_failing_status_is_an_error() {
    let codes =
        [404, 403, 500].map(|status| fetch_one(Response::new(status, "")).unwrap_err().code);
    assert_eq!(codes, [Code::NotFound, Code::PermissionDenied, Code::Io]);
}

#[test]
fn pages_past_the_size_and_nesting_limits_are_refused() {
    for html in
        ["x".repeat(LARGEST_BODY as usize + 1), "<span>".repeat(1100), "<br>".repeat(200_001)]
    {
        assert_eq!(fetch_one(Response::html(&html)).unwrap_err().code, Code::TooLarge);
    }
    assert_eq!(fetch_one(Response::html(&("<div>".repeat(990) + "deep"))).unwrap(), "deep");
}

#[test]
fn four_redirects_are_followed_and_a_fifth_is_not() {
    let site = Site::new(|request| match request.path[1..].parse::<u32>().unwrap() {
        0 => Response::html("arrived"),
        left => redirect(&format!("/{}", left - 1)),
    });
    let page = LENIENT.fetch(&named(&site, "/4"), &Cancel::default()).unwrap();
    assert_eq!((page.text.as_str(), page.redirected_to), ("arrived", Some(named(&site, "/0"))));
    let error = LENIENT.fetch(&named(&site, "/5"), &Cancel::default()).unwrap_err();
    assert!(error.message.contains("more than 4"), "{error}");
}

#[test]
fn the_real_policy_refuses_loopback_however_it_is_spelled() {
    let site = Site::pages(&[("/", "private")]);
    let strict = Fetcher { objection: address::objection, ..LENIENT };
    for host in
        ["site.test", "127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]"]
    {
        let error = strict.fetch(&format!("http://{host}:{}/", site.port()), &Cancel::default());
        assert!(error.unwrap_err().message.contains("loopback"), "{host}");
    }
    assert!(site.requests().is_empty());
}

#[test]
fn the_address_is_checked_again_after_a_redirect() {
    static CHECKS: AtomicUsize = AtomicUsize::new(0);
    let only_once = |_| (CHECKS.fetch_add(1, Ordering::Relaxed) > 0).then_some("private");
    let inner = Site::pages(&[("/", "private")]);
    let target = inner.url("/");
    let outer = Site::new(move |_| redirect(&target));

    let fetcher = Fetcher { objection: only_once, ..LENIENT };
    let error = fetcher.fetch(&named(&outer, "/"), &Cancel::default()).unwrap_err();
    assert_eq!(error.code, Code::PolicyDenied);
    assert_eq!((outer.requests().len(), inner.requests().len()), (1, 0));
}

#[test]
fn a_redirect_to_credentials_or_another_scheme_is_refused() {
    let inner = Site::pages(&[("/", "private")]);
    for start in ["http://me:secret@", "ftp://"] {
        let error =
            fetch_one(redirect(&format!("{start}127.0.0.1:{}/", inner.port()))).unwrap_err();
        assert!(error.code == Code::PolicyDenied && !error.message.contains("secret"), "{error}");
    }
    assert!(inner.requests().is_empty());
}

#[test]
fn a_name_is_looked_up_once_and_still_sent_as_the_host() {
    static LOOKUPS: AtomicUsize = AtomicUsize::new(0);
    let resolve = |_: &str| {
        LOOKUPS.fetch_add(1, Ordering::Relaxed);
        Ok(vec![HERE])
    };
    let site = Site::pages(&[("/", "hello")]);
    Fetcher { resolve, ..LENIENT }.fetch(&named(&site, "/"), &Cancel::default()).unwrap();
    assert_eq!(LOOKUPS.load(Ordering::Relaxed), 1);
    assert_eq!(site.requests()[0].header("host"), Some(&*format!("site.test:{}", site.port())));
}

#[test]
fn https_starts_a_tls_handshake() {
    let listener = TcpListener::bind((HERE, 0)).unwrap();
    let url = format!("https://site.test:{}/", listener.local_addr().unwrap().port());
    let fetching = thread::spawn(move || LENIENT.fetch(&url, &Cancel::default()));
    let mut record_type = [0];
    listener.accept().unwrap().0.read_exact(&mut record_type).unwrap();
    assert_eq!(record_type, [22]);
    assert_eq!(fetching.join().unwrap().unwrap_err().code, Code::Io);
}

#[test]
fn a_silent_server_is_left_on_timeout_or_cancellation() {
    let silent = || TcpListener::bind((HERE, 0)).unwrap();
    let url = |listener: &TcpListener| format!("http://{}/", listener.local_addr().unwrap());

    let listener = silent();
    let hasty = Fetcher { limit: Duration::from_millis(100), ..LENIENT };
    assert_eq!(hasty.fetch(&url(&listener), &Cancel::default()).unwrap_err().code, Code::Timeout);

    let (listener, cancel) = (silent(), Cancel::default());
    thread::scope(|scope| {
        let fetching = scope.spawn(|| LENIENT.fetch(&url(&listener), &cancel));
        let _connection = listener.accept().unwrap();
        cancel.cancel();
        assert_eq!(fetching.join().unwrap().unwrap_err().code, Code::Cancelled);
    });
}
