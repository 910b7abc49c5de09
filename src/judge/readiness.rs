//! Should today be as planned, easy, or rest? Last night's signals and form, weighed together.

use super::bands;
use super::baseline::{self, Wellness};
use super::calendar::Calendar;
use super::form::Form;
use super::stats::Spread;
use crate::model::day::{Day, Span};
use crate::model::judgment::{ReadinessDay, Row, Signal, SignalName};
use crate::model::labels::{Concern, Position, Readiness};
use crate::model::metric::{Metric, Series};
use crate::model::text::{listing, sentence};
use crate::model::units::MINUTE;

const HRV_MEAN_DAYS: i64 = 7;
const HRV_MEAN_READINGS: usize = 3;
/// A floor under the SD of ln HRV, so that a very steady spell does not make every wobble an alarm.
const LN_HRV_LEAST_SD: f64 = 0.05;
/// Before there is a baseline, a leap is told from this many nights.
const FEW_NIGHTS: usize = 3;
/// Below this CTL, one ordinary session swings TSB / CTL wildly.
const LEAST_CTL_FOR_FORM: f64 = 15.0;

/// What the rest of the judge needs of readiness. Keeping every morning's signals would raise the daemon's memory.
pub struct Mornings {
    /// One for each day, up to today.
    pub labels: Vec<Readiness>,
    pub today: Row<ReadinessDay>,
}

impl Mornings {
    /// Hands each row before today's to `store`.
    pub fn judge(
        wellness: &Wellness,
        form: &Form,
        calendar: &Calendar,
        mut store: impl FnMut(Row<ReadinessDay>),
    ) -> Mornings {
        let unjudged = ReadinessDay { reason: String::new(), signals: Vec::new(), advice: None };
        let mut mornings =
            Mornings { labels: Vec::new(), today: Row::plain(calendar.today, Readiness::Unknown, unjudged) };
        for row in rows(wellness, form, calendar) {
            mornings.labels.push(row.label);
            if row.date == calendar.today { mornings.today = row } else { store(row) }
        }
        mornings
    }

    pub fn on(&self, day: Day) -> Readiness {
        let label =
            usize::try_from(self.today.date - day).ok().and_then(|back| self.labels.iter().nth_back(back));
        label.copied().unwrap_or(Readiness::Unknown)
    }
}

fn rows<'a>(
    wellness: &'a Wellness,
    form: &'a Form,
    calendar: &'a Calendar,
) -> impl Iterator<Item = Row<ReadinessDay>> + 'a {
    let series = |metric| wellness.series(metric).map_or(&[][..], Vec::as_slice);
    let logarithms = |hrv: &Series| hrv.iter().map(|(day, hrv)| (*day, hrv.ln())).collect();
    let nights = Nights {
        sleep: series(Metric::SleepHours),
        naps: series(Metric::NapHours),
        resting_hr: series(Metric::RestingHr),
        ln_hrv: wellness.hrv().iter().map(logarithms).collect(),
    };
    let starts = [wellness.span().map(|span| span.from), form.first_day()];
    let from = starts.into_iter().flatten().fold(calendar.today, Day::min);
    Span { from, to: calendar.today }.iter().map(move |day| {
        let (night, form) = (nights.signals(day), form_signal(form, day));
        let concern =
            |signal: &Option<Signal>| signal.as_ref().map_or(Concern::NotUsed, |signal| signal.concern);
        let label = bands::readiness(night.each_ref().map(concern), concern(&form));
        let signals: Vec<Signal> = night.into_iter().chain([form]).flatten().collect();
        let reason = match label {
            Readiness::Unknown => nights.why_unknown(day, calendar).to_owned(),
            _ => explain(label, &signals),
        };
        Row::plain(day, label, ReadinessDay { reason, signals, advice: None })
    })
}

struct Nights<'a> {
    sleep: &'a [(Day, f64)],
    naps: &'a [(Day, f64)],
    resting_hr: &'a [(Day, f64)],
    /// One series for each scale.
    ln_hrv: Vec<Series>,
}

impl Nights<'_> {
    /// On the scale of the last reading up to a day.
    fn ln_hrv(&self, day: Day) -> &[(Day, f64)] {
        let so_far =
            self.ln_hrv.iter().map(|series| &series[..series.partition_point(|night| night.0 <= day)]);
        so_far.max_by_key(|series| series.last().map(|night| night.0)).unwrap_or_default()
    }

    fn has_arrived(&self, day: Day) -> bool {
        [self.sleep, self.resting_hr, self.ln_hrv(day)].iter().any(|series| on(series, day).is_some())
    }

    /// The week's HRV speaks even if last night's is missing, but only once something of the night has arrived.
    fn signals(&self, day: Day) -> [Option<Signal>; 3] {
        if !self.has_arrived(day) {
            return [None, None, None];
        }
        [self.sleep(day), hrv(self.ln_hrv(day), day), resting_hr(self.resting_hr, day)]
    }

    /// Naps count: the day's own, and the day before's unless they were making up for that day's night.
    fn sleep(&self, day: Day) -> Option<Signal> {
        let night = on(self.sleep, day)?;
        let eve_was_short =
            on(self.sleep, day - 1).is_some_and(|hours| bands::sleep_concern(hours, false) != Concern::Ok);
        let naps_of_the_eve = if eve_was_short { None } else { on(self.naps, day - 1) };
        let naps = on(self.naps, day).unwrap_or(0.0) + naps_of_the_eve.unwrap_or(0.0);
        let position = baseline::against(self.sleep, day, night + naps).0;
        let is_usual = matches!(position, Position::Normal | Position::Elevated);
        let mut text = format!("sleep was {}", spoken(night + naps));
        if naps > 0.0 {
            text += &format!(", with {} of naps", spoken(naps));
        }
        Some(Signal { name: SignalName::Sleep, concern: bands::sleep_concern(night + naps, is_usual), text })
    }

    fn why_unknown(&self, day: Day, calendar: &Calendar) -> &'static str {
        let lately = Span::ending(day, HRV_MEAN_DAYS * 2);
        let has_any = |series: &[(Day, f64)]| !lately.cut(series, |night| night.0).is_empty();
        let is_worn_at_night = has_any(self.sleep) || has_any(self.ln_hrv(day));
        if self.has_arrived(day) {
            "Too few earlier nights to compare last night with."
        } else if is_worn_at_night && !calendar.is_closed(day) && calendar.accounts.is_empty() {
            "Last night's values have not been imported yet."
        } else if is_worn_at_night && !calendar.is_closed(day) {
            "Waiting for last night's upload from the watch."
        } else if has_any(self.resting_hr) && !calendar.is_closed(day) {
            "There is no sleep or HRV to go by, and the day's resting heart rate is not final."
        } else {
            "No sleep, HRV or resting heart rate from that night."
        }
    }
}

fn explain(label: Readiness, signals: &[Signal]) -> String {
    let odd = signals.iter().filter(|signal| matches!(signal.concern, Concern::Mild | Concern::Strong));
    let odd: Vec<String> = odd.map(|signal| signal.text.clone()).collect();
    let finding = match label {
        _ if odd.is_empty() => format!("No concern from {}.", named(signals.iter(), Concern::Ok)),
        Readiness::Go => sentence(&format!("{}, which alone is no alarm", listing(&odd))),
        _ => sentence(&odd.join("; ")),
    };
    match caveat(signals) {
        Some(caveat) if label == Readiness::Go => format!("{finding} {caveat}"),
        _ => finding,
    }
}

/// What a `go` could not go by.
fn caveat(signals: &[Signal]) -> Option<String> {
    let of_the_night = signals.iter().filter(|signal| signal.name != SignalName::Form);
    let unused = named(of_the_night.clone(), Concern::NotUsed);
    if !unused.is_empty() {
        return Some(format!("There are too few nights yet for a usual range of {unused}."));
    }
    let is_only_a_pulse = of_the_night.clone().all(|signal| signal.name == SignalName::RestingHr);
    is_only_a_pulse.then(|| "With no sleep or HRV, that is little to go by.".to_owned())
}

fn named<'a>(signals: impl Iterator<Item = &'a Signal>, concern: Concern) -> String {
    let such = signals.filter(|signal| signal.concern == concern);
    listing(&such.map(|signal| title(signal.name).to_owned()).collect::<Vec<_>>())
}

fn title(name: SignalName) -> &'static str {
    match name {
        SignalName::Sleep => Metric::SleepHours.title(),
        SignalName::Hrv => Metric::Hrv.title(),
        SignalName::RestingHr => Metric::RestingHr.title(),
        SignalName::Form => "form",
    }
}

fn on(series: &[(Day, f64)], day: Day) -> Option<f64> {
    series.binary_search_by_key(&day, |point| point.0).ok().map(|found| series[found].1)
}

/// Rounded down, so that 5 h 59.7 min does not read as the 6 h that would be fine.
fn spoken(hours: f64) -> String {
    (MINUTE * (hours * 60.0 + 1e-6).floor()).spoken()
}

/// The few nights before a day that has no baseline yet: their number, mean and SD.
fn few_nights(series: &[(Day, f64)], day: Day) -> Option<(usize, f64, f64)> {
    let earlier = baseline::window_before(day).cut(series, |point| point.0);
    let spread = Spread::of(earlier.iter().map(|point| point.1)).filter(|spread| spread.n >= FEW_NIGHTS)?;
    Some((spread.n, spread.mean, spread.sample_sd()?))
}

fn early_hrv(ln_hrv: &[(Day, f64)], day: Day) -> Option<(Concern, String)> {
    let last = on(ln_hrv, day)?;
    let was = format!("HRV was {} ms", whole(last.exp()));
    if let Some((nights, mean, sd)) = few_nights(ln_hrv, day)
        && let concern @ (Concern::Mild | Concern::Strong) = bands::early_hrv_concern(mean - last, sd)
    {
        return Some((concern, format!("{was} against {} in the {nights} nights before", whole(mean.exp()))));
    }
    Some((Concern::NotUsed, format!("{was}, with no range yet")))
}

fn early_resting_hr(series: &[(Day, f64)], day: Day, pulse: f64) -> (Concern, String) {
    if let Some((nights, mean, sd)) = few_nights(series, day)
        && let concern @ (Concern::Mild | Concern::Strong) = bands::early_resting_hr_concern(pulse - mean, sd)
    {
        return (concern, format!(" against {} in the {nights} nights before", whole(mean)));
    }
    (Concern::NotUsed, ", with no range yet".to_owned())
}

/// The week's mean of ln HRV against the nights before that week.
fn hrv(ln_hrv: &[(Day, f64)], day: Day) -> Option<Signal> {
    let week = Span::ending(day, HRV_MEAN_DAYS);
    let recent = Spread::of(week.cut(ln_hrv, |point| point.0).iter().map(|point| point.1))?;
    let (_, range) = baseline::against(ln_hrv, week.from, recent.mean);
    let (concern, text) = match range.mean.zip(range.sd) {
        Some((mean, sd)) if recent.n >= HRV_MEAN_READINGS => (
            bands::hrv_concern((recent.mean - mean) / sd.max(LN_HRV_LEAST_SD)),
            format!(
                "HRV averaged {} ms over 7 days against a usual {}",
                whole(recent.mean.exp()),
                whole(mean.exp())
            ),
        ),
        _ => early_hrv(ln_hrv, day)?,
    };
    Some(Signal { name: SignalName::Hrv, concern, text })
}

fn resting_hr(series: &[(Day, f64)], day: Day) -> Option<Signal> {
    let pulse = on(series, day)?;
    let (_, range) = baseline::against(series, day, pulse);
    let (concern, against) = match range.mean.zip(range.sd) {
        Some((mean, sd)) => {
            (bands::resting_hr_concern(pulse - mean, sd), format!(" against a usual {}", whole(mean)))
        }
        None => early_resting_hr(series, day, pulse),
    };
    let text = format!("resting heart rate was {} bpm{against}", whole(pulse));
    Some(Signal { name: SignalName::RestingHr, concern, text })
}

/// The form that the athlete woke up with: the previous day's, if that day is closed.
fn form_signal(form: &Form, day: Day) -> Option<Signal> {
    let eve = form.on(day - 1)?;
    let (concern, text) = if form.is_warming_up(eve.date) {
        (Concern::NotUsed, "form is left out until there is more training history".to_owned())
    } else if form.is_catching_up(eve.date) {
        (Concern::NotUsed, "form is left out while fitness catches up after a gap in the training".to_owned())
    } else if eve.ctl < LEAST_CTL_FOR_FORM {
        (Concern::NotUsed, format!("form is left out while fitness is under {LEAST_CTL_FOR_FORM}"))
    } else {
        let percent =
            bands::shown(eve.tsb() / eve.ctl * 100.0, 0, |percent| bands::form_concern(percent / 100.0));
        (bands::form_concern(eve.tsb() / eve.ctl), format!("form was {:+}% of fitness", whole(percent)))
    };
    Some(Signal { name: SignalName::Form, concern, text })
}

fn whole(value: f64) -> i64 {
    value.round() as i64
}
