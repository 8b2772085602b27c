//! The mistakes that any engine finds in a query. Each dialect has its own words for them.

use partlab_columns::DataType;
use partlab_warehouse::TableName;

use crate::bind::Clause;

/// The range that comes with a fault covers the name or expression at fault.
pub enum Fault<'a> {
    UnknownTable(&'a TableName),
    /// A bare name, or the first part of a dotted one. `known` has the columns in scope, with their tables.
    UnknownColumn {
        known: Vec<(Option<&'a str>, &'a str)>,
        dotted: bool,
        clause: Clause,
    },
    /// `t.nope`, where `t` is in scope.
    UnknownColumnOf,
    /// `nope.*`.
    UnknownAlias,
    AmbiguousColumn {
        clause: Clause,
    },
    DuplicateAlias,
    StarWithoutTable,
    NotAStruct,
    UnknownField(&'a DataType),
    UnknownFunction,
    MisplacedAggregate {
        clause: Clause,
    },
    /// `count(a, b)` without DISTINCT.
    CountOfSeveral,
    MisplacedWindow,
    NotAWindowFunction,
    WindowWithoutOver,
    UnknownWindow,
    MisplacedGenerator,
    /// `written` is false if the column came from a `*`.
    NotGrouped {
        column: &'a str,
        written: bool,
    },
    HavingWithoutGroupBy,
    DistinctWithGroupBy,
    BadPosition {
        position: i64,
        outputs: usize,
        clause: Clause,
    },
    /// As many aliases as columns must be given.
    AliasCount {
        columns: usize,
        aliases: usize,
    },
    UnionWidth,
    UnionTypes {
        column: &'a str,
        left: &'a DataType,
        right: &'a DataType,
    },
    /// Rows of VALUES differ in width or in type.
    ValuesDiffer {
        earlier: Vec<DataType>,
        row: Vec<DataType>,
    },
    SubqueryWidth,
    SubqueryRows,
}
