//! LibreOffice on flat OpenDocument files, which a test can write and read as text.

use std::fs;
use std::path::PathBuf;

use crate::{App, Client, Desktop, Reply, json, wait_for};

/// A file called `work`, open in LibreOffice on a desktop of its own.
pub struct Office {
    /// A server on that desktop.
    pub server: Client,
    /// The file.
    pub file: PathBuf,
    _app: App,
    /// The desktop.
    pub desktop: Desktop,
}

impl Office {
    /// A text document. Its styles are `Break`, which starts a page, `Red`, and `Heading_20_1`.
    pub fn text(body: &str) -> Self {
        Self::open("text", "work.fodt", body)
    }

    /// A sheet, of which `rows` has a tab between cells.
    pub fn sheet(rows: &[impl AsRef<str>]) -> Self {
        let cell = |text: &str| match text.parse::<f64>() {
            _ if text.is_empty() => "<table:table-cell/>".to_owned(),
            Ok(_) => format!("<table:table-cell office:value-type='float' office:value='{text}'/>"),
            Err(_) => format!(
                "<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
            ),
        };
        let row = |row: &str| {
            format!(
                "<table:table-row>{}</table:table-row>",
                String::from_iter(row.split('\t').map(cell))
            )
        };
        let rows = String::from_iter(rows.iter().map(|it| row(it.as_ref())));
        Self::open(
            "spreadsheet",
            "work.fods",
            &format!("<table:table table:name='S'>{rows}</table:table>"),
        )
    }

    /// One slide, with empty placeholders for a title and an outline.
    pub fn slide() -> Self {
        let placeholder = |class, top| {
            format!(
                "<draw:frame presentation:style-name='Slide' presentation:class='{class}' presentation:placeholder='true' \
                 svg:x='2cm' svg:y='{top}cm' svg:width='16cm' svg:height='5cm'><draw:text-box/></draw:frame>"
            )
        };
        let page = format!(
            "<draw:page>{}{}</draw:page>",
            placeholder("title", 1),
            placeholder("outline", 8)
        );
        Self::open("presentation", "work.fodp", &page)
    }

    fn open(kind: &str, name: &str, body: &str) -> Self {
        let own = ["office", "presentation", "style", "table", "text"].map(|it| (it, it));
        let spaces = own.into_iter().chain([
            ("draw", "drawing"),
            ("fo", "xsl-fo-compatible"),
            ("svg", "svg-compatible"),
        ]);
        let spaces = spaces.map(|(prefix, name)| {
            format!("xmlns:{prefix}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0' ")
        });
        let document = format!(
            r#"<?xml version="1.0"?><office:document {} office:version="1.2"
                office:mimetype="application/vnd.oasis.opendocument.{kind}">{STYLES}
                <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"#,
            String::from_iter(spaces)
        );
        let desktop = Desktop::linux();
        desktop.person().move_to([0, 0]);
        let file = desktop.write(name, document);
        let mut office = desktop.command("soffice");
        let app = desktop.launch(office.args(["--norestore", "--nologo"]).arg(&file), name);
        Self { server: desktop.serve(), file, _app: app, desktop }
    }

    /// Waits for a snapshot of its window that holds `part`.
    #[track_caller]
    pub fn look_for(&mut self, part: &str) -> Reply {
        self.server.wait_for_reply("Snapshot", json!({"window": "work.fod"}), part)
    }

    /// Saves, and gives the [`paragraphs`](Self::paragraphs) of the file.
    #[track_caller]
    pub fn save(&mut self) -> Vec<String> {
        self.server.ok("Shortcut", json!({"shortcut": "ctrl+s", "window": "work.fod"}));
        Self::paragraphs(&Self::saved_body(&self.file))
    }

    /// The body of `file`, once LibreOffice has written it.
    #[track_caller]
    pub fn saved_body(file: &std::path::Path) -> String {
        wait_for("the file is saved", || {
            let text = fs::read_to_string(file).unwrap_or_default();
            let is_saved = text.contains("<office:meta>") && text.contains("</office:document>");
            let body = text.split_once("<office:body>").filter(|_| is_saved);
            body.map(|(_, body)| body.to_owned()).ok_or("the old file")
        })
    }

    /// The text of each paragraph and heading in `body`. Each cell that holds something has one.
    pub fn paragraphs(body: &str) -> Vec<String> {
        let without_tags = |paragraph: &str| {
            let paragraph = paragraph.split("</text:p>").next().unwrap_or_default();
            let text: String =
                paragraph.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
            text.trim().replace("&quot;", "\"")
        };
        body.replace("text:h", "text:p").split("<text:p").skip(1).map(without_tags).collect()
    }
}

const STYLES: &str = "<office:styles>\
    <style:style style:name='Heading_20_1' style:display-name='Heading 1' style:family='paragraph' style:default-outline-level='1'/>\
    </office:styles><office:automatic-styles>\
    <style:style style:name='Break' style:family='paragraph' style:parent-style-name='Heading_20_1'>\
    <style:paragraph-properties fo:break-before='page'/></style:style>\
    <style:style style:name='Red' style:family='text'><style:text-properties fo:font-weight='bold' fo:color='#ff0000'/></style:style>\
    <style:style style:name='Slide' style:family='presentation'/>\
    </office:automatic-styles>";
