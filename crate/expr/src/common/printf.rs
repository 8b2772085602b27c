//! Java's `String.format`, for `%s`, `%d`, `%x`, `%f`, `%n` and `%%`.

use partlab_columns::{DataType, Value, spell};

use super::digits::{Digits, grouped};
use super::round::Rounding;

struct Specifier<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<u16>,
    conversion: char,
}

/// `None` for any other conversion, and where Java would throw.
pub fn printf(mut format: &str, args: &[(Value, &DataType)]) -> Option<String> {
    let (mut text, mut in_order) = (String::new(), args.iter());
    while let Some((before, after)) = format.split_once('%') {
        text.push_str(before);
        let (options, rest) = after.split_at(after.find(|it: char| it.is_ascii_alphabetic() || it == '%')?);
        let conversion = rest.chars().next()?;
        format = &rest[1..];
        if options.is_empty() && matches!(conversion, '%' | 'n') {
            text.push(if conversion == 'n' { '\n' } else { '%' });
            continue;
        }
        let ((value, data_type), options) = match options.split_once('$') {
            Some((place, options)) => (args.get(place.parse::<usize>().ok()?.checked_sub(1)?)?, options),
            None => (in_order.next()?, options),
        };
        text.push_str(&Specifier::new(options, conversion)?.apply(value, data_type)?);
    }
    Some(text + format)
}

impl<'a> Specifier<'a> {
    fn new(options: &'a str, conversion: char) -> Option<Self> {
        let (options, precision) = match options.split_once('.') {
            Some((options, precision)) => (options, Some(precision.parse().ok()?)),
            None => (options, None),
        };
        let allowed = match conversion {
            's' => "-",
            'x' | 'X' if precision.is_none() => "-0",
            'd' if precision.is_none() => "-0+,",
            'f' => "-0+,",
            _ => return None,
        };
        let width = options.trim_start_matches(|it| allowed.contains(it) || it == '0');
        let flags = &options[..options.len() - width.len()];
        let width =
            if width.is_empty() { 0 } else { width.parse::<u16>().ok().filter(|_| !width.starts_with('+'))?.into() };
        let is_valid = flags.chars().all(|flag| allowed.contains(flag) && flags.matches(flag).count() == 1)
            && flags.matches(['-', '0']).count() <= usize::from(width > 0);
        is_valid.then_some(Self { flags, width, precision, conversion })
    }

    fn apply(&self, value: &Value, data_type: &DataType) -> Option<String> {
        let (sign, body) = match self.conversion {
            _ if value.is_null() || self.conversion == 's' => ("", self.text(value, data_type)?),
            'x' | 'X' => {
                let bits = value.as_int()? as u64 & u64::MAX >> (64 - data_type.integer_bits()?);
                ("", format!("{bits:x}"))
            }
            _ if data_type.is_integer() == (self.conversion == 'd') && data_type.is_numeric() => {
                self.number(value, data_type)?
            }
            _ => return None,
        };
        let body = if self.conversion == 'X' { body.to_uppercase() } else { body };
        let room = self.width.saturating_sub(sign.len() + body.encode_utf16().count());
        Some(match self.flags {
            flags if flags.contains('-') => [sign, &body, &" ".repeat(room)].concat(),
            flags if flags.contains('0') && !value.is_null() => [sign, &"0".repeat(room), &body].concat(),
            _ => [&" ".repeat(room), sign, &body].concat(),
        })
    }

    fn text(&self, value: &Value, data_type: &DataType) -> Option<String> {
        let text = spell(value, data_type).unwrap_or_else(|| "null".into());
        let units: Vec<_> = text.encode_utf16().take(self.precision.map_or(usize::MAX, usize::from)).collect();
        String::from_utf16(&units).ok().filter(|_| *data_type != DataType::Binary)
    }

    fn number(&self, value: &Value, data_type: &DataType) -> Option<(&'static str, String)> {
        let digits = Digits::of(value, data_type)?;
        let body = digits.fixed(if self.conversion == 'd' { 0 } else { self.precision.unwrap_or(6) }, Rounding::HalfUp);
        let plus = if self.flags.contains('+') { "+" } else { "" };
        Some((
            if digits.is_negative { "-" } else { plus },
            if self.flags.contains(',') { grouped(&body) } else { body },
        ))
    }
}
