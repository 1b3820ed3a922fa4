//! The binary fetches only public addresses, so here it can only refuse. The unit tests of
//! `system::web` fetch.

use lab::{Desktop, Site, json};

lab::on_both! {
    fn the_machines_own_pages_and_files_are_refused_untouched(desktop: &Desktop) {
        let site = Site::pages(&[("/", "private")]);
        let file = desktop.spell(desktop.write("page.html", "private"));
        let mut server = desktop.serve();
        for (url, why) in [
            (site.url("/"), "loopback"),
            (format!("http://2130706433:{}/", site.port()), "loopback"),
            (format!("http://me:pw@127.0.0.1:{}/", site.port()), "password"),
            (format!("file:///{}", file.trim_start_matches('/')), "only http"),
        ] {
            let reply = server.call("Scrape", json!({"url": url}));
            assert!(reply.code() == "POLICY_DENIED" && reply.message().contains(why), "{reply}");
        }
        assert_eq!(server.call("Scrape", json!({"url": ""})).code(), "INVALID_ARGUMENT");
        assert!(site.requests().is_empty());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_open_page_is_read_and_condensed_where_the_client_can_sample() {
    let desktop = Desktop::linux();
    let site = Site::pages(&[("/", "<title>Prices</title><h1>Fruit</h1><p>Pears cost 3 euros.")]);
    let (url, mut chromium) = (site.url("/"), desktop.chromium(&site.url("/")));
    let _browser = desktop.launch(chromium.arg("--force-renderer-accessibility"), "Prices");
    let scrape = json!({"url": url, "use_dom": true, "query": "price of pears"});

    let mut plain = desktop.serve();
    let raw = lab::wait_for("the page's text", || {
        let reply = plain.call("Scrape", scrape.clone());
        if reply.contains("Pears cost 3 euros.") { Ok(reply) } else { Err(reply) }
    });
    assert!(raw.text().starts_with(&format!("URL: {url}\nContent:\nReached top\n")), "{raw}");
    raw.assert_contains("Reached bottom").assert_contains("`query` needs sampling");
    let elsewhere = json!({"url": site.url("/elsewhere"), "use_dom": true});
    assert_eq!(plain.call("Scrape", elsewhere).code(), "NOT_FOUND");

    let mut sampler =
        lab::Client::spawn(desktop.deskhand(&["serve"]).env("DESKHAND_APP_TIMEOUT", "60"));
    sampler.initialize(json!({"sampling": {}}));
    for (answer, expected) in
        [("Three euros.", "Content:\nThree euros.\n"), ("", "Sampling failed")]
    {
        let pending = sampler.begin("Scrape", scrape.clone());
        let request = sampler.incoming("sampling/createMessage");
        let prompt = request["params"]["messages"].to_string();
        assert!(prompt.contains("price of pears") && prompt.contains("Pears cost"), "{prompt}");
        let content = json!({"type": "text", "text": answer});
        sampler
            .respond(&request, json!({"role": "assistant", "model": "test", "content": content}));
        sampler.finish(pending).assert_contains(expected);
    }
}
