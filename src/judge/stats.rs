//! The statistics that the judge needs. Each is None where it is undefined.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// Spreads below this are rounding noise on a constant series.
const NO_SPREAD: f64 = 1e-9;

#[derive(Debug, Clone, Copy)]
pub struct Spread {
    pub n: usize,
    pub mean: f64,
    squares: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Spread> {
        let (n, sum) = values.clone().fold((0, 0.0), |(n, sum), value| (n + 1, sum + value));
        let mean = sum / n as f64;
        let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
        (n > 0).then_some(Spread { n, mean, squares: if squares.sqrt() < NO_SPREAD { 0.0 } else { squares } })
    }

    pub fn sample_sd(self) -> Option<f64> {
        (self.n > 1).then(|| (self.squares / (self.n - 1) as f64).sqrt())
    }

    pub fn population_sd(self) -> f64 {
        (self.squares / self.n as f64).sqrt()
    }

    /// Cohen's d of this sample against another, with their pooled SD.
    pub fn effect_against(self, other: Spread) -> Option<f64> {
        let pooled = ((self.squares + other.squares) / (self.n + other.n - 2) as f64).sqrt();
        let difference = self.mean - other.mean;
        match pooled {
            _ if self.n < 2 || other.n < 2 => None,
            0.0 => (difference.abs() < NO_SPREAD).then_some(0.0),
            _ => Some(difference / pooled),
        }
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

/// The sums of squares of x and y, and of their products.
fn moments(pairs: &[(f64, f64)]) -> Option<(f64, f64, f64)> {
    let x = Spread::of(pairs.iter().map(|pair| pair.0))?;
    let y = Spread::of(pairs.iter().map(|pair| pair.1))?;
    Some((x.squares, y.squares, pairs.iter().map(|pair| (pair.0 - x.mean) * (pair.1 - y.mean)).sum()))
}

pub fn slope(pairs: &[(f64, f64)]) -> Option<f64> {
    moments(pairs).filter(|(xx, ..)| *xx > 0.0).map(|(xx, _, xy)| xy / xx)
}

pub fn pearson(pairs: &[(f64, f64)]) -> Option<f64> {
    let (xx, yy, xy) = moments(pairs)?;
    (xx > 0.0 && yy > 0.0).then(|| (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0))
}

/// The two-sided p-value of a correlation over `n` independent pairs.
pub fn correlation_p(r: f64, n: f64) -> Option<f64> {
    let freedom = n - 2.0;
    let t = r.abs() * (freedom / (1.0 - r * r).max(f64::EPSILON)).sqrt();
    Some(2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t))
}
