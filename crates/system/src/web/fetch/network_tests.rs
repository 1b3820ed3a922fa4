//! A firm's network: a proxy, and a certificate authority of its own. Both are named in the
//! environment, so each fetch runs in a process of its own. Every name resolves to loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc;
use std::{env, fs, thread};

use lab::Site;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::*;

/// What the child process runs.
#[test]
#[ignore = "the other tests run it"]
fn fetch_as_told() {
    let fetcher = Fetcher {
        resolve: |_| Ok(vec![Ipv4Addr::LOCALHOST.into()]),
        objection: if env::var_os("STRICT").is_some() { address::objection } else { |_| None },
        proxy: route::system_proxy,
        limit: Duration::from_secs(120),
    };
    let page = fetcher.fetch(&env::var("URL").unwrap(), &Cancel::default());
    eprintln!("{}", page.map_or_else(|error| error.message, |page| page.text));
}

fn fetch_with(url: &str, variables: &[(&str, &str)]) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["fetch_as_told", "--ignored", "--nocapture"]).env_clear().env("URL", url);
    lab::run(child.envs(variables.iter().copied())).stderr.trim().to_owned()
}

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

fn request_head(client: impl Read) -> String {
    let lines = BufReader::new(client).lines().map_while(io::Result::ok);
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A proxy that tunnels to the port `site` whatever it is asked: its URL, and what it was asked.
fn proxy_to(site: u16) -> (String, mpsc::Receiver<String>) {
    let ((listener, port), (tell, asked)) = (listen(), mpsc::channel());
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            tell.send(request_head(&client)).unwrap();
            let site = TcpStream::connect((Ipv4Addr::LOCALHOST, site)).unwrap();
            (&client).write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            for (from, to) in [(&client, &site), (&site, &client)] {
                let [mut from, mut to] = [from, to].map(|end| end.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    (format!("http://me:p%40ss@localhost:{port}"), asked)
}

/// Serves `site.test` by TLS: its port, and its authority's certificate.
fn secure_site() -> (u16, String) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let own = CertificateParams::new(["site.test".to_owned()]).unwrap().signed_by(&key, &authority);
    let config = ServerConfig::builder_with_provider(ring()).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![own.unwrap().into()], key.into()).unwrap());
    let (listener, port) = listen();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let mut tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), client);
            if !request_head(&mut tls).is_empty() {
                tls.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nsealed").unwrap();
            }
        }
    });
    (port, authority.pem())
}

#[test]
fn the_proxy_is_asked_for_the_checked_address_and_never_for_a_refused_one() {
    let site = Site::pages(&[("/", "hello")]);
    let (port, (proxy, asked)) = (site.port(), proxy_to(site.port()));
    let (url, proxy) = (format!("http://site.test:{port}/"), ("http_proxy", &*proxy));

    assert_eq!(fetch_with(&url, &[proxy]), "hello");
    let head = asked.try_recv().unwrap();
    assert!(head.starts_with(&format!("CONNECT 127.0.0.1:{port} ")), "{head}");
    assert!(head.contains("Basic bWU6cEBzcw==") && !head.contains("site.test"), "{head}");
    assert_eq!(site.requests()[0].header("host"), Some(&*format!("site.test:{port}")));

    assert!(fetch_with(&url, &[proxy, ("STRICT", "1")]).contains("loopback"));
    assert_eq!(fetch_with(&url, &[proxy, ("no_proxy", ".test")]), "hello");
    assert!(asked.try_recv().is_err());
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password_and_is_not_gone_round() {
    let (site, (listener, port)) = (Site::pages(&[("/", "hello")]), listen());
    thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        request_head(&client);
        client.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n").unwrap();
    });
    let error = fetch_with(&site.url("/"), &[("ALL_PROXY", &format!("me:hush@localhost:{port}"))]);
    assert!(
        error.contains(&format!("proxy localhost:{port}")) && !error.contains("hush"),
        "{error}"
    );
    assert!(site.requests().is_empty());
}

#[test]
fn the_systems_roots_are_trusted_for_the_sites_name_directly_and_through_a_proxy() {
    let ((port, authority), folder) = (secure_site(), tempfile::tempdir().unwrap());
    let file = folder.path().join("roots.pem");
    fs::write(&file, authority).unwrap();
    let (roots, (proxy, asked)) = (("SSL_CERT_FILE", file.to_str().unwrap()), proxy_to(port));
    let url = format!("https://site.test:{port}/");

    assert!(fetch_with(&url, &[]).contains("certificate"));
    assert_eq!(fetch_with(&url, &[roots]), "sealed");
    assert_eq!(fetch_with(&url, &[roots, ("HTTPS_PROXY", &proxy)]), "sealed");
    assert_eq!(asked.try_iter().count(), 1);
    assert!(fetch_with(&url.replace("site", "other"), &[roots]).contains("not valid for name"));
}
