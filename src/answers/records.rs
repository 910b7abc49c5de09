//! `zones_and_records`

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use super::arguments::{Date, arguments};
use super::performance::BestEffort;
use super::summary::Summarised;
use crate::judge::{records, zone_sets};
use crate::model::activity::{ActivityId, Sport};
use crate::model::bests::{Held, Mark, MarksOfMonth, PersonalBest, Records};
use crate::model::day::{Day, Span};
use crate::model::target::PaceName;
use crate::model::text::{joined, listing, sentence};
use crate::model::thresholds::{Name, Thresholds, Told};
use crate::model::units::{Metres, Seconds, Units};
use crate::model::volume::Stride;
use crate::model::zones::{Paces, TrainingPace, ZoneSet};

/// The records that a summary leads with, if they have been set.
const LEADING_FROM: Metres = Metres(5000.0);
const LEADING_POWER: Seconds = Seconds(1200.0);

#[derive(Serialize, JsonSchema)]
pub struct SportThreshold {
    pub sport: Sport,
    #[serde(flatten)]
    pub told: Told,
}

#[derive(Serialize, JsonSchema)]
pub struct Achieved {
    #[serde(flatten)]
    pub effort: BestEffort,
    pub date: Day,
    pub activity_id: ActivityId,
    #[serde(skip)]
    pub mark: Mark,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Record {
    pub sport: Sport,
    #[serde(flatten)]
    pub best: Achieved,
    /// A longer record was faster, and has no samples to give this distance's time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdone: bool,
    pub last_90_days: Option<Achieved>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ZonesAndRecords {
    /// The day whose thresholds and zones these are.
    date: Day,
    pub thresholds: Vec<SportThreshold>,
    pub zones: Vec<ZoneSet>,
    /// Today's.
    pub paces: Vec<TrainingPace>,
    /// Times and powers. The clock runs through pauses.
    pub records: Vec<Record>,
    pub note: Option<String>,
    #[serde(skip)]
    is_of_all_time: bool,
}

arguments!(#[derive(Default)] Scope {
    sport: Option<Sport>,
    /// Narrow the records. Zones are those of `to`
    from: Option<Date>,
    to: Option<Date>,
});

impl Record {
    fn of(own: &PersonalBest, all: &[PersonalBest], units: Units) -> Record {
        let PersonalBest { sport, best, recent } = own.clone();
        let achieved = |Held { mark, day, id }, effort| Achieved { effort, date: day, activity_id: id, mark };
        let result = recent.as_ref().map(|recent| BestEffort::result_of(recent.mark));
        let effort = BestEffort::of(best.mark, sport, units);
        Record {
            sport,
            best: achieved(best, effort),
            outdone: records::is_outdone(own, all),
            last_90_days: recent.zip(result).map(|(recent, result)| achieved(recent, result)),
        }
    }
}

impl View<'_> {
    fn records(&self, span: Option<Span>) -> Result<Vec<PersonalBest>> {
        let Some(span) = span else { return Ok(self.rows.summary::<Records>()?.unwrap_or_default().bests) };
        let mut marked = Vec::new();
        let months = Span { from: Stride::Month.first_day(span.from), ..span };
        self.rows.each_row::<MarksOfMonth>(months, |month| marked.extend(month.detail.activities))?;
        Ok(records::among(&marked, span).bests)
    }

    /// With no sport asked for, the main one and those that have a pace or a power.
    fn thresholds_on(&self, day: Day, only: Option<Sport>) -> Result<Vec<(Sport, Thresholds)>> {
        let mut all = Vec::new();
        for sport in only.map_or(Sport::ENDURANCE.into(), |sport| vec![sport]) {
            let row = self.rows.about_on_or_before::<Thresholds>(sport.into(), day)?;
            all.extend(row.map(|row| (sport, row.detail)));
        }
        let main_sport = self.overview()?.map(|overview| overview.main_sport);
        let main = all.iter().find(|(sport, _)| Some(*sport) == main_sport).or(all.first()).copied();
        all.retain(|(sport, own)| {
            own.ftp.is_some() || own.pace.is_some() || main.is_some_and(|main| main.0 == *sport)
        });
        Ok(all)
    }
}

pub fn zones_and_records(view: &View, Scope { sport, from, to }: Scope) -> Result<ZonesAndRecords> {
    ensure!(view.freshness.judged_at.is_some(), view.no_activity_yet());
    let asked = view.span_of(from, to)?;
    let date = asked.to.min(view.today);
    let mut bests = view.records((asked != Span::ALL).then_some(Span { to: date, ..asked }))?;
    bests.retain(|best| sport.is_none_or(|sport| best.sport == sport));
    let holding = view.thresholds_on(date, sport)?;

    let (mut thresholds, mut zones, mut paces, mut may_be_slow) = (Vec::new(), Vec::new(), Vec::new(), false);
    for (sport, own) in &holding {
        thresholds.extend(
            own.told(*sport, view.units).into_iter().map(|told| SportThreshold { sport: *sport, told }),
        );
        zones.extend(zone_sets::of(*sport, own, view.units));
        if let Some(row) = view.rows.latest::<Paces>(sport.into())?.filter(|_| date == view.today) {
            paces.extend(row.detail.paces);
            may_be_slow |= row.detail.may_be_slow;
        }
    }
    let records: Vec<Record> = bests.iter().map(|best| Record::of(best, &bests, view.units)).collect();
    let has = |wanted: Sport| holding.iter().any(|(sport, _)| *sport == wanted);
    let lacks_ftp = holding.iter().any(|(sport, own)| *sport == Sport::Ride && own.ftp.is_none());
    let remarks = [
        (
            may_be_slow,
            "The paces go by training alone, so you may be faster; a race or `formd threshold set --pace` settles it.",
        ),
        (
            has(Sport::Run) && date == view.today && paces.is_empty(),
            "Paces need a recent run, or `formd threshold set --pace`.",
        ),
        (lacks_ftp, "There is no FTP; `formd threshold set --ftp` gives one."),
        (
            holding.iter().any(|(_, own)| own.floors.is_guess),
            "The heart-rate zones are a guess; `formd threshold set --max-hr` gives yours.",
        ),
        (
            records.is_empty(),
            "A record needs a watch's own file, or a whole activity over a standard distance.",
        ),
    ];
    let note = joined(remarks.map(|(holds, remark)| holds.then(|| remark.to_owned())));
    Ok(ZonesAndRecords { date, thresholds, zones, paces, records, note, is_of_all_time: asked == Span::ALL })
}

impl ZonesAndRecords {
    fn paces_text(&self) -> Option<String> {
        let leading = [PaceName::Easy, PaceName::Tempo, PaceName::Interval];
        let sport = self.paces.first()?.sport;
        let paces = self.paces.iter().filter(|pace| pace.sport == sport && leading.contains(&pace.name));
        let paces: Vec<String> = paces.map(|pace| format!("{} {}", pace.name, pace.text)).collect();
        (!paces.is_empty()).then(|| format!("{sport} paces are {}", listing(&paces)))
    }

    fn threshold_text(&self, name: Name) -> Option<String> {
        let Told { text, origin, .. } =
            &self.thresholds.iter().rfind(|threshold| threshold.told.name == name)?.told;
        Some(format!("{} is {text} ({})", name.title(), origin.phrase()))
    }
}

impl Summarised for ZonesAndRecords {
    fn summary(&self, _: &View) -> String {
        let mut aims: Vec<String> =
            self.paces_text().into_iter().chain(self.threshold_text(Name::Ftp)).collect();
        if aims.is_empty() {
            aims.extend(self.threshold_text(Name::ThresholdHr));
        }
        let leads = |record: &&Record| match record.best.mark {
            Mark::Time(distance, _) => distance >= LEADING_FROM && !record.outdone,
            Mark::Power(duration, _) => duration == LEADING_POWER,
        };
        let told = |record: &&Record| match record.sport {
            Sport::Swim => format!("a swim of {}", record.best.effort.text),
            _ => record.best.effort.text.clone(),
        };
        let mut leading: Vec<&Record> = self.records.iter().filter(leads).collect();
        if leading.is_empty() {
            leading.extend(self.records.last());
        }
        let when = if self.is_of_all_time { "" } else { " in that range" };
        let bests: Vec<String> = leading.iter().map(told).collect();
        let bests = if bests.is_empty() {
            format!("There is no record{when}.")
        } else {
            format!("Bests{when}: {}.", listing(&bests))
        };
        if aims.is_empty() { bests } else { format!("{} {bests}", sentence(&aims.join("; "))) }
    }
}
