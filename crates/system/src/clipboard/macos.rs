//! The general pasteboard, which does not say who wrote to it.

use std::thread;

use desktop::{LOAN_LIMIT, Result};
use objc2::rc::autoreleasepool;
use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};

use super::{Content, Format, Item, SIZE_LIMIT, Source, Summary, failure};

const TEXT_TYPE: &str = "public.utf8-plain-text";

/// Clipboard managers leave alone what has these, which are from nspasteboard.org.
const MARKS: [&str; 2] = ["org.nspasteboard.TransientType", "org.nspasteboard.ConcealedType"];

/// Each item on the pasteboard, as the bytes of each of its types.
type Items = Vec<Vec<(String, Vec<u8>)>>;

/// A type that marks the content as ours.
const OWN_TYPE: &str = "deskhand.text";

pub(super) fn summary() -> Result<Summary> {
    autoreleasepool(|_| {
        let board = NSPasteboard::generalPasteboard();
        let version = board.changeCount() as i64;
        let types: Vec<_> = board.types().into_iter().flatten().map(|it| it.to_string()).collect();
        let is_ours = types.iter().any(|name| name == OWN_TYPE);
        let source = if is_ours { Source::Deskhand } else { Source::Unknown };
        Ok(Summary {
            content: Content::of(&types),
            formats: Format::among(&types),
            source,
            version,
        })
    })
}

pub(super) fn set(item: &Item) -> Result<()> {
    super::store(item, |text| write(&marked(text, &[OWN_TYPE])).map(drop))
}

pub(super) fn lend(text: &str, _reader: u32) -> Result<Loan> {
    let kept = autoreleasepool(|_| {
        let types = |item: &NSPasteboardItem| {
            let bytes =
                |name: &NSString| Some((name.to_string(), item.dataForType(name)?.to_vec()));
            item.types().iter().filter_map(|name| bytes(&name)).collect()
        };
        let items = NSPasteboard::generalPasteboard().pasteboardItems();
        items.iter().flat_map(|items| items.iter()).map(|item| types(&item)).collect::<Items>()
    });
    if kept.iter().flatten().map(|(_, bytes)| bytes.len()).sum::<usize>() > SIZE_LIMIT {
        return Err(super::item::too_large());
    }
    Ok(Loan(Some((kept, write(&marked(text, &MARKS))?))))
}

/// What was on the pasteboard, and the version that took its place.
pub(super) struct Loan(Option<(Items, isize)>);

impl desktop::Loan for Loan {
    fn is_taken(&self) -> Option<bool> {
        None
    }

    fn end(mut self: Box<Self>) -> Result<()> {
        self.0.take().map_or(Ok(()), put_back)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(kept) = self.0.take() {
            thread::spawn(move || {
                thread::sleep(LOAN_LIMIT);
                put_back(kept)
            });
        }
    }
}

fn put_back((kept, version): (Items, isize)) -> Result<()> {
    let is_ours = NSPasteboard::generalPasteboard().changeCount() == version;
    if is_ours { write(&kept).map(drop) } else { Ok(()) }
}

fn marked(text: &str, marks: &[&str]) -> Items {
    let marks = marks.iter().map(|&mark| (mark.into(), Vec::new()));
    vec![[(TEXT_TYPE.into(), text.into())].into_iter().chain(marks).collect()]
}

/// Returns the pasteboard's new version.
fn write(items: &Items) -> Result<isize> {
    autoreleasepool(|_| {
        let object = |types: &Vec<(String, Vec<u8>)>| {
            let item = NSPasteboardItem::new();
            for (name, bytes) in types {
                item.setData_forType(&NSData::with_bytes(bytes), &NSString::from_str(name));
            }
            ProtocolObject::from_retained(item)
        };
        let objects: Vec<_> = items.iter().map(object).collect();
        let board = NSPasteboard::generalPasteboard();
        let version = board.clearContents();
        let is_set =
            objects.is_empty() || board.writeObjects(&NSArray::from_retained_slice(&objects));
        if is_set { Ok(version) } else { Err(failure("another app wrote to it at the same time")) }
    })
}
