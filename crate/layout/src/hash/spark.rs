//! Spark 3.5: `Murmur3Hash`. Each column's seed is the hash of the columns before it.

use partlab_columns::{DataType, decimal};
use partlab_report::Encoding;

use super::murmur::{Tail, murmur3};
use super::{Rules, Trace, encoding_of, float_bits};

pub struct Spark;

/// Spark keeps a decimal of up to this many digits in a long.
const LONG_DIGITS: u8 = 18;

impl Rules for Spark {
    const START: i32 = 42;
    const CHAINED: bool = true;

    #[inline(always)]
    fn integer(value: i64, data_type: &DataType, seed: i32, trace: &mut impl Trace) -> i32 {
        match data_type {
            DataType::BigInt | DataType::Timestamp | DataType::Double => {
                murmur3(&value.to_le_bytes(), Encoding::LittleEndian, seed, Tail::BlockEach, trace)
            }
            _ => murmur3(&(value as i32).to_le_bytes(), Encoding::LittleEndian, seed, Tail::BlockEach, trace),
        }
    }

    fn float(value: f64, data_type: &DataType, seed: i32, trace: &mut impl Trace) -> i32 {
        // Adding zero turns -0.0 into 0.0.
        Self::integer(float_bits(value + 0.0, data_type), data_type, seed, trace)
    }

    fn decimal(value: i128, precision: u8, _: u8, seed: i32, trace: &mut impl Trace) -> i32 {
        if precision <= LONG_DIGITS {
            return Self::integer(value as i64, &DataType::BigInt, seed, trace);
        }
        murmur3(&decimal::shortest_bytes(value), Encoding::Unscaled, seed, Tail::BlockEach, trace)
    }

    fn bytes(value: &[u8], data_type: &DataType, seed: i32, trace: &mut impl Trace) -> i32 {
        let mut padded = std::borrow::Cow::from(value);
        if let DataType::Char(length) = *data_type {
            let characters = String::from_utf8_lossy(value).chars().count();
            padded.to_mut().resize(value.len() + (length as usize).saturating_sub(characters), b' ');
        }
        murmur3(&padded, encoding_of(data_type), seed, Tail::BlockEach, trace)
    }
}
