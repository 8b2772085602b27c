//! Which partitions a filter leaves. Presto tests their values against what the filter says of each key, then puts
//! them into the whole filter, and skips those for which that folds to false or NULL.

use partlab_columns::Value;
use partlab_expr::{ColumnId, Comparison, Expr, ExprKind, Op};

use super::domains;

/// What a condition comes to in one partition.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    True,
    False,
    Null,
    /// It depends on the row.
    Open,
}

/// For each partition, given as its values of the keys. Absent if the condition can skip none, whatever they hold.
pub fn answers(condition: &Expr, keys: &[ColumnId], partitions: &[Vec<Value>]) -> Option<Vec<Answer>> {
    let (known, is_key) = (domains(condition), |id| keys.contains(&id));
    if !condition.is_constant() && !condition.columns().into_iter().any(is_key) {
        return None;
    }
    let on_keys: Vec<_> =
        keys.iter().enumerate().filter_map(|(place, id)| Some((place, known.columns.get(id)?))).collect();
    let answer = |values: &Vec<Value>| {
        if !on_keys.iter().all(|(place, domain)| domain.contains(&values[*place])) {
            return Answer::False;
        } else if known.exact && on_keys.len() == known.columns.len() {
            return Answer::True;
        }
        match folded(condition, keys, values).as_literal().map(Value::as_bool) {
            Some(Some(true)) => Answer::True,
            Some(Some(false)) => Answer::False,
            Some(None) => Answer::Null,
            None => Answer::Open,
        }
    };
    let answers: Vec<_> = partitions.iter().map(answer).collect();
    let is_whole = condition.uses_only(is_key) && !condition.is_volatile();
    (is_whole || !on_keys.is_empty() || answers.iter().any(|it| it.skips())).then_some(answers)
}

impl Answer {
    pub fn skips(self) -> bool {
        matches!(self, Self::False | Self::Null)
    }

    /// Of two ANDed conditions. `NULL AND x` does not fold, so such a partition is read.
    pub fn and(self, other: Self) -> Self {
        [Self::False, Self::Open, Self::Null].into_iter().find(|it| [self, other].contains(it)).unwrap_or(Self::True)
    }
}

fn folded(expr: &Expr, keys: &[ColumnId], values: &[Value]) -> Expr {
    let ExprKind::Call(op, args) = &expr.kind else {
        let place = keys.iter().position(|&id| expr.as_column() == Some(id));
        return place
            .map_or_else(|| expr.clone(), |place| Expr::literal(values[place].clone(), expr.data_type.clone()));
    };
    let mut args: Vec<_> = args.iter().map(|arg| folded(arg, keys, values)).collect();
    let has = |args: &[Expr], value: Value| args.iter().any(|arg| arg.as_literal() == Some(&value));
    match op {
        Op::And | Op::Or if has(&args, (*op == Op::Or).into()) => return Expr::boolean(*op == Op::Or),
        Op::Compare(comparison) if *comparison != Comparison::Same && has(&args, Value::Null) => {
            return Expr::null(expr.data_type.clone());
        }
        Op::Case => {
            while let [test, _, _, ..] = &args[..]
                && let Some(holds) = test.as_literal().map(|it| it.as_bool() == Some(true))
            {
                if holds {
                    return args.swap_remove(1);
                }
                args.drain(..2);
            }
            if args.len() == 1 {
                return args.remove(0);
            }
        }
        _ => {}
    }
    Expr::call(op.clone(), args, expr.data_type.clone())
}
