//! A walk through an XML file, in one pass. An entity that the file declares is never expanded, and nothing is fetched.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::BROKEN;

const DEEPEST: usize = 64;
const LONGEST_NAME: usize = 1000;
/// A tag, a comment or the text between them, which is all that is held of the file at a time.
const LARGEST_PIECE: u64 = 8 << 20;
/// An element's text is read to this many bytes.
const LONGEST_TEXT: usize = 500;

/// Elements are named in lower case, without their prefix.
pub trait Visitor {
    fn open(&mut self, name: &str, element: &Element) -> Result<()>;
    /// `parent` is empty for the root.
    fn close(&mut self, name: &str, parent: &str, text: &str) -> Result<()>;
}

pub struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes
            .find(|attribute| attribute.key.local_name().into_inner().eq_ignore_ascii_case(name))?;
        Some(found.value.trim().to_owned())
    }
}

/// Whether a file's first bytes are XML that opens an element of this name.
pub fn opens(head: &[u8], root: &str) -> bool {
    let head = encoding_rs::UTF_8.decode(head).0.to_lowercase();
    let is_root = |tag: &str| {
        let name = tag
            .split(|mark: char| mark.is_whitespace() || matches!(mark, '>' | '/'))
            .next()
            .unwrap_or_default();
        name.rsplit(':').next() == Some(root)
    };
    head.trim_start().starts_with('<') && head.split('<').any(is_root)
}

/// A number, with a point or a comma.
pub fn number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok().filter(|number: &f64| number.is_finite())
}

/// Visits all that can be read. Returns what is wrong with the rest, if the file does not end as it should.
pub fn walk(contents: &mut dyn Read, visitor: &mut impl Visitor) -> Result<Option<String>> {
    let decoded =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(contents);
    let mut reader = Reader::from_reader(BufReader::new(decoded).take(0));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut open, mut text): (Vec<String>, String) = (Vec::new(), String::new());
    let mut piece = Vec::new();
    loop {
        piece.clear();
        reader.get_mut().set_limit(LARGEST_PIECE + 1);
        let event = reader.read_event_into(&mut piece);
        ensure!(
            reader.get_ref().limit() > 0,
            "a tag, comment or text is over the limit of {} MiB",
            LARGEST_PIECE >> 20
        );
        match event {
            Ok(Event::Start(element)) => {
                ensure!(
                    element.name().into_inner().len() <= LONGEST_NAME,
                    "an element's name is over the limit of {LONGEST_NAME} bytes"
                );
                ensure!(open.len() < DEEPEST, "its elements are nested deeper than the limit of {DEEPEST}");
                let name = element.local_name().into_inner().to_ascii_lowercase();
                visitor.open(&name, &Element(&element))?;
                open.push(name);
                text.clear();
            }
            Ok(Event::End(_)) => {
                let name = open.pop().unwrap_or_default();
                visitor.close(&name, open.last().map_or("", String::as_str), text.trim())?;
                text.clear();
            }
            Ok(Event::Text(part)) => append(&mut text, &part),
            Ok(Event::CData(part)) => append(&mut text, &part),
            Ok(Event::GeneralRef(reference)) => append(&mut text, &resolved(&reference)),
            Ok(Event::Eof) if open.is_empty() => return Ok(None),
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_)) => {
                return Ok(Some("it is cut short".to_owned()));
            }
            Err(quick_xml::Error::Io(error)) => return Err(error).context(BROKEN),
            Err(_) => return Ok(Some(format!("it is damaged at byte {}", reader.error_position()))),
            Ok(_) => {}
        }
    }
}

fn append(text: &mut String, part: &str) {
    let part = if text.is_empty() { part.trim_start() } else { part };
    text.push_str(&part[..part.floor_char_boundary(LONGEST_TEXT.saturating_sub(text.len()))]);
}

/// A character, or one of XML's own five entities. Any other stays as it was written.
fn resolved(reference: &BytesRef) -> String {
    match (reference.resolve_char_ref(), resolve_xml_entity(reference)) {
        (Ok(Some(character)), _) => character.to_string(),
        (_, Some(text)) => text.to_owned(),
        _ => format!("&{};", &**reference),
    }
}
