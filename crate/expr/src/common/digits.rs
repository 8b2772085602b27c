//! Numbers written with a fixed number of places, as Java's `Formatter` and `DecimalFormat` write them.

use partlab_columns::{DataType, Value};

use super::round::{Rounding, printed_digits};

/// A finite number as the digits that it prints with.
pub struct Digits {
    pub is_negative: bool,
    size: i128,
    scale: i32,
}

impl Digits {
    pub fn of(value: &Value, data_type: &DataType) -> Option<Self> {
        let (unscaled, scale) = match *value {
            Value::Int(whole) => (whole.into(), 0),
            Value::Float(float) => printed_digits(float)?,
            _ => (value.as_decimal()?, data_type.as_decimal()?.1.into()),
        };
        let is_negative = value.as_float().map_or(unscaled < 0, f64::is_sign_negative);
        Some(Self { is_negative, size: unscaled.abs(), scale })
    }

    pub fn has_more_than(&self, places: u16) -> bool {
        self.scale > places.into()
    }

    /// Without the sign.
    pub fn fixed(&self, places: u16, rounding: Rounding) -> String {
        let kept = self.scale.min(places.into());
        let size = rounding.exact(self.size, self.scale, kept, kept).unwrap_or_default();
        let digits = size.to_string() + &"0".repeat(kept.abs_diff(places.into()) as usize);
        let digits = "0".repeat((usize::from(places) + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - usize::from(places));
        if places == 0 { digits } else { format!("{whole}.{fraction}") }
    }
}

/// Puts commas between the thousands of an unsigned number.
pub fn grouped(number: &str) -> String {
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",") + fraction
}
