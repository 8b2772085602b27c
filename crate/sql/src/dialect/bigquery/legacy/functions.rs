//! Legacy SQL's functions, in GoogleSQL's terms.

use partlab_report::{Error, Result};

use super::Rewrite;

/// Functions that mean the same in both, and keywords that a bracket may follow.
const UNCHANGED: &str = "COUNT SUM AVG MIN MAX STDDEV STDDEV_POP STDDEV_SAMP VARIANCE VAR_POP VAR_SAMP ABS CEIL FLOOR ROUND SQRT
    POW EXP LN LOG10 GREATEST LEAST RAND CONCAT LENGTH LOWER UPPER LEFT RIGHT LPAD RPAD LTRIM RTRIM REPLACE SUBSTR REGEXP_EXTRACT
    REGEXP_REPLACE IF IFNULL COALESCE TIMESTAMP CURRENT_TIMESTAMP ROW_NUMBER RANK DENSE_RANK NTILE LAG LEAD FIRST_VALUE LAST_VALUE
    SELECT WHERE ON AND OR NOT IN BY HAVING OVER CASE WHEN THEN ELSE BETWEEN DISTINCT LIKE";

/// Each `?` is the next argument. The functions that give a date give it as text.
const TRANSLATED: [(&str, &str); 24] = [
    ("MSEC_TO_TIMESTAMP", "TIMESTAMP_MILLIS(?)"),
    ("USEC_TO_TIMESTAMP", "TIMESTAMP_MICROS(?)"),
    ("SEC_TO_TIMESTAMP", "TIMESTAMP_SECONDS(?)"),
    ("TIMESTAMP_TO_MSEC", "UNIX_MILLIS(?)"),
    ("TIMESTAMP_TO_USEC", "UNIX_MICROS(?)"),
    ("TIMESTAMP_TO_SEC", "UNIX_SECONDS(?)"),
    ("PARSE_UTC_USEC", "UNIX_MICROS(TIMESTAMP(?))"),
    ("NOW", "UNIX_MICROS(CURRENT_TIMESTAMP())"),
    ("CURRENT_DATE", "FORMAT_TIMESTAMP('%F', CURRENT_TIMESTAMP())"),
    ("DATE", "FORMAT_TIMESTAMP('%F', TIMESTAMP(?))"),
    ("TIME", "FORMAT_TIMESTAMP('%T', TIMESTAMP(?))"),
    ("DATEDIFF", "DATE_DIFF(DATE(TIMESTAMP(?)), DATE(TIMESTAMP(?)), DAY)"),
    ("YEAR", "EXTRACT(YEAR FROM TIMESTAMP(?))"),
    ("QUARTER", "EXTRACT(QUARTER FROM TIMESTAMP(?))"),
    ("MONTH", "EXTRACT(MONTH FROM TIMESTAMP(?))"),
    ("DAY", "EXTRACT(DAY FROM TIMESTAMP(?))"),
    ("DAYOFWEEK", "EXTRACT(DAYOFWEEK FROM TIMESTAMP(?))"),
    ("DAYOFYEAR", "EXTRACT(DAYOFYEAR FROM TIMESTAMP(?))"),
    ("HOUR", "EXTRACT(HOUR FROM TIMESTAMP(?))"),
    ("MINUTE", "EXTRACT(MINUTE FROM TIMESTAMP(?))"),
    ("SECOND", "EXTRACT(SECOND FROM TIMESTAMP(?))"),
    ("EXACT_COUNT_DISTINCT", "COUNT(DISTINCT ?)"),
    ("REGEXP_MATCH", "REGEXP_CONTAINS(?, ?)"),
    ("FLOAT", "SAFE_CAST(? AS FLOAT64)"),
];

pub fn is_legacy_only(function: &str) -> bool {
    let name = function.to_uppercase();
    ["TABLE_DATE_RANGE", "TABLE_QUERY", "TIMESTAMP_TO_", "EXACT_COUNT_"].iter().any(|start| name.starts_with(start))
        || name.ends_with("SEC_TO_TIMESTAMP")
}

impl Rewrite<'_> {
    /// Edits only what stands around the arguments.
    pub(super) fn call(&mut self, at: usize) -> Result<()> {
        if self.is_any(at, UNCHANGED) {
            return Ok(());
        }
        let (name, here) = (self.text(at).to_uppercase(), self.range(at..at + 1));
        let mut arguments = self.arguments(at + 1)?;
        let template = match TRANSLATED.iter().find(|(legacy, _)| *legacy == name) {
            Some((_, template)) => Some((*template).to_owned()),
            None if name == "DATE_ADD" => arguments.pop().and_then(|unit| date_add(self.range(unit).of(self.source))),
            None => None,
        };
        let template =
            template.ok_or_else(|| Error::not_simulated(format_args!("this use of {name} in legacy SQL")).at(here))?;
        if template.matches('?').count() != arguments.len() {
            return Err(Error::engine(format!("Wrong number of arguments to function {name}")).at(here));
        }
        let starts = std::iter::once(at).chain(arguments.iter().map(|argument| argument.end));
        let ends = arguments.iter().map(|argument| argument.start).chain([self.closer(at + 1)? + 1]);
        for ((start, end), text) in starts.zip(ends).zip(template.split('?')) {
            self.replace(start..end, text);
        }
        Ok(())
    }
}

fn date_add(quoted_unit: &str) -> Option<String> {
    match quoted_unit.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?.to_uppercase().as_str() {
        unit @ ("DAY" | "HOUR" | "MINUTE" | "SECOND") => {
            Some(format!("TIMESTAMP_ADD(TIMESTAMP(?), INTERVAL (?) {unit})"))
        }
        unit @ ("MONTH" | "YEAR") => {
            Some(format!("TIMESTAMP(DATETIME_ADD(DATETIME(TIMESTAMP(?)), INTERVAL (?) {unit}))"))
        }
        _ => None,
    }
}
