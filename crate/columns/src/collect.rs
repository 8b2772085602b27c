//! Joins the pieces of a column into one, in order or each row to a place of its own.

use std::sync::Arc;

use arrow_array::{Array, ArrowPrimitiveType, Int32Array, PrimitiveArray};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder, NullBuffer, OffsetBuffer};

use crate::text::{Entries, EntryCache};
use crate::{Column, DataType, ListColumn, StructColumn, TextColumn};

pub struct Collector {
    data_type: DataType,
    pieces: Vec<Column>,
    /// Set once two pieces of text have different dictionaries. From then on the pieces are keys into this one.
    merged: Option<(Entries, EntryCache)>,
}

macro_rules! pieces_of {
    ($pieces:expr, $variant:ident) => {
        $pieces.iter().map(|piece| match piece {
            Column::$variant(inner) => inner,
            _ => unreachable!("the pieces of a column are of one type"),
        })
    };
}

impl Collector {
    pub fn new(data_type: &DataType) -> Self {
        Self { data_type: data_type.clone(), pieces: Vec::new(), merged: None }
    }

    pub fn concat(data_type: &DataType, pieces: impl IntoIterator<Item = Column>) -> Column {
        let mut collector = Self::new(data_type);
        pieces.into_iter().for_each(|piece| collector.push(piece));
        collector.finish()
    }

    pub fn push(&mut self, piece: Column) {
        if let (Column::Text(text), Some(Column::Text(first))) = (&piece, self.pieces.first())
            && !Arc::ptr_eq(&text.dictionary, &first.dictionary)
        {
            self.merged = Some(Default::default());
            std::mem::take(&mut self.pieces).into_iter().for_each(|earlier| self.push(earlier));
        }
        self.pieces.push(match (piece, &mut self.merged) {
            (Column::Text(text), Some((entries, cache))) => {
                let keys = cache.map(&text, |text| text.map_or(0, |text| entries.add(text) as u32));
                let keys: Vec<i32> = keys.into_iter().map(|key| key as i32).collect();
                Column::Int32(Int32Array::new(keys.into(), text.keys.nulls().cloned()))
            }
            (piece, _) => piece,
        });
    }

    pub fn finish(self) -> Column {
        self.finish_at(None)
    }

    /// Row `i` goes to row `places[i]`. Each place must be named once.
    pub fn scatter(self, places: &[u32]) -> Column {
        self.finish_at(Some(places))
    }

    fn finish_at(mut self, places: Option<&[u32]>) -> Column {
        let pieces = &self.pieces;
        let Some(first) = pieces.first() else { return Column::from_values(&self.data_type, []) };
        if pieces.len() == 1 && places.is_none() {
            return self.pieces.remove(0);
        }
        let has_nulls = pieces.iter().any(|piece| piece.nulls().is_some());
        let nulls = |places| has_nulls.then(|| NullBuffer::new(join_bits(pieces.iter().map(Column::valid), places)));
        match (first, places) {
            (Column::Bool(_), _) => Column::from_bits(
                join_bits(pieces_of!(pieces, Bool).map(|p| p.values().clone()), places),
                nulls(places),
            ),
            (Column::Int32(_), _) => {
                let numbers = join_numbers(pieces_of!(pieces, Int32), places, nulls(places));
                match self.merged {
                    Some((entries, _)) => Column::Text(TextColumn { keys: numbers, dictionary: entries.finish() }),
                    None => Column::Int32(numbers),
                }
            }
            (Column::Int64(_), _) => Column::Int64(join_numbers(pieces_of!(pieces, Int64), places, nulls(places))),
            (Column::Float64(_), _) => {
                Column::Float64(join_numbers(pieces_of!(pieces, Float64), places, nulls(places)))
            }
            (Column::Decimal(_), _) => {
                Column::Decimal(join_numbers(pieces_of!(pieces, Decimal), places, nulls(places)))
            }
            (Column::Text(first), _) => {
                let keys = join_numbers(pieces_of!(pieces, Text).map(|text| &text.keys), places, nulls(places));
                Column::Text(first.with_keys(keys))
            }
            (Column::List(_) | Column::Struct(_), None) => join_nested(&self.data_type, pieces, nulls(None)),
            (Column::List(_) | Column::Struct(_), Some(places)) => {
                let mut sources = vec![0; places.len()];
                places.iter().zip(0..).for_each(|(&place, row)| sources[place as usize] = row);
                self.finish().take(&sources)
            }
        }
    }
}

fn join_nested(data_type: &DataType, pieces: &[Column], nulls: Option<NullBuffer>) -> Column {
    if let DataType::Struct(fields) = data_type {
        let field = |(index, field): (usize, &crate::Field)| {
            Collector::concat(&field.data_type, pieces_of!(pieces, Struct).map(|parts| parts.fields[index].clone()))
        };
        return Column::Struct(StructColumn { fields: fields.iter().enumerate().map(field).collect(), nulls });
    }
    let used =
        |list: &ListColumn| list.items.slice(list.offsets[0] as usize..list.offsets[list.offsets.len() - 1] as usize);
    let items = Collector::concat(&data_type.item().unwrap_or(DataType::Null), pieces_of!(pieces, List).map(used));
    let offsets = OffsetBuffer::from_lengths(pieces_of!(pieces, List).flat_map(|list| list.offsets.lengths()));
    Column::List(ListColumn { offsets, items: items.into(), nulls })
}

fn join_numbers<'a, T: ArrowPrimitiveType>(
    pieces: impl Iterator<Item = &'a PrimitiveArray<T>>,
    places: Option<&[u32]>,
    nulls: Option<NullBuffer>,
) -> PrimitiveArray<T> {
    let pieces: Vec<&[T::Native]> = pieces.map(|piece| piece.values().as_ref()).collect();
    let Some(mut places) = places else { return PrimitiveArray::new(pieces.concat().into(), nulls) };
    let mut joined = vec![T::Native::default(); places.len()];
    for piece in pieces {
        piece.iter().zip(places).for_each(|(&value, &place)| joined[place as usize] = value);
        places = &places[piece.len()..];
    }
    PrimitiveArray::new(joined.into(), nulls)
}

fn join_bits(pieces: impl Iterator<Item = BooleanBuffer>, places: Option<&[u32]>) -> BooleanBuffer {
    let mut joined = BooleanBufferBuilder::new(0);
    pieces.for_each(|piece| joined.append_buffer(&piece));
    let in_order = joined.finish();
    let Some(places) = places else { return in_order };
    // Starts from all set, since most bitmaps here say "not NULL".
    joined.append_n(places.len(), true);
    (!&in_order).set_indices().for_each(|row| joined.set_bit(places[row] as usize, false));
    joined.finish()
}
