//! GPX files. Each track that has times is an activity, whose distance comes from its positions.

use anyhow::Result;

use super::trace::{self, Fix, Trace, Traces};
use super::xml::{self, Element, Visitor};
use super::{Format, OpenFile, Output, Split, Splitter};
use crate::model::source::Source;
use crate::sources::Reader;

pub const FORMAT: Format = Format {
    name: "a GPX file",
    may_be: |_, head| xml::opens(head, "gpx"),
    is_promised_by: |path| path.ends_with(".gpx"),
    largest: trace::LARGEST_FILE,
    split: Splitter::Recording(split),
    reader: Reader { source: Source::Gpx, version: 1, read: trace::read },
};

fn split(file: OpenFile, output: &mut Output) -> Result<Split> {
    let mut gpx = Gpx::default();
    let fault = xml::walk(file.contents, &mut gpx)?;
    gpx.traces.hand_over(Source::Gpx, fault, file.name, output)
}

#[derive(Default)]
struct Gpx {
    traces: Traces,
    fix: Option<Fix>,
}

impl Visitor for Gpx {
    fn open(&mut self, name: &str, element: &Element) -> Result<()> {
        match (name, &mut self.traces.current) {
            ("trk", current) => *current = Some(Trace::default()),
            ("trkseg", Some(trace)) => trace.interrupt(),
            ("trkpt", Some(_)) => {
                let degrees = |name| element.attribute(name).and_then(|text| xml::number(&text));
                let fix = self.fix.insert(Fix::default());
                (fix.latitude, fix.longitude) = (degrees("lat"), degrees("lon"));
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, parent: &str, text: &str) -> Result<()> {
        let Some(trace) = &mut self.traces.current else { return Ok(()) };
        match (name, &mut self.fix) {
            ("trk", _) => self.traces.end(Source::Gpx, true)?,
            ("trkpt", fix) => trace.add(fix.take().unwrap_or_default())?,
            (_, Some(fix)) => fix.read(name, text),
            ("name", None) if parent == "trk" => trace.name = Some(text.to_owned()),
            ("type", None) if parent == "trk" => trace.sport = text.to_owned(),
            _ => {}
        }
        Ok(())
    }
}
