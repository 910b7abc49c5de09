//! Made-up recordings with a sample each second, written as FIT, TCX or GPX.

use std::fmt::Write;
use std::io::Cursor;

use chrono::NaiveDateTime;
use embedded_io_adapters::std::FromStd;
use rustyfit::Encoder;
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{DateTime, Event, EventType, File, Sport};
use rustyfit::proto::{FIT, Message};

const METRES_IN_A_DEGREE: f64 = 111_195.08;

#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub second: i64,
    pub metres: f64,
    pub height: f64,
    pub heart: Option<u8>,
    pub power: Option<u16>,
    /// Of both feet.
    pub cadence: Option<u8>,
}

#[derive(Clone)]
pub struct Track {
    start: NaiveDateTime,
    sport: Sport,
    pub samples: Vec<Sample>,
    /// What the next samples have, and where the last one was.
    now: Sample,
    gradient: f64,
    pauses: Vec<(i64, i64)>,
    laps: Vec<Sample>,
    has_summary: bool,
    settings: Option<(u8, u16)>,
}

impl Track {
    /// `start` is `YYYY-MM-DD HH:MM` in UTC, or a date for 08:00.
    fn new(start: &str, sport: Sport) -> Track {
        let start = if start.len() == 10 { format!("{start} 08:00") } else { start.to_owned() };
        let now = Sample { height: 1000.0, ..Sample::default() };
        Track {
            start: NaiveDateTime::parse_from_str(&start, "%Y-%m-%d %H:%M").unwrap(),
            sport,
            samples: Vec::new(),
            now,
            gradient: 0.0,
            pauses: Vec::new(),
            laps: Vec::new(),
            has_summary: true,
            settings: None,
        }
    }

    pub fn run(start: &str) -> Track {
        Track::new(start, Sport::RUNNING)
    }

    pub fn ride(start: &str) -> Track {
        Track::new(start, Sport::CYCLING)
    }

    pub fn began(&self) -> i64 {
        self.start.and_utc().timestamp()
    }

    /// From here on. Zero is no reading.
    pub fn heart(mut self, rate: u8) -> Track {
        self.now.heart = (rate > 0).then_some(rate);
        self
    }

    pub fn cadence(mut self, steps: u8) -> Track {
        self.now.cadence = Some(steps);
        self
    }

    pub fn gradient(self, gradient: f64) -> Track {
        Track { gradient, ..self }
    }

    /// The maximum heart rate and the FTP that the device was set to.
    pub fn set_to(self, max_hr: u8, ftp: u16) -> Track {
        Track { settings: Some((max_hr, ftp)), ..self }
    }

    pub fn without_summary(self) -> Track {
        Track { has_summary: false, ..self }
    }

    fn go(mut self, seconds: i64, speed: f64) -> Track {
        for _ in 0..seconds {
            self.samples.push(self.now);
            self.now.second += 1;
            self.now.metres += speed;
            self.now.height += speed * self.gradient;
        }
        self
    }

    /// So many metres, at so many seconds a kilometre.
    pub fn at(self, metres: f64, pace: f64) -> Track {
        let seconds = (metres * pace / 1000.0).round();
        self.go(seconds as i64, metres / seconds)
    }

    pub fn watts(mut self, minutes: i64, power: impl Into<Option<u16>>) -> Track {
        self.now.power = power.into();
        self.go(minutes * 60, 8.0)
    }

    pub fn pause(mut self, seconds: i64) -> Track {
        self.samples.push(self.now);
        self.pauses.push((self.now.second, self.now.second + seconds));
        self.now.second += seconds;
        self
    }

    /// Presses the lap button.
    pub fn lap(mut self) -> Track {
        self.laps.push(self.now);
        self
    }

    pub fn times(self, count: usize, each: impl Fn(Track, usize) -> Track) -> Track {
        (0..count).fold(self, each)
    }

    fn all(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().chain([&self.now])
    }

    fn timer(&self) -> i64 {
        self.now.second - self.pauses.iter().map(|(stop, start)| start - stop).sum::<i64>()
    }

    fn time(&self, second: i64) -> DateTime {
        DateTime::from_unix_timestamp(self.began() + second)
    }

    pub fn fit(&self) -> Vec<u8> {
        let mut id = mesgdef::FileId::new();
        id.r#type = File::ACTIVITY;
        let mut messages: Vec<Message> = vec![id.into()];
        if let Some((max_hr, ftp)) = self.settings {
            let mut target = mesgdef::ZonesTarget::new();
            (target.max_heart_rate, target.functional_threshold_power) = (max_hr, ftp);
            messages.push(target.into());
        }
        for sample in self.all() {
            let mut record = mesgdef::Record::new();
            (record.timestamp, record.distance) =
                (self.time(sample.second), (sample.metres * 100.0).round() as u32);
            record.enhanced_altitude = ((sample.height + 500.0) * 5.0).round() as u32;
            record.heart_rate = sample.heart.unwrap_or(u8::MAX);
            record.power = sample.power.unwrap_or(u16::MAX);
            record.cadence = sample.cadence.map_or(u8::MAX, |steps| steps / 2);
            messages.push(record.into());
        }
        for (second, kind) in self
            .pauses
            .iter()
            .flat_map(|(stop, start)| [(stop, EventType::STOP_ALL), (start, EventType::START)])
        {
            let mut event = mesgdef::Event::new();
            (event.timestamp, event.event, event.event_type) = (self.time(*second), Event::TIMER, kind);
            messages.push(event.into());
        }
        if self.has_summary {
            messages.extend(self.summary());
        }
        let mut file = FromStd::new(Cursor::new(Vec::new()));
        Encoder::new().encode(&mut file, &mut FIT { messages, ..FIT::default() }).unwrap();
        file.into_inner().into_inner()
    }

    fn summary(&self) -> Vec<Message> {
        let edges: Vec<Sample> =
            [Sample::default()].into_iter().chain(self.laps.clone()).chain([self.now]).collect();
        let mut messages: Vec<Message> = Vec::new();
        for pair in edges.windows(2).filter(|_| !self.laps.is_empty()) {
            let mut lap = mesgdef::Lap::new();
            (lap.start_time, lap.total_timer_time) =
                (self.time(pair[0].second), (pair[1].second - pair[0].second) as u32 * 1000);
            lap.total_distance = ((pair[1].metres - pair[0].metres) * 100.0).round() as u32;
            messages.push(lap.into());
        }
        let mut session = mesgdef::Session::new();
        (session.start_time, session.sport) = (self.time(0), self.sport);
        (session.total_timer_time, session.total_elapsed_time) =
            (self.timer() as u32 * 1000, self.now.second as u32 * 1000);
        session.total_distance = (self.now.metres * 100.0).round() as u32;
        session.avg_power = self.samples.iter().find_map(|sample| sample.power).unwrap_or(u16::MAX);
        messages.push(session.into());
        messages
    }

    fn stamp(&self, second: i64) -> String {
        (self.start + chrono::TimeDelta::seconds(second)).format("%FT%TZ").to_string()
    }

    pub fn tcx(&self) -> String {
        let sport = if self.sport == Sport::RUNNING { "Running" } else { "Biking" };
        let mut xml = format!(
            "<?xml version=\"1.0\"?>\n<TrainingCenterDatabase><Activities><Activity Sport=\"{sport}\"><Lap StartTime=\"{}\">\
             <TotalTimeSeconds>{}</TotalTimeSeconds><DistanceMeters>{:.1}</DistanceMeters><Track>\n",
            self.stamp(0),
            self.timer(),
            self.now.metres
        );
        for Sample { second, metres, height, heart, power, .. } in self.all() {
            let heart = heart.map(|rate| format!("<HeartRateBpm><Value>{rate}</Value></HeartRateBpm>"));
            let power = power.map(|watts| {
                format!("<Extensions><ns3:TPX><ns3:Watts>{watts}</ns3:Watts></ns3:TPX></Extensions>")
            });
            writeln!(
                xml,
                "<Trackpoint><Time>{}</Time><AltitudeMeters>{height:.1}</AltitudeMeters><DistanceMeters>{metres:.2}</DistanceMeters>{}{}</Trackpoint>",
                self.stamp(*second),
                heart.unwrap_or_default(),
                power.unwrap_or_default()
            )
            .unwrap();
        }
        xml + "</Track></Lap></Activity></Activities></TrainingCenterDatabase>\n"
    }

    /// Due north from 47.1234° N, and with no word of its sport.
    pub fn gpx(&self) -> String {
        let mut xml = "<gpx version=\"1.1\"><trk><name>Outing</name><trkseg>\n".to_owned();
        for Sample { second, metres, height, heart, .. } in self.all() {
            let heart = heart.map(|rate| format!("<extensions><x:TrackPointExtension><x:hr>{rate}</x:hr></x:TrackPointExtension></extensions>"));
            writeln!(
                xml,
                "<trkpt lat=\"{:.7}\" lon=\"8.7654321\"><ele>{height:.1}</ele><time>{}</time>{}</trkpt>",
                47.1234 + metres / METRES_IN_A_DEGREE,
                self.stamp(*second),
                heart.unwrap_or_default()
            )
            .unwrap();
        }
        xml + "</trkseg></trk></gpx>\n"
    }
}
