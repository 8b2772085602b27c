//! One line of Hive's `OpenCSVSerde`, whose columns are all strings. It has the habits of opencsv 2.3, which no CSV
//! library shares: the reader drops backslashes that the writer never escaped.

use std::collections::BTreeMap;

use partlab_columns::Value;

pub struct OpenCsv {
    separator: char,
    quote: char,
    escape: Option<char>,
}

impl OpenCsv {
    pub fn new(properties: &BTreeMap<String, String>) -> Self {
        let given = |name: &str| properties.get(name)?.chars().next();
        Self {
            separator: given("separatorChar").unwrap_or(','),
            quote: given("quoteChar").unwrap_or('"'),
            escape: given("escapeChar").filter(|&escape| escape != '"'),
        }
    }

    pub fn write(&self, values: &[Value], line: &mut String) {
        let escape = self.escape.unwrap_or('"');
        for (index, value) in values.iter().enumerate() {
            line.extend((index > 0).then_some(self.separator));
            let Some(text) = value.as_text() else { continue };
            line.push(self.quote);
            for character in text.chars() {
                line.extend([self.quote, escape].contains(&character).then_some(escape));
                line.push(character);
            }
            line.push(self.quote);
        }
    }

    pub fn read(&self, line: &str) -> Vec<Value> {
        let escape = self.escape.unwrap_or('\\');
        let characters: Vec<char> = line.chars().collect();
        let (mut values, mut field, mut quoted, mut in_field) = (Vec::new(), String::new(), false, false);
        let mut at = 0;
        while let Some(&character) = characters.get(at) {
            let next = characters.get(at + 1).copied();
            let escapes = |next: char| character == escape && next == escape || next == self.quote;
            if character == escape || character == self.quote {
                if let Some(next) = next.filter(|&next| (quoted || in_field) && escapes(next)) {
                    field.push(next);
                    at += 1;
                } else if character == self.quote {
                    // A quote in the middle of a value is kept, unless only spaces came before it.
                    if at > 2 && characters[at - 1] != self.separator && next.is_some_and(|next| next != self.separator)
                    {
                        if !field.is_empty() && field.trim().is_empty() { field.clear() } else { field.push(character) }
                    }
                    quoted = !quoted;
                }
                in_field ^= character != escape;
            } else if character == self.separator && !quoted {
                values.push(std::mem::take(&mut field).into());
                in_field = false;
            } else {
                field.push(character);
                in_field = true;
            }
            at += 1;
        }
        values.extend((!quoted && !line.is_empty()).then(|| field.into()));
        values
    }
}
