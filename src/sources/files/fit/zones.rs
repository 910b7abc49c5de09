//! The thresholds and zones that a device was set to, in the file's own names.

use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::MesgNum;
use rustyfit::proto::Message;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::model::activity::Sport;
use crate::model::thresholds::{Limits, floors_of};
use crate::model::units::{Bpm, Seconds, Watts};

const MOST_MESSAGES: usize = 1000;

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setting {
    max_heart_rate: Option<u8>,
    resting_heart_rate: Option<u8>,
    threshold_heart_rate: Option<u8>,
    /// From `zones_target`, which holds the cyclist's FTP whatever the sport.
    cycling_power: Option<u16>,
    /// From `time_in_zone`, which holds that of the session's own sport.
    functional_threshold_power: Option<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hr_zone_high_boundary: Vec<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    time_in_hr_zone: Vec<u32>,
}

fn rate(value: u8) -> Option<u8> {
    (!matches!(value, 0 | u8::MAX)).then_some(value)
}

fn watts(value: u16) -> Option<u16> {
    (!matches!(value, 0 | u16::MAX)).then_some(value)
}

/// The messages that hold settings, until the sessions are known.
#[derive(Default)]
pub struct Settings {
    targets: Vec<mesgdef::ZonesTarget>,
    times: Vec<mesgdef::TimeInZone>,
    /// Wahoo's way: the top of each zone, from zone 1.
    tops: Vec<u8>,
}

impl Settings {
    pub fn take(&mut self, message: &Message) {
        if self.targets.len() + self.times.len() + self.tops.len() >= MOST_MESSAGES {
            return;
        }
        match message.num {
            MesgNum::ZONES_TARGET => self.targets.push(message.into()),
            MesgNum::HR_ZONE => self.tops.push(mesgdef::HrZone::from(message).high_bpm),
            MesgNum::TIME_IN_ZONE => {
                let times = mesgdef::TimeInZone::from(message);
                if times.reference_mesg == MesgNum::SESSION {
                    self.times.push(times);
                }
            }
            _ => {}
        }
    }

    /// Those of the session that has this place in the file.
    pub fn of_session(&self, place: usize) -> Setting {
        let mut setting = Setting::default();
        if let Some(target) = self.targets.get(place).or(self.targets.last()) {
            setting.max_heart_rate = rate(target.max_heart_rate);
            setting.threshold_heart_rate = rate(target.threshold_heart_rate);
            setting.cycling_power = watts(target.functional_threshold_power);
        }
        if self.tops.len() >= 5 {
            setting.hr_zone_high_boundary = [&[0], &self.tops[..5]].concat();
        }
        if let Some(times) = self.times.iter().find(|times| usize::from(times.reference_index.0) == place) {
            setting.max_heart_rate = rate(times.max_heart_rate).or(setting.max_heart_rate);
            setting.resting_heart_rate = rate(times.resting_heart_rate);
            setting.threshold_heart_rate = rate(times.threshold_heart_rate).or(setting.threshold_heart_rate);
            setting.functional_threshold_power = watts(times.functional_threshold_power);
            setting.hr_zone_high_boundary = times.hr_zone_high_boundary.to_vec();
            setting.time_in_hr_zone = times.time_in_hr_zone.to_vec();
        }
        setting
    }
}

impl Setting {
    pub fn limits(&self, sport: Sport) -> Limits {
        let bpm = |rate: Option<u8>| rate.map(|rate| Bpm(rate.into()));
        let ftp = match sport {
            Sport::Ride => self.functional_threshold_power.or(self.cycling_power),
            Sport::Run => self.functional_threshold_power,
            _ => None,
        };
        Limits {
            max: bpm(self.max_heart_rate),
            resting: bpm(self.resting_heart_rate),
            threshold: bpm(self.threshold_heart_rate),
            ftp: ftp.map(|ftp| Watts(ftp.into())),
            pace: None,
            floors: floors_of(&self.hr_zone_high_boundary),
        }
    }

    /// In zones 1 to 5. The file's first bucket is below them, and its seventh above the maximum.
    pub fn zone_times(&self) -> Option<[Seconds; 5]> {
        let mut times = [Seconds(0.0); 5];
        let measured =
            self.time_in_hr_zone.iter().skip(1).take_while(|milliseconds| **milliseconds != u32::MAX);
        for (zone, milliseconds) in measured.enumerate() {
            times[zone.min(4)].0 += f64::from(*milliseconds) / 1000.0;
        }
        times.iter().any(|time| time.0 > 0.0).then_some(times)
    }
}
