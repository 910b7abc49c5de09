//! The published models, and the step from a half marathon to a whole one that combines them.

use crate::model::units::{HALF_MARATHON, KILOMETRE, MARATHON, MILE, MINUTE, Metres, Pace, Seconds};

/// Riegel, 1981.
pub fn riegel(distance: Metres, time: Seconds, to: Metres, exponent: f64) -> Seconds {
    time * (to / distance).powf(exponent)
}

/// Daniels and Gilbert, 1979.
pub fn vdot(distance: Metres, time: Seconds) -> f64 {
    let minutes = time / MINUTE;
    let speed = distance.0 / minutes;
    let oxygen = -4.60 + 0.182258 * speed + 0.000104 * speed * speed;
    oxygen / (0.8 + 0.1894393 * (-0.012778 * minutes).exp() + 0.2989558 * (-0.1932605 * minutes).exp())
}

/// The time over `distance` that has this VDOT, by bisection between 1:40 and 30:00 a kilometre.
pub fn time_at_vdot(target: f64, distance: Metres) -> Seconds {
    let (mut fast, mut slow) = (Pace(100.0).over(distance), Pace(1800.0).over(distance));
    for _ in 0..32 {
        let middle = (fast + slow) * 0.5;
        *(if vdot(distance, middle) > target { &mut fast } else { &mut slow }) = middle;
    }
    slow
}

/// The distance in this time that has this VDOT, by bisection likewise.
pub fn distance_at_vdot(target: f64, time: Seconds) -> Metres {
    let (mut near, mut far) = (KILOMETRE * (time.0 / 1800.0), KILOMETRE * (time.0 / 100.0));
    for _ in 0..24 {
        let middle = (near + far) * 0.5;
        *(if vdot(middle, time) > target { &mut far } else { &mut near }) = middle;
    }
    near
}

/// Vickers and Vertosick, 2016: a marathon from one shorter race and the weekly distance.
pub fn vickers(distance: Metres, time: Seconds, weekly: Metres) -> Seconds {
    let riegel_speed = MARATHON.0 / riegel(distance, time, MARATHON, 1.07).0;
    Seconds(MARATHON.0 / (0.16018617 + 0.83076202 * riegel_speed + 0.06423826 * (weekly / MILE) / 10.0))
}

/// Tanda, 2011: a marathon from eight weeks' mean weekly distance and training pace.
pub fn tanda(weekly: Metres, training_pace: Pace) -> Seconds {
    Pace(17.1 + 140.0 * (-0.0053 * (weekly / KILOMETRE)).exp() + 0.55 * training_pace.0).over(MARATHON)
}

/// Vickers and Vertosick's time, averaged with Tanda's where training says more than the race does, and never
/// faster than Riegel's.
pub fn marathon(half: Seconds, weekly: Option<Metres>, training_pace: Option<Pace>) -> Seconds {
    /// The median of Vickers and Vertosick's runners.
    const USUAL_WEEKLY: Metres = Metres(48_000.0);
    /// The times to which Tanda's model was fitted: 2:47 to 3:36.
    const TANDA_HOLDS: std::ops::RangeInclusive<f64> = 10_020.0..=12_960.0;
    /// Its weight fades outside them, so that one run cannot move a prediction by a quarter of an hour.
    const TANDA_FADES_OVER: Seconds = Seconds(900.0);
    let by_race = vickers(HALF_MARATHON, half, weekly.unwrap_or(USUAL_WEEKLY));
    let by_training = weekly.zip(training_pace).map(|(weekly, pace)| tanda(weekly, pace));
    let blend = by_training.filter(|time| *time < by_race).map_or(by_race, |by_training| {
        let outside = (TANDA_HOLDS.start() - by_training.0).max(by_training.0 - TANDA_HOLDS.end()).max(0.0);
        let weight = 0.5 * (1.0 - outside / TANDA_FADES_OVER.0).max(0.0);
        by_race * (1.0 - weight) + by_training * weight
    });
    Seconds(blend.0.max(riegel(HALF_MARATHON, half, MARATHON, 1.06).0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_examples_hold() {
        let half = Seconds(5400.0);
        assert_eq!(riegel(HALF_MARATHON, half, MARATHON, 1.06).to_string(), "3:07:39");
        assert_eq!(vickers(HALF_MARATHON, half, MILE * 30.0).to_string(), "3:24:08");
        assert_eq!(vickers(HALF_MARATHON, half, MILE * 70.0).to_string(), "3:09:58");
        assert_eq!(tanda(KILOMETRE * 60.0, Pace(300.0)).to_string(), "3:19:42");
        for (distance, time) in [(5000.0, 1197.0), (10_000.0, 2481.0), (21_097.5, 5495.0)] {
            let score = vdot(Metres(distance), Seconds(time));
            assert!((score - 50.0).abs() <= 0.1, "{distance} m gives {score}");
            assert!((time_at_vdot(score, Metres(distance)).0 - time).abs() < 0.01);
        }
    }

    #[test]
    fn a_kilometre_a_week_moves_the_marathon_little() {
        let with = |km: u32| marathon(Seconds(6600.0), Some(KILOMETRE * f64::from(km)), Some(Pace(330.0))).0;
        assert!((20..120).all(|km| (0.0..120.0).contains(&(with(km) - with(km + 1)))));
    }

    #[test]
    #[ignore = "reads ../shared"]
    fn the_marathon_step_beats_riegel_on_surveyed_runners() {
        let mut survey =
            csv::Reader::from_path("../shared/samples/survey/vickers-vertosick-2016.csv").unwrap();
        let mut errors = Vec::new();
        for runner in survey.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap) {
            if let [Ok(half), Ok(whole), Ok(miles)] =
                ["mh_ti", "mf_ti", "typical"].map(|column| runner[column].parse::<f64>())
            {
                let ours = marathon(Seconds(half), Some(MILE * miles), None);
                errors.push(
                    [ours, riegel(HALF_MARATHON, Seconds(half), MARATHON, 1.06)]
                        .map(|predicted| (predicted.0 - whole) / 60.0),
                );
            }
        }
        let mean = |of: &dyn Fn(&[f64; 2]) -> f64| errors.iter().map(of).sum::<f64>() / errors.len() as f64;
        let (bias, ours, riegels) =
            (mean(&|error| error[0]), mean(&|error| error[0].abs()), mean(&|error| error[1].abs()));
        println!("{} runners: off by {ours:.1} min (bias {bias:+.1}); Riegel by {riegels:.1}", errors.len());
        assert!(errors.len() == 717 && ours < 13.0 && riegels > 16.0 && bias.abs() < 5.0);
    }
}
