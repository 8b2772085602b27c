//! The least and greatest of a column's values.

use arrow_array::Array;

use crate::{Column, Value};

impl Column {
    /// Absent if every row is NULL or NaN.
    pub fn bounds(&self) -> Option<(Value, Value)> {
        fn of<T: PartialOrd + Copy + Into<Value>>(mut values: impl Iterator<Item = T>) -> Option<(Value, Value)> {
            let first = values.next()?;
            let widen = |(least, most): (T, T), value: T| {
                (if value < least { value } else { least }, if value > most { value } else { most })
            };
            let (least, most) = values.fold((first, first), widen);
            Some((least.into(), most.into()))
        }
        if let Some(nulls) = self.nulls() {
            return self.take(&nulls.inner().set_indices_u32().collect::<Vec<_>>()).bounds();
        }
        match self {
            Self::Bool(array) => of(array.values().iter()),
            Self::Int32(array) => of(array.values().iter().copied()),
            Self::Int64(array) => of(array.values().iter().copied()),
            Self::Float64(array) => of(array.values().iter().copied().filter(|value| !value.is_nan())),
            Self::Decimal(array) => of(array.values().iter().copied()),
            Self::Text(text) if text.repeats() => {
                let mut used = vec![false; text.dictionary.len()];
                text.keys.values().iter().for_each(|&key| used[key as usize] = true);
                of((0..used.len()).filter(|&key| used[key]).map(|key| text.dictionary.value(key)))
            }
            Self::Text(text) => of((0..self.len()).map(|row| text.get(row))),
            Self::List(_) | Self::Struct(_) => None,
        }
    }
}
