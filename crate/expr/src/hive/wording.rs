//! How Hive words an error.

use std::fmt::Display;

use partlab_columns::DataType;
use partlab_report::{Error, Range};

use crate::{Call, Expr};

pub fn failed(message: impl Display) -> Error {
    Error::engine(format!("FAILED: {message}"))
}

/// A refusal that Hive cannot place, as for a CAST.
pub(super) fn wrong_value(token: impl Display, detail: impl Display) -> Error {
    failed(format_args!("SemanticException Line 0:-1 Wrong arguments '{token}': {detail}"))
}

/// A function that is called by reflection threw. Hive also spells out the method's signature.
pub(super) fn method_failed(class: &str, args: impl Display, cause: impl Display) -> Error {
    Error::engine(format!(
        "Failed with exception java.io.IOException:org.apache.hadoop.hive.ql.metadata.HiveException: Unable to execute method org.apache.hadoop.hive.ql.udf.{class}.evaluate with arguments {{{args}}}:{cause}"
    ))
}

/// `1:7`: the line from 1, and the UTF-16 units before the range on that line.
pub fn line(source: &str, range: Range) -> String {
    let before = source.get(..range.start).unwrap_or_default();
    let on_line = before.rsplit('\n').next().unwrap_or_default();
    format!("{}:{}", before.matches('\n').count() + 1, on_line.encode_utf16().count())
}

/// Hive quotes the last leaf of the syntax tree that it complains of.
fn last_token(text: &str) -> &str {
    let text = text.trim_end_matches([')', ']', '(', ' ', '`']);
    let start = match text.chars().next_back() {
        Some(quote @ ('\'' | '"')) => text[..text.len() - 1].rfind(quote).unwrap_or(0),
        _ => {
            let word = text.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || it == '.').len();
            let is_number = text[word..].starts_with(|it: char| it.is_ascii_digit());
            text[word..].rfind('.').filter(|_| !is_number).map_or(word, |dot| word + dot + 1)
        }
    };
    if text[start..].eq_ignore_ascii_case("null") { "TOK_NULL" } else { &text[start..] }
}

impl Call<'_> {
    fn complaint(&self, code: u32, title: &str, range: Range, last: Option<&Expr>, detail: impl Display) -> Error {
        let token = last.map_or(self.name, |arg| last_token(arg.range.of(self.env.source)));
        let line = line(self.env.source, range);
        failed(format_args!("SemanticException [Error {code}]: Line {line} {title} '{token}': {detail}")).at(range)
    }

    /// `UDFArgumentException`.
    pub(super) fn wrong(&self, detail: impl Display) -> Error {
        self.complaint(10014, "Wrong arguments", self.range, self.args.last(), detail)
    }

    /// `UDFArgumentLengthException`.
    pub(super) fn wrong_count(&self, detail: impl Display) -> Error {
        self.complaint(10015, "Arguments length mismatch", self.range, self.args.last(), detail)
    }

    /// `UDFArgumentTypeException`.
    pub(super) fn wrong_type(&self, index: usize, detail: impl Display) -> Error {
        self.complaint(10016, "Argument type mismatch", self.args[index].range, self.args.get(index), detail)
    }

    pub(super) fn wrong_key(&self) -> Error {
        let (line, token) = (line(self.env.source, self.range), last_token(self.args[1].range.of(self.env.source)));
        failed(format_args!(
            "SemanticException [Error 10032]: Line {line} MAP key type does not match index expression type '{token}'"
        ))
    }

    pub(super) fn wrong_index(&self) -> Error {
        let range = self.args[1].range;
        let (line, token) = (line(self.env.source, range), range.of(self.env.source));
        failed(format_args!("SemanticException {line} Not proper type for index of ARRAY. Currently, only integer type is supported. Error encountered near token '{token}'")).at(range)
    }

    pub(super) fn not_a_collection(&self) -> Error {
        self.complaint(10033, "[] not valid on non-collection types", self.range, self.args.last(), self.type_of(0))
    }

    /// `NoMatchingMethodException`. `class` is relative to Hive's package of functions.
    pub(super) fn no_method(&self, class: &str) -> Error {
        self.wrong(format_args!(
            "No matching method for class org.apache.hadoop.hive.ql.udf.{class} with ({})",
            type_list(&self.args)
        ))
    }
}

pub(super) fn type_list(args: &[Expr]) -> String {
    args.iter().map(|arg| arg.data_type.to_string()).collect::<Vec<_>>().join(", ")
}

/// `PrimitiveCategory`, or else the category, in upper case.
pub(super) fn primitive_name(data_type: &DataType) -> String {
    match data_type {
        DataType::TinyInt => "BYTE".into(),
        DataType::SmallInt => "SHORT".into(),
        DataType::BigInt => "LONG".into(),
        nested if nested.is_nested() => category(nested).to_uppercase(),
        other => other.to_string().split('(').next().unwrap_or_default().to_uppercase(),
    }
}

/// `ObjectInspector.Category`, in lower case.
pub(super) fn category(data_type: &DataType) -> &'static str {
    match data_type {
        DataType::Array(_) => "list",
        DataType::Map(..) => "map",
        DataType::Struct(_) => "struct",
        _ => "primitive",
    }
}

/// The functions that Hive calls by reflection, and their classes.
const CLASSES: &str = "div:OPLongDivide &:OPBitAnd |:OPBitOr ^:OPBitXor ~:OPBitNot shiftleft:OPBitShiftLeft \
    shiftright:OPBitShiftRight shiftrightunsigned:OPBitShiftRightUnsigned substr:Substr substring:Substr like:Like \
    regexp_extract:RegExpExtract regexp_replace:RegExpReplace replace:Replace repeat:Repeat space:Space \
    reverse:Reverse ascii:Ascii chr:Chr find_in_set:FindInSet get_json_object:Json from_unixtime:FromUnixTime \
    hex:Hex unhex:Unhex bin:Bin conv:Conv base64:Base64 unbase64:Unbase64 md5:Md5 sha:Sha1 sha1:Sha1 crc32:Crc32 \
    sqrt:Sqrt exp:Exp ln:Ln log:Log log2:Log2 log10:Log10 sin:Sin cos:Cos tan:Tan asin:Asin acos:Acos atan:Atan \
    degrees:Degrees radians:Radians sign:Sign rand:Rand pi:PI e:E parse_url:ParseUrl floor_year:DateFloorYear \
    floor_quarter:DateFloorQuarter floor_month:DateFloorMonth floor_week:DateFloorWeek floor_day:DateFloorDay \
    floor_hour:DateFloorHour floor_minute:DateFloorMinute floor_second:DateFloorSecond";

pub(super) fn wrong_arguments(call: &Call) -> Error {
    match CLASSES.split(' ').find_map(|entry| entry.strip_prefix(call.name)?.strip_prefix(':')) {
        Some(class) => call.no_method(&format!("UDF{class}")),
        None => call.wrong(format_args!("No matching method for {} with ({})", call.name, type_list(&call.args))),
    }
}
