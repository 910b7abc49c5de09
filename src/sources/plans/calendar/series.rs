//! The days of an event. A rule is expanded on the event's own wall clock, so that no host's zone comes into it,
//! and exceptions are matched by the day, however each is written.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};
use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz as Zone;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarEntry, ICalendarFrequency as Frequency, ICalendarParameterName,
    ICalendarPeriod, ICalendarProperty as Property, ICalendarRecurrenceRule as Rule, ICalendarValue as Value,
};
use chrono::{Datelike, FixedOffset, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Timelike};
use chrono_tz::Tz;

use crate::model::day::Day;

const ENDLESS_RULE_DAYS: i64 = 365;
/// Enough for a daily rule that began a lifetime ago.
const MOST_OCCURRENCES: usize = 30_000;

/// The zones that a calendar defines. One whose name is not known stands at its offset in summer.
pub struct Zones<'c>(HashMap<&'c str, Zone>);

impl<'c> Zones<'c> {
    pub fn of(calendar: &'c ICalendar) -> Zones<'c> {
        let by_offset = |definition: &'c ICalendarComponent| {
            let periods = definition.component_ids.iter().filter_map(|id| calendar.component_by_id(*id));
            let offsets = periods.filter_map(|period| {
                period.property(&Property::Tzoffsetto)?.values.first()?.as_partial_date_time()
            });
            let seconds = offsets.map(|offset| {
                let minutes =
                    i32::from(offset.tz_hour.unwrap_or(0)) * 60 + i32::from(offset.tz_minute.unwrap_or(0));
                if offset.tz_minus { -60 * minutes } else { 60 * minutes }
            });
            Some((
                super::text_of(definition, &Property::Tzid),
                Zone::Fixed(FixedOffset::east_opt(seconds.max()?)?),
            ))
        };
        Zones(
            calendar
                .timezones()
                .filter_map(|definition| definition.timezone().or_else(|| by_offset(definition)))
                .collect(),
        )
    }

    fn time(&self, entry: &ICalendarEntry, value: &Value) -> Option<Time> {
        let written = match value {
            Value::Period(ICalendarPeriod::Range { start, .. } | ICalendarPeriod::Duration { start, .. }) => {
                start
            }
            _ => value.as_partial_date_time()?,
        };
        let named = entry.tz_id().and_then(|name| self.0.get(name).copied().or_else(|| name.parse().ok()));
        let is_utc = entry.tz_id().is_some_and(|name| {
            ["UTC", "ETC/UTC", "GMT", "ETC/GMT", "Z"].contains(&name.to_uppercase().as_str())
        });
        Time::of(written, if is_utc { Some(UTC) } else { named })
    }

    fn times(&self, component: &ICalendarComponent, property: &Property) -> Vec<Time> {
        let entries = component.properties(property);
        entries.flat_map(|entry| entry.values.iter().filter_map(|value| self.time(entry, value))).collect()
    }
}

const UTC: Zone = Zone::Tz(Tz::UTC);

#[derive(Debug, Clone, Copy)]
pub struct Time {
    wall: NaiveDateTime,
    /// None for a whole day, and for a time that floats.
    zone: Option<Zone>,
    is_whole_day: bool,
}

impl Time {
    fn of(written: &PartialDateTime, named: Option<Zone>) -> Option<Time> {
        let read = written.to_date_time()?;
        let zone =
            read.offset.map(|offset| if offset.local_minus_utc() == 0 { UTC } else { Zone::Fixed(offset) });
        let is_whole_day = !written.has_time();
        Some(Time { wall: read.date_time, zone: zone.or(named).filter(|_| !is_whole_day), is_whole_day })
    }

    /// What a clock in that zone shows then.
    fn on_clock(self, zone: Option<Zone>) -> NaiveDateTime {
        let instant = self.zone.and_then(|own| own.from_local_datetime(&self.wall).earliest());
        instant.zip(zone).map_or(self.wall, |(instant, zone)| instant.with_timezone(&zone).naive_local())
    }
}

pub struct Event<'c> {
    pub component: &'c ICalendarComponent,
    start: Time,
    /// How many days it lasts.
    pub days: i64,
    /// The occurrence of its series that it stands for.
    pub replaces: Option<Time>,
    added: Vec<Time>,
    excepted: Vec<Time>,
    athletes_zone: Tz,
}

pub struct Occurrence<'e> {
    pub day: Day,
    /// The series, or the event that has taken over from it.
    pub event: &'e Event<'e>,
}

impl<'c> Event<'c> {
    pub fn of(component: &'c ICalendarComponent, zones: &Zones, athletes_zone: Tz) -> Result<Event<'c>> {
        let one = |property: Property| zones.times(component, &property).pop();
        let replaces = one(Property::RecurrenceId);
        let start = one(Property::Dtstart).or(replaces).context("its DTSTART is missing or is not a date")?;
        super::checked(Day::of(start.wall))?;
        let duration = match component.property(&Property::Duration).and_then(|entry| entry.values.first()) {
            Some(Value::Duration(duration)) => duration.to_time_delta().map(|duration| duration.num_days()),
            _ => None,
        };
        let end = one(Property::Dtend).map(|end| Day::of(end.on_clock(start.zone)) - Day::of(start.wall));
        Ok(Event {
            component,
            start,
            days: end.or(duration).unwrap_or(0),
            replaces,
            added: zones.times(component, &Property::Rdate),
            excepted: zones.times(component, &Property::Exdate),
            athletes_zone: super::extension(component, "X-USER-TIMEZONE")
                .and_then(|name| name.parse().ok())
                .unwrap_or(athletes_zone),
        })
    }

    /// A time in UTC belongs to the athlete's day; any other is already a wall clock.
    pub fn takes_its_day_from(&self) -> Option<Tz> {
        (self.start.zone == Some(UTC)).then_some(self.athletes_zone)
    }

    fn day_of(&self, wall: NaiveDateTime) -> Day {
        self.takes_its_day_from().map_or(Day::of(wall), |zone| Day::at(wall.and_utc(), zone))
    }

    pub fn day(&self) -> Day {
        self.day_of(self.start.wall)
    }

    pub fn is_whole_day(&self) -> bool {
        self.start.is_whole_day
    }

    pub fn time_of_day(&self) -> NaiveTime {
        self.start.wall.time()
    }

    pub fn repeats(&self) -> bool {
        self.replaces.is_none() && self.component.has_property(&Property::Rrule)
    }

    fn rule(&self) -> Option<&Rule> {
        match self.component.property(&Property::Rrule)?.values.first()? {
            Value::RecurrenceRule(rule) if self.repeats() => Some(rule),
            _ => None,
        }
    }

    pub fn is_endless(&self) -> bool {
        self.rule().is_some_and(|rule| rule.count.is_none() && rule.until.is_none())
    }

    /// Its rule may go for centuries without a day, and all that time would be searched.
    pub fn may_be_rare(&self) -> bool {
        self.rule().is_some_and(|rule| {
            let filters = [
                rule.bymonth.len(),
                rule.bymonthday.len(),
                rule.byyearday.len(),
                rule.byweekno.len(),
                rule.bysetpos.len(),
            ];
            let keeps_its_weekday = rule.freq == Frequency::Daily && rule.interval.unwrap_or(1) % 7 == 0;
            filters.iter().any(|values| *values > 0)
                || rule.byday.iter().any(|day| day.ordwk.is_some() || keeps_its_weekday)
        })
    }

    /// The day of this series that a time names.
    fn named_day(&self, time: Time) -> Day {
        if time.is_whole_day || self.start.is_whole_day {
            Day::of(time.wall)
        } else {
            self.day_of(time.on_clock(self.start.zone))
        }
    }

    pub fn days_by_rule(&self, today: Day) -> Result<BTreeSet<Day>> {
        Ok(self.by_rule(today)?.into_iter().map(|wall| self.day_of(wall)).collect())
    }

    /// Those days and any that are added, in order, less those that are excepted or that one of `overrides` stands for.
    pub fn occurrences<'e>(
        &'e self,
        mut days: BTreeSet<Day>,
        overrides: &[&'e Event<'e>],
    ) -> Vec<Occurrence<'e>> {
        days.extend(self.added.iter().map(|time| self.named_day(*time)));
        let replaced = |other: &Event| other.replaces.map(|time| self.named_day(time));
        for day in self
            .excepted
            .iter()
            .map(|time| self.named_day(*time))
            .chain(overrides.iter().filter_map(|other| replaced(other)))
        {
            days.remove(&day);
        }
        let takes_over = |other: &&&Event| {
            other
                .component
                .property(&Property::RecurrenceId)
                .is_some_and(|id| id.has_parameter(&ICalendarParameterName::Range))
        };
        let mut successors: Vec<(Day, &Event)> = overrides
            .iter()
            .filter(takes_over)
            .filter_map(|other| Some((replaced(other)?, *other)))
            .collect();
        successors.sort_by_key(|(from, _)| *from);
        let occurrence =
            |day: Day| match successors[..successors.partition_point(|(from, _)| *from < day)].last() {
                Some(&(from, event)) => Occurrence { day: day + (event.day() - from), event },
                None => Occurrence { day, event: self },
            };
        days.into_iter().map(occurrence).collect()
    }

    fn by_rule(&self, today: Day) -> Result<Vec<NaiveDateTime>> {
        if !self.repeats() {
            return Ok(vec![self.start.wall]);
        }
        let mut rule = self.rule().context("its repeat rule cannot be read")?.clone();
        ensure!(
            !matches!(rule.freq, Frequency::Hourly | Frequency::Minutely | Frequency::Secondly),
            "it repeats more often than daily"
        );
        let last = match rule.until.as_ref().and_then(|until| Time::of(until, None)) {
            Some(until) if until.is_whole_day => end_of(Day::of(until.wall)),
            Some(until) if self.start.is_whole_day => self.whole_days_until(until),
            Some(until) => until.on_clock(self.start.zone),
            None if rule.count.is_none() => end_of(self.day().max(today) + ENDLESS_RULE_DAYS),
            None => end_of(Day::LATEST),
        };
        if last < self.start.wall {
            return Ok(vec![self.start.wall]);
        }
        // The count is kept here, since the search is to stop at whichever of the two ends comes first.
        let most = rule.count.take().map_or(usize::MAX, |count| count as usize).min(MOST_OCCURRENCES + 1);
        rule.until = Some(floating(last.min(end_of(Day::LATEST))));
        (rule.byhour, rule.byminute, rule.bysecond) = Default::default();
        let entry = |name, value| ICalendarEntry { name, params: Vec::new(), values: vec![value] };
        let entries = vec![
            entry(Property::Dtstart, Value::PartialDateTime(Box::new(floating(self.start.wall)))),
            entry(Property::Rrule, Value::RecurrenceRule(Box::new(rule))),
        ];
        let component_type = self.component.component_type.clone();
        let alone = ICalendar {
            components: vec![ICalendarComponent { component_type, entries, component_ids: Vec::new() }],
        };
        let expanded = alone.expand_dates(Zone::Floating, most);
        if let Some(failure) = expanded.errors.first() {
            bail!("its repeat rule cannot be read ({})", failure.error);
        }
        ensure!(expanded.events.len() <= MOST_OCCURRENCES, "it repeats more than {MOST_OCCURRENCES} times");
        let times = expanded.events.iter().map(|event| event.start.naive_local());
        Ok(times.filter(|time| Day::checked(time.date()).is_some()).collect())
    }

    /// Some programs end a series of whole days at the last one's midnight in the athlete's zone, written in UTC.
    fn whole_days_until(&self, until: Time) -> NaiveDateTime {
        let local = until.on_clock(Some(Zone::Tz(self.athletes_zone)));
        if local.time() == NaiveTime::MIN { local } else { until.wall }
    }
}

fn end_of(day: Day) -> NaiveDateTime {
    day.midnight() + TimeDelta::seconds(86_399)
}

fn floating(time: NaiveDateTime) -> PartialDateTime {
    PartialDateTime {
        year: u16::try_from(time.year()).ok(),
        month: Some(time.month() as u8),
        day: Some(time.day() as u8),
        hour: Some(time.hour() as u8),
        minute: Some(time.minute() as u8),
        second: Some(time.second() as u8),
        ..PartialDateTime::default()
    }
}
