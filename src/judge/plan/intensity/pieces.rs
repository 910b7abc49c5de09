//! A workout of repeats or steps, checked one by one, and told as it happened.

use super::aims::{Aim, Range};
use super::asked::Pieces;
use super::check::{Check, Reading};
use super::work::{Likeness, Work};
use super::{Finding, Grader};
use crate::judge::activities::{Activity, Sensor, laps};
use crate::judge::bands;
use crate::judge::stats::Spread;
use crate::model::analysis::Bout;
use crate::model::judgment::RepeatResult;
use crate::model::labels::{Effort, Intensity};
use crate::model::text::{count, in_words, listing};
use crate::model::units::{Bpm, Measure, Units};
use crate::model::workout::Length;

/// The last repeats faded if each is this far below the mean of those before them.
const FADED_BY: f64 = 0.02;
/// Half, and what a watch and the edges of a repeat may add to it.
const HALF_AS_MEASURED: f64 = 0.55;
const MOST_STEPS_TOLD: usize = 4;

struct Checked {
    bout: Bout,
    aim: Option<Aim>,
    reading: Option<Reading>,
    intensity: Intensity,
    /// Why it is unverified.
    lack: Option<String>,
}

impl Grader<'_> {
    /// None where there is neither a target nor anything that shows the work.
    pub(super) fn by_pieces(&self, parts: &[&Activity], pieces: &Pieces) -> Option<Finding> {
        let Some(work) = self.find_work(parts, pieces) else { return self.without_work(parts, pieces) };
        let Work { activity, likeness, repeats } = &work;
        let check = |(place, bout): (usize, &Bout)| self.check(activity, bout, pieces, place);
        let checked: Vec<Checked> = repeats.bouts.iter().enumerate().map(check).collect();
        let told = Telling { checked: &checked, activity, units: self.units };
        if *likeness == Likeness::Hardest {
            return Some(self.without_repeats(&told));
        }
        let asked = if pieces.is_counted() && *likeness == Likeness::AsAsked {
            pieces.all.len()
        } else {
            checked.len()
        };
        let is_cut_short = *likeness == Likeness::Other && is_half_the_work(&repeats.bouts, pieces);
        let intensity = if is_cut_short { Intensity::TooEasy } else { overall(&checked, asked) };
        let mut clauses = vec![match likeness {
            _ if checked.len() == 1 && asked == 1 => told.one(&checked[0]),
            Likeness::Other => {
                format!("{} of other lengths than asked, {}", count(checked.len(), "repeat"), told.mean())
            }
            _ if !told.has_one_aim() => told.each(asked),
            _ if checked.len() > asked => {
                format!("{} where {asked} were asked, {}", count(checked.len(), "repeat"), told.mean())
            }
            _ => format!("{} of {asked} repeats {}", checked.len(), told.mean()),
        }];
        clauses.extend(is_cut_short.then(|| "that is half of the work at most".to_owned()));
        clauses.extend(if told.has_one_aim() { told.fade().or_else(|| told.strays()) } else { None });
        clauses.extend(
            checked
                .iter()
                .find_map(|checked| checked.lack.clone())
                .filter(|_| intensity == Intensity::Unverified),
        );
        let is_a_set = checked.len() > 1;
        Some(Finding {
            intensity,
            text: Some(clauses.join("; ")),
            repeats: if is_a_set {
                checked.iter().map(|checked| told.result(checked)).collect()
            } else {
                Vec::new()
            },
            found: (is_a_set && pieces.are_repeats()).then(|| (activity.id().clone(), repeats.clone())),
        })
    }

    fn check(&self, activity: &Activity, bout: &Bout, pieces: &Pieces, place: usize) -> Checked {
        let plain = Reading::plain(bout, activity.sport);
        let unchecked = |aim, intensity, lack| Checked { bout: *bout, aim, reading: plain, intensity, lack };
        let aim = match pieces.target_of(place).and_then(|target| self.aim(target, activity)) {
            None => return unchecked(None, Intensity::AsPrescribed, None),
            Some(Err(lack)) => return unchecked(None, Intensity::Unverified, Some(lack)),
            Some(Ok(aim)) => aim,
        };
        let check = Check { activity, aim: &aim, is_gentle: false, is_part: true };
        match check.reading(bout) {
            Ok(reading) => {
                let (intensity, excuse) = check.verdict(bout, reading);
                Checked {
                    bout: *bout,
                    aim: Some(aim),
                    reading: Some(reading),
                    intensity,
                    lack: excuse.map(str::to_owned),
                }
            }
            Err(lack) => unchecked(None, Intensity::Unverified, Some(lack)),
        }
    }

    /// The samples show a steady or broken effort. If even its hardest stretches fall short, the work was not done.
    fn without_repeats(&self, told: &Telling) -> Finding {
        let has_aim = told.checked.iter().any(|checked| checked.aim.is_some());
        let is_too_easy = match has_aim {
            true => overall(told.checked, told.checked.len()) == Intensity::TooEasy,
            false => told.activity.effort(self.units).0 == Effort::Easy,
        };
        let text = format!("no repeats stand out; the hardest stretches of that length were {}", told.mean());
        Finding::new(if is_too_easy { Intensity::TooEasy } else { Intensity::Unverified }, text)
    }

    fn without_work(&self, parts: &[&Activity], pieces: &Pieces) -> Option<Finding> {
        let main = parts.iter().max_by(|a, b| a.load.0.total_cmp(&b.load.0))?;
        let aim = self.aim(pieces.all.iter().find_map(|piece| piece.target)?, main)?;
        let lack = match main.sensors.sampled {
            Some(_) => "the samples do not hold that much work",
            None => "no work laps or samples to check the work on",
        };
        match aim {
            Ok(_) => self
                .short_of_energy(parts, pieces)
                .or(Some(Finding::new(Intensity::Unverified, lack.to_owned()))),
            Err(lack) => Some(Finding::new(Intensity::Unverified, lack)),
        }
    }

    /// A summary cannot show that the work was done, but its mean power can show that it was not.
    fn short_of_energy(&self, parts: &[&Activity], pieces: &Pieces) -> Option<Finding> {
        let ([ride], Some(first)) = (parts, pieces.all.first()) else { return None };
        let mean = ride.sensors.mean_power().filter(|_| ride.sensors.believes(Sensor::Power))?;
        let mut needed = 0.0;
        for piece in &pieces.all {
            let (Range::Power(low, _), Length::Time(time)) =
                (self.aim(piece.target?, ride)?.ok()?.range, piece.length?)
            else {
                return None;
            };
            needed += low.0 * time.0;
        }
        let asked = self.aim(first.target?, ride)?.ok()?.range.text(ride.sport, self.units);
        let text = format!("a mean of {:.0} W leaves no room for the work at {asked}", mean.0);
        bands::is_short_of_power(mean.0 * ride.duration?.0 / needed)
            .then(|| Finding::new(Intensity::TooEasy, text))
    }
}

fn is_half_the_work(bouts: &[Bout], pieces: &Pieces) -> bool {
    let Some(done) = laps::joined(bouts).filter(|_| pieces.is_counted()) else { return false };
    let shares = pieces.all.iter().map(|piece| match piece.length? {
        Length::Time(time) => Some(time / done.duration),
        Length::Distance(distance) => Some(distance / done.distance?),
    });
    shares.sum::<Option<f64>>().is_some_and(|asked| asked * HALF_AS_MEASURED >= 1.0)
}

/// More than half of what was asked for must be on target.
fn overall(checked: &[Checked], asked: usize) -> Intensity {
    let count = |label| checked.iter().filter(|checked| checked.intensity == label).count();
    let (whole, missing) = (asked.max(checked.len()), asked.saturating_sub(checked.len()));
    let (hard, easy) = (count(Intensity::TooHard), count(Intensity::TooEasy) + missing);
    if count(Intensity::AsPrescribed) * 2 > whole {
        Intensity::AsPrescribed
    } else if (hard + easy) * 2 < whole {
        Intensity::Unverified
    } else if hard > easy {
        Intensity::TooHard
    } else {
        Intensity::TooEasy
    }
}

struct Telling<'a> {
    checked: &'a [Checked],
    activity: &'a Activity<'a>,
    units: Units,
}

impl Telling<'_> {
    fn text(&self, reading: Reading) -> String {
        reading.text(self.activity.sport, self.units)
    }

    fn has_one_aim(&self) -> bool {
        self.checked.windows(2).all(|pair| pair[0].aim == pair[1].aim)
    }

    /// Of several bouts together, in the measure of the first.
    fn reading_of(&self, some: &[Checked]) -> Option<Reading> {
        let mut whole = laps::joined(&some.iter().map(|checked| checked.bout).collect::<Vec<_>>())?;
        let Some(aim) = &some.first()?.aim else { return Reading::plain(&whole, self.activity.sport) };
        let late = some.iter().filter_map(|checked| checked.bout.late_heart_rate).map(|rate| rate.0);
        whole.late_heart_rate = Spread::of(late).map(|spread| Bpm(spread.mean));
        Check { activity: self.activity, aim, is_gentle: false, is_part: true }.reading(&whole).ok()
    }

    /// ` (4:10 asked)`, or ` (4:12-4:20 asked, by threshold pace 4:15/km, estimated)`
    fn asked(&self, aim: Option<&Aim>) -> String {
        let Some(aim) = aim else { return String::new() };
        let range = aim.range.text(self.activity.sport, self.units);
        let basis = aim.basis.as_ref().map(|basis| format!(", by {basis}")).unwrap_or_default();
        format!(" ({} asked{basis})", without_unit_of_pace(&range))
    }

    /// `at 4:08/km (4:10 asked)`
    fn mean(&self) -> String {
        let Some(reading) = self.reading_of(self.checked) else { return "with nothing measured".to_owned() };
        let aim = self.checked.first().and_then(|first| first.aim.as_ref()).filter(|_| self.has_one_aim());
        format!("at {}{}", self.text(reading), self.asked(aim))
    }

    /// `8.0 km at 4:52/km (4:50 asked)`
    fn one(&self, checked: &Checked) -> String {
        let Bout { distance, duration, .. } = checked.bout;
        let is_paced = matches!(checked.reading, Some(Reading::Pace { .. }));
        let length = self.units.length_of(self.activity.sport, distance.filter(|_| is_paced), Some(duration));
        let reading =
            checked.reading.map(|reading| format!(" at {}", self.text(reading))).unwrap_or_default();
        format!("{}{reading}{}", length.unwrap_or_default(), self.asked(checked.aim.as_ref()))
    }

    fn each(&self, asked: usize) -> String {
        let on_target =
            self.checked.iter().filter(|checked| checked.intensity == Intensity::AsPrescribed).count();
        let tally = format!("{on_target} of {asked} steps on target");
        if self.checked.len() > MOST_STEPS_TOLD {
            return tally;
        }
        format!(
            "{tally}: {}",
            listing(&self.checked.iter().map(|checked| self.one(checked)).collect::<Vec<_>>())
        )
    }

    /// `the last two slowed to 4:14`
    fn fade(&self) -> Option<String> {
        let levels: Vec<f64> =
            self.checked.iter().map(|checked| checked.reading.map(Reading::level)).collect::<Option<_>>()?;
        let have_faded = |last: &usize| {
            let (before, after) = levels.split_at(levels.len() - last);
            let usual = before.iter().sum::<f64>() / before.len() as f64;
            after.iter().all(|level| *level < usual * (1.0 - FADED_BY))
        };
        let last = (1..=levels.len() / 2).rev().find(have_faded)?;
        let reading = self.reading_of(&self.checked[levels.len() - last..])?;
        let verb = match reading {
            Reading::Pace { .. } => "slowed",
            Reading::Power(_) => "fell",
            Reading::Heart(_) => return None,
        };
        let which = if last == 1 { "last".to_owned() } else { format!("last {}", in_words(last)) };
        Some(format!("the {which} {verb} to {}", without_unit_of_pace(&self.text(reading))))
    }

    /// `two were too hard`, where the mean does not tell of them.
    fn strays(&self) -> Option<String> {
        let such = |(intensity, words): (Intensity, &str)| {
            let number = self.checked.iter().filter(|checked| checked.intensity == intensity).count();
            let verb = if number == 1 { "was" } else { "were" };
            (number > 0 && number < self.checked.len())
                .then(|| format!("{} {verb} {words}", in_words(number)))
        };
        let strays: Vec<String> = [(Intensity::TooHard, "too hard"), (Intensity::TooEasy, "too easy")]
            .into_iter()
            .filter_map(such)
            .collect();
        (!strays.is_empty()).then(|| listing(&strays))
    }

    fn result(&self, checked: &Checked) -> RepeatResult {
        let Bout { power, heart_rate, .. } = checked.bout;
        RepeatResult {
            pace_text: checked
                .bout
                .pace()
                .map(|pace| self.units.sport_pace(self.activity.sport, pace))
                .unwrap_or_default(),
            text: checked.reading.map(|reading| self.text(reading)),
            power_w: power.map(|power| power.rounded(0)),
            mean_hr: heart_rate.map(|rate| rate.rounded(0)),
            intensity: checked.intensity,
        }
    }
}

/// `4:10` of `4:10/km`, where the unit has just been said.
fn without_unit_of_pace(text: &str) -> &str {
    match text.split_once('/') {
        Some((pace, _)) if pace.contains(':') => pace,
        _ => text,
    }
}
