//! Training Center files: activities with their laps and samples.

use anyhow::Result;

use super::trace::{self, Fix, Stamp, Trace, Traces};
use super::xml::{self, Element, Visitor};
use super::{Format, OpenFile, Output, Split, Splitter};
use crate::model::activity::{Lap, LapRole};
use crate::model::source::Source;
use crate::model::units::{Bpm, Measure};
use crate::sources::Reader;

pub const FORMAT: Format = Format {
    name: "a TCX file",
    may_be: |_, head| xml::opens(head, "trainingcenterdatabase"),
    is_promised_by: |path| path.ends_with(".tcx"),
    largest: trace::LARGEST_FILE,
    split: Splitter::Recording(split),
    reader: Reader { source: Source::Tcx, version: 1, read: trace::read },
};

fn split(file: OpenFile, output: &mut Output) -> Result<Split> {
    let mut tcx = Tcx::default();
    let fault = xml::walk(file.contents, &mut tcx)?;
    tcx.traces.hand_over(Source::Tcx, fault, file.name, output)
}

#[derive(Default)]
struct Tcx {
    traces: Traces,
    fix: Option<Fix>,
}

impl Visitor for Tcx {
    fn open(&mut self, name: &str, element: &Element) -> Result<()> {
        if name == "activity" {
            let mut trace = Trace::default();
            trace.sport = element.attribute("sport").unwrap_or_default();
            self.traces.current = Some(trace);
        }
        let Some(trace) = &mut self.traces.current else { return Ok(()) };
        match name {
            "trackpoint" => self.fix = Some(Fix::default()),
            "track" => trace.interrupt(),
            "lap" => {
                self.traces.tally.laps.add(1)?;
                let began = element.attribute("starttime").and_then(|time| Stamp::read(&time));
                if let Some(began) = began {
                    trace.saw(began);
                }
                trace.laps.push((began.map(|began| began.second), Lap::new(LapRole::Work)));
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, parent: &str, text: &str) -> Result<()> {
        let Some(trace) = &mut self.traces.current else { return Ok(()) };
        // A heart rate is wrapped in an element of its own.
        let name = if name == "value" { parent } else { name };
        match (name, &mut self.fix) {
            ("activity", _) => self.traces.end(Source::Tcx, true)?,
            ("trackpoint", fix) => trace.add(fix.take().unwrap_or_default())?,
            (_, Some(fix)) => fix.read(name, text),
            (_, None) => read_lap(trace, name, text),
        }
        Ok(())
    }
}

fn read_lap(trace: &mut Trace, name: &str, text: &str) {
    fn measure<M: Measure>(text: &str) -> Option<M> {
        M::measured(xml::number(text)?)
    }
    let Some((_, lap)) = trace.laps.last_mut() else { return };
    match name {
        "totaltimeseconds" => lap.duration = measure(text),
        "distancemeters" => lap.distance = measure(text),
        "averageheartratebpm" => lap.mean_hr = measure(text).or(lap.mean_hr),
        "avgwatts" => lap.power = measure(text),
        "intensity" if text.eq_ignore_ascii_case("resting") => lap.role = LapRole::Recovery,
        "maximumheartratebpm" if measure::<Bpm>(text) > trace.max_hr => trace.max_hr = measure(text),
        _ => {}
    }
}
