//! Reading replies in which any field may be missing.

use serde_json::Value;

use crate::model::units::Measure;

pub fn measure<M: Measure>(value: &Value) -> Option<M> {
    M::measured(value.as_f64()?)
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
