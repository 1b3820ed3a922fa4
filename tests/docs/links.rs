//! Links and pictures within the checkout.

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::Page;

fn relative_links(page: &Page) -> Vec<String> {
    let links = page.events().filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    links.filter(|link| !link.contains(':')).map(|link| link.into_string()).collect()
}

/// The page's headings, as GitHub spells them after a `#`.
fn anchors(page: &Page) -> Vec<String> {
    let (mut anchors, mut text) = (Vec::new(), String::new());
    for event in page.events() {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::End(TagEnd::Heading(_)) => {
                text.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(text.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    path.exists() && (anchor.is_empty() || anchors(&Page::open(path)).iter().any(|it| it == anchor))
}

#[test]
fn every_relative_link_resolves() {
    let pages = Page::all();
    let links =
        pages.iter().flat_map(|page| relative_links(page).into_iter().map(move |it| (page, it)));
    let (sound, broken): (Vec<_>, Vec<_>) = links.partition(|(page, link)| resolves(page, link));
    let broken: Vec<_> = broken.iter().map(|(page, link)| (&page.path, link)).collect();
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(!sound.is_empty());
}
