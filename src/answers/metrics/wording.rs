//! The summaries of the statistics.

use super::{Anomalies, Correlated, Reading, TrendAnswer};
use crate::answers::View;
use crate::answers::summary::Summarised;
use crate::model::labels::{Direction, Magnitude, Meaning, Position, Sign};
use crate::model::summary::{Comparison, Period, Trend};
use crate::model::text::{capitalised, count, joined};

impl Summarised for TrendAnswer {
    fn summary(&self, _: &View) -> String {
        let Trend { metric, window, n, direction, meaning, mean_text, .. } = &self.trend;
        let meaning = match meaning {
            Meaning::Better => ", a change for the better",
            Meaning::Worse => ", a change for the worse",
            Meaning::Unclear if *direction != Direction::Flat => ", which could be chance",
            _ => "",
        };
        let (title, mean) = (capitalised(metric.title()), mean_text.as_deref().unwrap_or_default());
        let daily = if metric.is_amount() { " a day" } else { "" };
        let days = format!("the {} to {}", count(window.days(), "day"), window.to.short());
        let trend = match direction {
            Direction::NoData => {
                format!("{title} has {} in {days}, too few for a trend.", count(*n, "reading"))
            }
            _ => format!(
                "{title} averaged {mean}{daily} over {days} ({}) and is {direction}{meaning}.",
                count(*n, "reading")
            ),
        };
        joined([Some(trend), self.latest.as_ref().map(latest_text)]).unwrap_or_default()
    }
}

fn latest_text(Reading { date, value_text, position, usual_text, .. }: &Reading) -> String {
    let place = match (position, usual_text) {
        (Some(Position::TooFewReadings), _) => ", with too few readings for a usual range".to_owned(),
        (Some(position), Some(usual)) => format!(": {position}, against a usual {usual}"),
        _ => String::new(),
    };
    format!("The latest is {value_text}, of {}{place}.", date.short())
}

impl Summarised for Comparison {
    fn summary(&self, _: &View) -> String {
        let told = |period: &Period| match &period.mean_text {
            Some(mean) => format!("a daily mean of {mean} from {}", period.window),
            None => format!("no data from {}", period.window),
        };
        let both =
            format!("{} has {}, against {}.", capitalised(self.metric.title()), told(&self.a), told(&self.b));
        let percent =
            self.delta_pct.filter(|_| self.note.is_none()).map(|percent| format!(" ({percent:+.1}%)"));
        let effect =
            (self.magnitude != Magnitude::NoData).then(|| format!(", a {} difference", self.magnitude));
        match self.direction {
            Direction::NoData => both,
            direction => format!(
                "{both} That is {direction}{}{}.",
                percent.unwrap_or_default(),
                effect.unwrap_or_default()
            ),
        }
    }
}

impl Summarised for Anomalies {
    fn summary(&self, _: &View) -> String {
        let (title, window) = (self.metric.title(), self.window);
        let Some(newest) = self.anomalies.first() else {
            return match self.days_checked {
                0 => format!("There are too few readings of {title} to tell what is unusual."),
                days => format!(
                    "Nothing was unusual for {title} on the {} checked from {window}.",
                    count(days, "day")
                ),
            };
        };
        format!(
            "{} was unusual on {} from {window}. The latest was {}, at {}, {} its usual range.",
            capitalised(title),
            count(self.total, "day"),
            newest.date.short(),
            newest.value_text,
            newest.direction
        )
    }
}

impl Summarised for Correlated {
    fn summary(&self, _: &View) -> String {
        let (a, result) = (self.metric_a.title(), &self.result);
        let b = match self.lag_days {
            0 => self.metric_b.title().to_owned(),
            lag => format!(
                "{} {} {}",
                self.metric_b.title(),
                count(lag.abs(), "day"),
                if lag > 0 { "later" } else { "earlier" }
            ),
        };
        let Some(r) = result.r else {
            return format!(
                "No link between {a} and {b} can be told yet. {}",
                result.note.as_deref().unwrap_or_default()
            );
        };
        let link = format!(
            "The link between {a} and {b} is {} and {} (r {r}, over {}).",
            result.strength,
            result.direction,
            count(result.n, "day")
        );
        if result.could_be_chance {
            return format!("{link} It could be chance.");
        }
        let goes_with = if result.direction == Sign::Positive { "higher" } else { "lower" };
        format!(
            "{link} It is unlikely to be chance: when the first is higher the second tends to be {goes_with}, which proves no cause."
        )
    }
}
