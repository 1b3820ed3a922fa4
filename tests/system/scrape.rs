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
