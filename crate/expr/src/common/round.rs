//! Rounding to a number of decimal places, as Java's `BigDecimal` does it. Places may be negative.

use partlab_columns::decimal::rescale;
use partlab_columns::number::spell_double;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    /// Halves go away from zero.
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
}

impl Rounding {
    /// An unscaled number without its last `digits` digits.
    fn drop_digits(self, value: i128, digits: u32) -> i128 {
        let Some(unit) = 10i128.checked_pow(digits) else { return 0 };
        let (below, excess) = (value.div_euclid(unit), value.rem_euclid(unit));
        let goes_up = match self {
            Self::Floor => false,
            Self::Ceiling => excess > 0,
            _ if excess != unit - excess => excess > unit - excess,
            Self::HalfUp => value > 0,
            Self::HalfEven => below % 2 != 0,
        };
        below + i128::from(goes_up)
    }

    /// An unscaled number, rounded and then written at `result_scale`.
    pub fn exact(self, value: i128, scale: i32, places: i32, result_scale: i32) -> Option<i128> {
        let places = places.min(scale);
        rescale(self.drop_digits(value, scale.abs_diff(places)), places, result_scale)
    }

    /// Rounds the digits that the double prints as, so 2.675 is a half although the double is a little less.
    pub fn double(self, value: f64, places: i32) -> f64 {
        if let (Self::HalfUp | Self::HalfEven, 0..=15) = (self, places) {
            // Away from a half, the error of one multiplication cannot change the result.
            let unit = 10i64.pow(places.unsigned_abs()) as f64;
            let (scaled, nearest) = (value * unit, (value * unit).round_ties_even());
            if scaled.abs() < 1e12 && (scaled - nearest).abs() < 0.499 {
                return nearest / unit + 0.0;
            }
        }
        match printed_digits(value) {
            Some((digits, scale)) if scale > places => {
                let kept = self.drop_digits(digits, scale.abs_diff(places));
                format!("{kept}e{}", -i64::from(places)).parse().unwrap_or(value)
            }
            _ => value + 0.0,
        }
    }
}

/// The unscaled value and the scale of a finite double as it prints.
pub fn printed_digits(value: f64) -> Option<(i128, i32)> {
    let printed = spell_double(value);
    let (digits, exponent) = printed.split_once('E').unwrap_or((&printed, "0"));
    let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    Some((digits.replace('.', "").parse().ok()?, fraction - exponent.parse::<i32>().ok()?))
}

#[cfg(test)]
mod tests {
    use partlab_columns::decimal::to_double;
    use proptest::prelude::*;

    use super::Rounding;

    proptest! {
        #[test]
        fn a_double_rounds_as_the_decimal_that_it_prints_as(thousandths in -9_999_999..9_999_999i128, places in -2..4) {
            for rounding in [Rounding::HalfUp, Rounding::HalfEven] {
                let expected = to_double(rounding.exact(thousandths, 3, places, 3).unwrap(), 3);
                prop_assert_eq!(rounding.double(to_double(thousandths, 3), places), expected);
            }
        }
    }
}
