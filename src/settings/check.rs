//! Settings that parse, but cannot be meant.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use super::{Email, Settings};

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let (athlete, load) = (&self.athlete, &self.load);
        let numbers: [(&str, Option<f64>, RangeInclusive<f64>); 8] = [
            ("athlete.max_hr", athlete.max_hr, 100.0..=250.0),
            ("athlete.resting_hr", athlete.resting_hr, 25.0..=120.0),
            ("athlete.threshold_hr", athlete.threshold_hr, 80.0..=230.0),
            ("load.ctl_days", load.ctl_days, 1.0..=365.0),
            ("load.atl_days", load.atl_days, 1.0..=365.0),
            ("load.initial", load.initial, 0.0..=2000.0),
            ("grading.move_days", self.grading.move_days, 0.0..=14.0),
            ("brief.model.timeout_seconds", self.brief.model.timeout_seconds, 1.0..=600.0),
        ];
        for (key, value, range) in numbers {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                bail!("{key} is {value}; use a number from {} to {}", range.start(), range.end());
            }
        }
        let whole_days = self.grading.move_days.is_none_or(|days| days.fract() == 0.0);
        ensure!(whole_days, "grading.move_days must be a whole number of days");
        let rates = [
            ("resting_hr", athlete.resting_hr),
            ("threshold_hr", athlete.threshold_hr),
            ("max_hr", athlete.max_hr),
        ];
        let rates: Vec<(&str, f64)> =
            rates.into_iter().filter_map(|(key, rate)| Some((key, rate?))).collect();
        if let Some([(low_key, low), (high_key, high)]) = rates.windows(2).find(|pair| pair[0].1 >= pair[1].1)
        {
            bail!("athlete.{low_key} is {low}, which must be below athlete.{high_key} ({high})");
        }
        self.check_accounts()?;

        let brief = &self.brief;
        let urls = [
            ("garmin.url", &self.garmin.url),
            ("intervals.url", &self.intervals.url),
            ("brief.webhook_url", &brief.webhook_url),
            ("brief.ntfy_url", &brief.ntfy_url),
            ("brief.model.url", &brief.model.url),
        ];
        for (key, url) in urls {
            ensure!(
                url.as_ref().is_none_or(|url| url.url().is_some()),
                "{key} must be an http:// or https:// address"
            );
        }
        let email = &brief.email;
        let complete = email.host.is_some() && email.from.is_some() && email.to.is_some();
        ensure!(complete || *email == Email::default(), "brief.email needs `host`, `from` and `to`");
        ensure!(
            email.user.is_some() || email.password_file.is_none(),
            "brief.email.password_file needs brief.email.user"
        );
        Ok(())
    }

    fn check_accounts(&self) -> Result<()> {
        let accounts = [
            ("garmin", self.garmin.requests_per_minute, Some(&self.garmin.schedule)),
            ("intervals", self.intervals.requests_per_minute, self.intervals.schedule.as_ref()),
        ];
        for (section, pace, schedule) in accounts {
            ensure!(pace > 0.0, "{section}.requests_per_minute is {pace}; use a positive number");
            schedule.map(|schedule| schedule.cron(section)).transpose()?;
        }
        ensure!(
            !self.intervals.plan || self.plan.source.is_none(),
            "intervals.plan and plan.source are both set, and a plan has one source; unset one"
        );
        Ok(())
    }
}
