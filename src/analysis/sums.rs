//! Running totals, so that the mean of any stretch costs one subtraction.

use std::ops::Range;

#[derive(Default)]
pub struct Sums(Vec<f64>);

impl Sums {
    pub fn of(values: impl ExactSizeIterator<Item = f64>) -> Sums {
        let mut totals = Vec::with_capacity(values.len() + 1);
        let mut total = 0.0;
        totals.push(total);
        totals.extend(values.map(|value| {
            total += value;
            total
        }));
        Sums(totals)
    }

    pub fn len(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// Of as much of the stretch as there is.
    pub fn total(&self, stretch: Range<usize>) -> f64 {
        let at = |index: usize| self.0.get(index).or(self.0.last()).copied().unwrap_or_default();
        at(stretch.end) - at(stretch.start)
    }

    /// Zero where the stretch holds nothing.
    pub fn mean(&self, stretch: Range<usize>) -> f64 {
        let count = stretch.end.min(self.len()).saturating_sub(stretch.start);
        if count == 0 { 0.0 } else { self.total(stretch) / count as f64 }
    }

    /// The mean of the values within `reach` of one.
    pub fn around(&self, index: usize, reach: usize) -> f64 {
        self.mean(index.saturating_sub(reach)..index + reach + 1)
    }

    /// How far the mean of the `width` values from an index is above that of those before it.
    pub fn rise_at(&self, index: usize, width: usize) -> f64 {
        self.mean(index..index + width) - self.mean(index.saturating_sub(width)..index)
    }
}

/// The value below which this share of them lies.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let place = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(place, f64::total_cmp).1)
}

/// The mean of the readings that there are.
pub fn mean_known<T: Copy + Into<u32>>(readings: &[Option<T>]) -> Option<f64> {
    let known = readings.iter().flatten().map(|reading| u64::from((*reading).into()));
    let (count, total) = known.fold((0u32, 0u64), |(count, total), reading| (count + 1, total + reading));
    (count > 0).then(|| total as f64 / f64::from(count))
}
