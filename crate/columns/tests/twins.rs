//! Each fast kernel against a slow, obvious twin.

use partlab_columns::*;
use proptest::prelude::*;

fn values_of(data_type: &DataType) -> BoxedStrategy<Value> {
    let value = match data_type {
        DataType::Boolean => any::<bool>().prop_map(Value::from).boxed(),
        DataType::Int | DataType::Date => prop_oneof![-3..300i32, any::<i32>()].prop_map(Value::from).boxed(),
        DataType::BigInt | DataType::Timestamp => {
            prop_oneof![-3..3i64, (-9999..9999i64).prop_map(|n| n * 1000), any::<i64>()].prop_map(Value::from).boxed()
        }
        DataType::Double => {
            let prices = (any::<i32>(), 0..9).prop_map(|(digits, scale)| f64::from(digits) / 10f64.powi(scale));
            prop_oneof![prices, any::<f64>(), Just(f64::NAN), Just(-0.0), Just(0.0)].prop_map(Value::from).boxed()
        }
        DataType::Decimal(..) => {
            prop_oneof![-200..200i128, any::<i128>().prop_map(|n| n / 10)].prop_map(Value::from).boxed()
        }
        DataType::Array(item) => prop::collection::vec(values_of(item), 0..3).prop_map(Value::from).boxed(),
        DataType::Struct(fields) => {
            fields.iter().map(|field| values_of(&field.data_type)).collect::<Vec<_>>().prop_map(Value::from).boxed()
        }
        _ => "[a서]{0,2}".prop_map(Value::from).boxed(),
    };
    prop_oneof![1 => Just(Value::Null), 5 => value].boxed()
}

fn column(rows: usize) -> impl Strategy<Value = (DataType, Vec<Value>)> {
    use DataType::*;
    let pair = Struct([Field::new("a", Int), Field::new("b", DataType::array(String))].into());
    let types =
        vec![Boolean, Int, Date, BigInt, Timestamp, Double, Decimal(38, 2), String, DataType::array(String), pair];
    prop::sample::select(types).prop_flat_map(move |t| (Just(t.clone()), prop::collection::vec(values_of(&t), rows)))
}

fn build((data_type, values): &(DataType, Vec<Value>), rows: std::ops::Range<usize>) -> Column {
    Column::from_values(data_type, values[rows].to_vec())
}

proptest! {
    #[test]
    fn scattering_pieces_puts_each_value_in_its_place(
        source in column(30),
        places in Just((0..30u32).collect::<Vec<_>>()).prop_shuffle(),
        cut in 0..30usize,
    ) {
        let mut collector = Collector::new(&source.0);
        collector.push(build(&source, 0..30).slice(0..cut));
        collector.push(build(&source, 0..30).slice(cut..30));
        prop_assert_eq!(collector.scatter(&places).take(&places).values().collect::<Vec<_>>(), source.1);
    }

    #[test]
    fn groups_are_numbered_by_first_appearance(a in column(40), b in column(40), cut in 0..30usize) {
        let key = |rows: std::ops::Range<usize>| [build(&a, rows.clone()), build(&b, rows)];
        let mut index = KeyIndex::default();
        let mut groups = index.insert(&key(0..cut), cut).0;
        groups.extend(index.insert(&key(cut..30), 30 - cut).0);
        groups.extend(index.find(&key(30..40), 10));

        let mut seen = Vec::new();
        for (row, pair) in a.1.iter().zip(&b.1).enumerate() {
            if row < 30 && !seen.contains(&pair) {
                seen.push(pair);
            }
            prop_assert_eq!(groups[row], seen.iter().position(|known| *known == pair).map_or(NO_ROW, |at| at as u32));
        }
    }

    #[test]
    fn sorting_is_stable_and_obeys_each_key(
        a in column(40), b in column(40), flags in any::<[bool; 4]>(), limit in 0..50usize,
    ) {
        let orders = [0, 2].map(|at| SortOrder { descending: flags[at], nulls_first: flags[at + 1] });
        let compare = |x: &Value, y: &Value, order: SortOrder| {
            let reversed = if x.is_null() || y.is_null() { !order.nulls_first } else { order.descending };
            if reversed { y.cmp(x) } else { x.cmp(y) }
        };
        let mut expected: Vec<usize> = (0..40).collect();
        expected.sort_by(|&x, &y| compare(&a.1[x], &a.1[y], orders[0]).then(compare(&b.1[x], &b.1[y], orders[1])));
        expected.truncate(limit);
        let sorted = sort_rows(&[(build(&a, 0..40), orders[0]), (build(&b, 0..40), orders[1])], 40, limit);
        prop_assert_eq!(sorted.into_iter().map(|row| row as usize).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn lengths_are_those_of_the_spelled_values(source in column(40)) {
        let mut lengths = vec![0; 40];
        add_spelled_lengths(&build(&source, 0..40), &source.0, 2, &mut lengths);
        let spelled = source.1.iter().map(|value| spell(value, &source.0).map_or(2, |text| text.len() as u32));
        prop_assert_eq!(lengths, spelled.collect::<Vec<_>>());
    }

    #[test]
    fn parsing_a_decimal_rounds_as_rescaling_does(value in any::<i64>(), from in 0..20u8, to in 0..18u8) {
        let parsed = decimal::parse(&decimal::spell(value.into(), from), to);
        prop_assert_eq!(parsed, decimal::rescale(value.into(), from.into(), to.into()));
    }
}
